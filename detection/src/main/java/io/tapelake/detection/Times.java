package io.tapelake.detection;

/** Spans of event time, in nanoseconds. */
final class Times {
  static final long MILLISECOND = 1_000_000L;
  static final long SECOND = 1_000 * MILLISECOND;
  static final long MINUTE = 60 * SECOND;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;

  /** The time of what has not happened, or is not due. */
  static final long NEVER = Long.MAX_VALUE;

  private Times() {}

  static double seconds(long nanos) {
    return (double) nanos / SECOND;
  }
}
