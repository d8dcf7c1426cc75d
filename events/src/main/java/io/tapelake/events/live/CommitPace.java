package io.tapelake.events.live;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** How often one live feed commits. Not thread-safe. */
public final class CommitPace {
  private static final long SHORTEST_NANOS = Duration.ofMillis(10).toNanos();
  private static final long USUAL_NANOS = Duration.ofMillis(20).toNanos();

  // With a slow Kafka, a fixed interval would leave almost no time to work off a backlog.
  private static final int READING_PER_COMMITTING = 4;

  private final LongSupplier clock;
  private long resumedNanos;
  private long readingNanos = USUAL_NANOS;

  public CommitPace() {
    this(System::nanoTime);
  }

  CommitPace(LongSupplier clock) {
    this.clock = clock;
    this.resumedNanos = clock.getAsLong();
  }

  /** Starts the time to the next commit afresh, after a wait for input. */
  public void resume() {
    this.resumedNanos = clock.getAsLong();
  }

  /** Whether the feed should commit although its input has not paused. */
  public boolean isOverdue() {
    return clock.getAsLong() - resumedNanos > readingNanos;
  }

  /**
   * Commits, and starts the time to the next commit.
   *
   * @param rests whether to let input gather afterwards, when none was left waiting. Transactions
   *     back to back would take all the CPU that the broker has. An interrupt ends the rest
   */
  public void commit(Runnable commit, boolean rests) {
    long started = clock.getAsLong();
    commit.run();
    long took = clock.getAsLong() - started;
    this.readingNanos = Math.max(USUAL_NANOS, READING_PER_COMMITTING * took);
    if (rests) {
      LockSupport.parkNanos(SHORTEST_NANOS - took);
    }

    resume();
  }
}
