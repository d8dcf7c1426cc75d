package io.tapelake.compaction;

import java.time.Duration;

/**
 * How long snapshots are kept. A tier of no length keeps none.
 *
 * @param budget the most snapshots that {@code everySnapshot} keeps in one table
 */
public record RetentionPolicy(Duration everySnapshot, Duration hourly, Duration daily, int budget) {
  public static final int NO_BUDGET = Integer.MAX_VALUE;

  /** Keeps only what is current, tagged, held or needed by a writer. */
  public static final RetentionPolicy NOTHING =
      new RetentionPolicy(Duration.ZERO, Duration.ZERO, Duration.ZERO, 1);
}
