package io.tapelake.fix;

/** A row's place in its order's life. Many messages can share one tick of the sender's clock. */
record Moment(long time, long sequence) {
  /** Before every row. */
  static final Moment NEVER = new Moment(Long.MIN_VALUE, Long.MIN_VALUE);

  boolean isAfter(Moment other) {
    return time > other.time || (time == other.time && sequence > other.sequence);
  }
}
