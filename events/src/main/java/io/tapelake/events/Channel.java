package io.tapelake.events;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One ordered source of messages on one day. The publisher remembers what each channel has
 * delivered, so all four parts must come from the messages or from the user, never from the clock
 * or from a file's name or place.
 *
 * @param source what only one publisher may write at a time: a feed's day, or both directions of a
 *     session. A second publisher of a source stops the first
 * @param name the value of the {@code channel} column
 * @param day the day, where the messages give one
 * @param identity how a message that was already published is recognised
 */
public record Channel(String source, String name, @Nullable LocalDate day, Identity identity) {

  /** The ways to recognise a message that was already published. */
  public enum Identity {
    /**
     * By its {@linkplain Origin#fingerprint() fingerprint}, wherever it turns up. For sessions
     * whose numbers restart or cannot be trusted. Costs 16 stored bytes a message.
     */
    CONTENT,
    /** By its sequence number. For transports that never give one number to two messages. */
    SEQUENCE,
    /**
     * By its sequence number and its fingerprint, so that a number used for another message is
     * always refused. For senders who can be told so. Costs 8 stored bytes a message.
     */
    NUMBERED,
    /**
     * By the fingerprints of all messages up to it. For files without sequence numbers, which are
     * always read from their start.
     */
    PREFIX
  }
}
