package io.tapelake.jobs;

import java.time.Duration;

/**
 * Tells when one topic's files should stay open past a checkpoint, so that a long load or a
 * recovery makes few large commits. Times are wall-clock milliseconds.
 */
final class Backlog {
  private static final long LONGEST_HOLD = Duration.ofSeconds(30).toMillis();
  private static final long STALE = Duration.ofSeconds(30).toMillis();

  // A short load is committed at once.
  private static final long SHORT_FLOW = Duration.ofSeconds(3).toMillis();

  // Longer than the second between a load's transactions.
  private static final long PAUSE = 1500;

  private final boolean bulk;
  private long flowStart;
  private long lastArrival;
  private long lastCut;
  private boolean stale;

  Backlog(boolean bulk) {
    this.bulk = bulk;
  }

  void arrived(long now, long published) {
    if (isPaused(now)) {
      this.flowStart = now;
    }

    this.lastArrival = now;
    this.stale = now - published > STALE;
  }

  /** Whether the files should be ended now. Holds end by the clock, so all subtasks agree. */
  boolean tryCut(long now) {
    boolean holds =
        (bulk || stale)
            && !isPaused(now)
            && lastArrival - flowStart > SHORT_FLOW
            && now / LONGEST_HOLD == lastCut / LONGEST_HOLD;
    if (!holds) {
      this.lastCut = now;
    }

    return !holds;
  }

  private boolean isPaused(long now) {
    return Math.abs(now - lastArrival) > PAUSE;
  }
}
