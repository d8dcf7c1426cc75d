package io.tapelake.events.live;

import io.tapelake.events.Channel;
import io.tapelake.events.MessageSink;
import io.tapelake.events.channels.SequenceRange;
import java.util.List;

/**
 * A sink for a live feed. It may commit between any two messages, but only {@link #commit} promises
 * anything. Not thread-safe. After a failure it can only be closed.
 */
public interface LiveSink extends MessageSink, AutoCloseable {
  /** Returns once Kafka has every message given so far. Cheap when there is none. */
  void commit();

  /**
   * Takes charge of the channel's source, and gives the numbers that a {@code SEQUENCE} or {@code
   * NUMBERED} channel has, committed or not, in order. For others it is empty.
   */
  List<SequenceRange> delivered(Channel channel);

  /** Drops whatever was not committed. */
  @Override
  void close();
}
