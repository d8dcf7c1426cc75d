package io.tapelake.reconciliation;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Something that keeps the lake from being proven complete.
 *
 * @param channel null where it concerns no one channel
 * @param sentence says what and where, and stands by itself
 */
public record Difference(
    Kind kind, @Nullable String channel, @Nullable LocalDate day, String sentence) {
  /** What it is about. */
  public enum Kind {
    /** A data file is gone or damaged, or a feed file cannot be read to its end. */
    FILE,
    /** Rows or dead letters are missing, doubled or changed, or have no receipt. */
    ROWS,
    /** Receipts are missing or changed. */
    RECEIPTS,
    /** Withdrawn rows are still there. */
    WITHDRAWAL,
    /** Messages never arrived. */
    GAP,
    /** A fill is on only one of a session and its drop copy. */
    FILL,
    /** Kafka has rows that the archive job is not storing. */
    WAITING
  }
}
