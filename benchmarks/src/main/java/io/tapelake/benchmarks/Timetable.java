package io.tapelake.benchmarks;

/**
 * When each of a day's events is meant to be sent: in event-time order at a steady rate. Events of
 * one nanosecond are all due with the first of them.
 */
public final class Timetable {
  private final long[] timesNs;
  private final long startNanos;
  private final int rate;

  /**
   * Plans a day.
   *
   * @param timesNs every event's time, in order
   * @param startNanos by {@link System#nanoTime}
   */
  public Timetable(long[] timesNs, long startNanos, int rate) {
    this.timesNs = timesNs;
    this.startNanos = startNanos;
    this.rate = rate;
  }

  /** When the first event at or after this event time is due, or else the last. */
  public long dueNanos(long tsNs) {
    int low = 0;
    int high = timesNs.length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (timesNs[middle] < tsNs) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }

    return startNanos + low * 1_000_000_000L / rate;
  }
}
