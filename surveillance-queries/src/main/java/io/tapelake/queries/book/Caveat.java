package io.tapelake.queries.book;

/**
 * A reason why a book may differ from the venue's.
 *
 * @param fromNs books before this instant are not affected
 * @param sentence for people
 */
public record Caveat(Kind kind, long fromNs, String sentence) {
  /** What is wrong. */
  public enum Kind {
    /** Nothing is stored of the venue on that day. */
    NO_FEED,
    /** The stored feed does not start with the day. */
    LATE_START,
    /** The stored feed lacks messages. They may be about any symbol. */
    GAP,
    /** The stored feed stops before the instant, without its last message. */
    FEED_ENDED,
    /** The feed's messages have no numbers, so a gap would not show. */
    UNNUMBERED,
    /** Messages about orders have no symbol or no time, so they are in no book. */
    UNPLACED,
    /** Messages name orders that the book does not have. */
    UNKNOWN_ORDER,
    /** Messages reuse a live reference, take more than is open, or add an order with no side. */
    IRREGULAR,
    /** Channels that were merged do not have the same messages. */
    CHANNELS_DIFFER
  }
}
