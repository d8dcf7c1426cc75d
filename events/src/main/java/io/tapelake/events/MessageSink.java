package io.tapelake.events;

import java.util.List;

/**
 * Takes what a decoder makes of its input. Every message leads to exactly one call other than
 * {@link #gap}, so that messages can be counted by outcome. Arguments are valid only during the
 * call.
 *
 * <p>Decoders report repeats and resends like any other message: the sink drops them.
 */
public interface MessageSink {
  /** The most bytes that a dead letter, or the {@code raw} of an event, may hold. */
  int MAX_RAW_BYTES = 1 << 20;

  /** A message that gave one or more events. The sink may change them. */
  void events(Origin origin, List<Event> events);

  /** A readable message that gives no event. */
  void skipped(Origin origin, Skip kind);

  /**
   * Bytes that could not be read. The reason is one sentence that names the line or packet, where
   * there is one, and the cause.
   */
  void unreadable(Origin origin, String reason, byte[] raw);

  /**
   * The input ended inside a message. Unlike {@link #unreadable}, this does not move the channel
   * on, so the message is loaded once its file has grown.
   */
  void cutShort(Origin origin, String reason, byte[] raw);

  /** The messages with these numbers, both included, did not arrive. */
  void gap(Channel channel, long firstSequence, long lastSequence);

  /** Why a readable message gives no event. */
  enum Skip {
    /** Logons, heartbeats and other session upkeep. */
    SESSION,
    /** Quotes, news, allocations and the like. */
    OTHER
  }
}
