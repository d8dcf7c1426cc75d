package io.tapelake.tables;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.events.TapelakeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * One step of a table that is worked out from another, and records that table's Kafka offsets.
 *
 * <p>Begin it before reading the source. It commits only if no other step has committed since, even
 * one that left the offsets alone. As with {@link GuardedCommits}, delete no files after a failure.
 */
public final class DerivedCommit {
  private final Table table;
  private final Instant begun;
  private final @Nullable Snapshot base;
  private final Progress progress;
  private final Map<String, String> lastSummary;

  private DerivedCommit(Table table, Instant begun) {
    this.begun = begun;
    this.table = table;
    this.base = table.currentSnapshot();
    this.progress = Progress.of(table);
    this.lastSummary = lastSummary(table);
  }

  /** Refreshes the table, and starts from where it is. */
  public static DerivedCommit begin(Table table) {
    return begin(table, Instant.now());
  }

  static DerivedCommit begin(Table table, Instant now) {
    table.refresh();
    return new DerivedCommit(table, now);
  }

  /** The offsets that {@code to} covers and {@code from} does not. */
  public static List<OffsetRange> between(Progress from, Progress to) {
    List<OffsetRange> ranges = new ArrayList<>();
    for (Map.Entry<String, JsonNode> topic :
        JsonUtil.parse(to.toString(), json -> json).properties()) {
      String name = topic.getKey();
      String id = JsonUtil.getString("id", topic.getValue());
      String known = from.topicId(name);
      if (known != null && !known.equals(id)) {
        throw new TapelakeException(
            "Cannot compare the offsets of topic "
                + name
                + ": it has been deleted and made again.");
      }

      for (int partition = 0; partition < topic.getValue().path("next").size(); partition++) {
        long start = from.next(name, partition);
        if (start < to.next(name, partition)) {
          ranges.add(new OffsetRange(name, id, partition, start, to.next(name, partition)));
        }
      }
    }

    return ranges;
  }

  /** What the table covered when the step began. */
  public Progress progress() {
    return progress;
  }

  /** What it will cover with these ranges. */
  public Progress after(List<OffsetRange> ranges) {
    return progress.after(ranges);
  }

  /** The summary of the step before, or an empty map if there was none or it has expired. */
  public Map<String, String> lastSummary() {
    return lastSummary;
  }

  /**
   * Makes a snapshot, even with no files.
   *
   * @return false if another step came first
   */
  public boolean commit(
      List<DataFile> rows,
      List<DeleteFile> deletes,
      List<OffsetRange> ranges,
      Map<String, String> summary) {
    String after = after(ranges).toString();
    Transaction transaction = table.newTransaction();
    RowDelta delta = transaction.newRowDelta();
    rows.forEach(delta::addRows);
    deletes.forEach(delta::addDeletes);
    summary.forEach(delta::set);

    // Iceberg runs the check again on every retry.
    delta
        .set(Progress.OFFSETS, after)
        .validateWith(
            ancestors -> {
              FileAge.require(table, begun, Instant.now());
              return isStillNext(ancestors);
            });
    try {
      delta.commit();
      long sequence = transaction.table().currentSnapshot().sequenceNumber();
      transaction
          .updateProperties()
          .set(Progress.OFFSETS, after)
          .set(Progress.OFFSETS_SEQUENCE, Long.toString(sequence))
          .commit();
      transaction.commitTransaction();
      return true;
    } catch (ValidationException e) {
      table.refresh();
      if (isStillNext(SnapshotUtil.currentAncestors(table))) {
        throw new TapelakeException("Cannot commit to " + table.name() + ": " + e.getMessage(), e);
      }

      return false;
    }
  }

  /**
   * Moves on, without a snapshot, over ranges that have nothing for the table whatever else it
   * holds.
   *
   * @return false if another step came first
   */
  public boolean skip(List<OffsetRange> ranges) {
    try {
      GuardedCommits.skip(table, ranges);
      return true;
    } catch (TapelakeException e) {
      if (Progress.of(table).equals(progress)) {
        throw e;
      }

      return false;
    }
  }

  // Compaction may have committed meanwhile, and has no offsets.
  private boolean isStillNext(Iterable<Snapshot> newestFirst) {
    Long parent = null;
    for (Snapshot snapshot : newestFirst) {
      if (base != null && snapshot.snapshotId() == base.snapshotId()) {
        return true;
      }

      if (snapshot.summary().containsKey(Progress.OFFSETS)) {
        return false;
      }

      parent = snapshot.parentId();
    }

    // The base may have expired.
    return Objects.equals(parent, base == null ? null : base.snapshotId());
  }

  private static Map<String, String> lastSummary(Table table) {
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (snapshot.summary().containsKey(Progress.OFFSETS)) {
        return snapshot.summary();
      }
    }

    return Map.of();
  }
}
