package io.tapelake.benchmarks.stack;

/** When a feed's messages are due. It does not slip when sending is slow. */
interface Schedule {
  /**
   * By {@link System#nanoTime}.
   *
   * @param index how many events the feed has had before
   * @param tsNs the latest event time that the feed has reached
   */
  long dueNanos(long index, long tsNs);

  static Schedule steady(long startNanos, int rate) {
    return (index, tsNs) -> startNanos + index * 1_000_000_000L / rate;
  }
}
