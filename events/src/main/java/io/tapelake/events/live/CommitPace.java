package io.tapelake.events.live;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** How often a live feed commits. */
public final class CommitPace {
  /** How long a feed whose input never pauses goes without a commit. */
  public static final long LONGEST_NANOS = Duration.ofMillis(20).toNanos();

  private static final long SHORTEST_NANOS = Duration.ofMillis(10).toNanos();

  private CommitPace() {}

  /**
   * Lets input gather after a commit that left none waiting. Transactions back to back would take
   * all the CPU that the broker has, and delay every reader. An interrupt ends the rest.
   *
   * @param commitStarted by {@link System#nanoTime}
   */
  public static void rest(long commitStarted) {
    LockSupport.parkNanos(commitStarted + SHORTEST_NANOS - System.nanoTime());
  }
}
