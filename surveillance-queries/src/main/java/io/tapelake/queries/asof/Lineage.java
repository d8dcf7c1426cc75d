package io.tapelake.queries.asof;

import io.tapelake.executions.Executions;
import io.tapelake.tables.Disposals;
import io.tapelake.tables.Progress;
import io.tapelake.withdrawal.Withdrawal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.SnapshotSummary;
import org.jspecify.annotations.Nullable;

/** What has happened to a table's rows since one commit, on the way to later ones. */
final class Lineage {
  private static final String REBUILD = "tapelake.rebuild";

  /**
   * The way to a later commit.
   *
   * @param obstacle null if the commits on it only rewrote files or added rows that can be told
   *     from the older ones; otherwise what else one did, as a clause
   * @param lastGain the last commit on it that is such an addition
   */
  record Way(Commit end, @Nullable String obstacle, @Nullable Commit lastGain) {}

  // A day of commits must fit in memory, so their summaries are left behind.
  private record Step(@Nullable Long parentId, boolean isGain, @Nullable String obstacle) {}

  private final History history;
  private final @Nullable Commit start;
  private final @Nullable LocalDate since;
  private final Map<Long, Step> steps = new HashMap<>();
  private long readThrough;

  /**
   * Starts from a commit, or from the empty table.
   *
   * @param since rows before this UTC day are of no interest; null if all are
   */
  Lineage(History history, @Nullable Commit start, @Nullable LocalDate since) {
    this.history = history;
    this.start = start;
    this.since = since;
    this.readThrough = start == null ? 0 : start.sequence();
  }

  /** The way to the first snapshot from this number on that exists and descends from the start. */
  @Nullable Way toLive(long sequence) {
    for (Commit live : history.liveFrom(sequence)) {
      Way way = to(live);
      if (way != null) {
        return way;
      }
    }

    return null;
  }

  /** Null if that commit does not descend from the start. */
  @Nullable Way to(Commit end) {
    if (end.sequence() > readThrough) {
      history.between(readThrough, end.sequence(), commit -> steps.put(commit.id(), step(commit)));
      this.readThrough = end.sequence();
    }

    String obstacle = null;
    Long lastGain = null;
    Long id = end.id();
    while (!Objects.equals(id, start == null ? null : start.id())) {
      Step step = steps.get(id);
      if (step == null) {
        boolean isLost = id != null && history.find(id) == null;
        return isLost
            ? new Way(end, "commit " + id + " expired before the ledger had it", null)
            : null;
      }

      obstacle = step.obstacle() == null ? obstacle : step.obstacle();
      lastGain = lastGain == null && step.isGain() ? id : lastGain;
      id = step.parentId();
    }

    return new Way(end, obstacle, lastGain == null ? null : history.find(lastGain));
  }

  private Step step(Commit commit) {
    Map<String, String> summary = commit.summary();
    long added = commit.count(SnapshotSummary.ADDED_RECORDS_PROP);
    long removed = commit.count(SnapshotSummary.DELETED_RECORDS_PROP);
    long deletes =
        commit.count(SnapshotSummary.ADDED_DELETE_FILES_PROP)
            + commit.count(SnapshotSummary.REMOVED_DELETE_FILES_PROP);
    boolean isCounted = summary.containsKey(SnapshotSummary.TOTAL_RECORDS_PROP);
    boolean isExecutions = history.name().equals(Executions.TABLE);
    String cause;
    if (summary.containsKey(Disposals.DISPOSED_BEFORE)) {
      LocalDate day = LocalDate.parse(summary.get(Disposals.DISPOSED_BEFORE));
      cause = since == null || since.isBefore(day) ? "disposed of the rows before " + day : null;
    } else if (commit.operation().equals(DataOperations.REPLACE)) {
      boolean mayFold = isExecutions || (start != null && start.hasDeletes());
      cause = added == removed || mayFold ? null : "rewrote files and changed the number of rows";
    } else if (isCounted && added + removed + deletes == 0 && !isStepOf(commit)) {
      cause = null;
    } else if (summary.containsKey(Withdrawal.SUMMARY_KEY)) {
      cause = "removed the rows of withdrawal " + summary.get(Withdrawal.SUMMARY_KEY);
    } else if (summary.containsKey(REBUILD)) {
      cause = "worked fills out again after a withdrawal";
    } else if (isStepOf(commit)
        || (Pins.REFERENCE.contains(history.name())
            && commit.operation().equals(DataOperations.APPEND))) {
      return new Step(commit.parentId(), true, null);
    } else {
      cause =
          Pins.SOURCES.contains(history.name())
              ? "changed rows through SQL or another writer"
              : "changed its rows, which do not say when they came";
    }

    return new Step(commit.parentId(), false, cause == null ? null : commit + " " + cause);
  }

  /** Whether it took the table further through Kafka, and did nothing else. */
  private boolean isStepOf(Commit commit) {
    return Pins.SOURCES.contains(history.name())
        && commit.summary().containsKey(Progress.OFFSETS)
        && !commit.summary().containsKey(REBUILD);
  }
}
