package io.tapelake.queries.asof;

import io.tapelake.events.TapelakeException;
import io.tapelake.executions.Executions;
import io.tapelake.executions.PastFills;
import io.tapelake.queries.asof.Lineage.Way;
import io.tapelake.tables.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/**
 * Finds a commit's rows: in its own snapshot, or else in the nearest later one, less what came in
 * between. The nearest has the least to take away, and is often from before a withdrawal.
 */
final class Recovery {
  private final Histories histories;
  private final History history;
  private final @Nullable LocalDate since;

  Recovery(Histories histories, History history, @Nullable LocalDate since) {
    this.histories = histories;
    this.history = history;
    this.since = since;
  }

  PinnedTable of(@Nullable Commit commit) {
    if (commit == null || history.isLive(commit.id())) {
      return new PinnedTable(history, commit, commit, Surplus.NONE);
    }

    Way way = clear(commit, "", new Lineage(history, commit, since).toLive(commit.sequence()));
    Commit lastGain = way.lastGain();
    Surplus surplus;
    if (lastGain == null) {
      surplus = Surplus.NONE;
    } else if (Pins.REFERENCE.contains(history.name())) {
      surplus = new Surplus.Loads(lastLoad(commit, way.end()));
    } else if (history.name().equals(Executions.TABLE)) {
      surplus = fills(commit, lastGain, way.end());
    } else {
      surplus =
          new Surplus.Records(
              Offsets.between(history.progress(commit), history.progress(lastGain)));
    }

    return new PinnedTable(history, commit, way.end(), surplus);
  }

  /** Undoes the steps since the commit, with the rows of orders that they read. */
  private Surplus fills(Commit commit, Commit lastStep, Commit base) {
    History orders =
        histories.of("orders").orElseThrow(() -> refusal(commit, "orders has been dropped"));
    Commit first = orders.at(commit.time());
    Commit last = orders.at(lastStep.time());
    long read = PastFills.ordersSequence(lastStep.summary(), orders.table());
    if (last == null || read < 0 || (first != null && !first.tableUuid().equals(orders.uuid()))) {
      throw refusal(commit, "orders has been dropped and made again");
    }

    Lineage lineage = new Lineage(orders, first, since);
    Way way = clear(commit, "in orders, ", lineage.toLive(Math.max(read, last.sequence())));
    Progress then = history.progress(commit);
    Progress later = history.progress(lastStep);
    return new RebuiltFills(
        histories.lake(),
        commit.id() + "/" + base.id(),
        Offsets.between(then, later),
        PastFills.between(orders.table(), way.end().id(), then, later),
        history.table(),
        base.id());
  }

  /** Loads are numbered and only add rows, so the commit's count of rows says where it ended. */
  private long lastLoad(Commit commit, Commit base) {
    Map<Long, Long> rowsByLoad = new TreeMap<>();
    try (CloseableIterable<Record> rows =
        IcebergGenerics.read(history.table())
            .useSnapshot(base.id())
            .select(Surplus.Loads.COLUMN)
            .build()) {
      rows.forEach(
          row -> rowsByLoad.merge((Long) row.getField(Surplus.Loads.COLUMN), 1L, Long::sum));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    long left = commit.count(SnapshotSummary.TOTAL_RECORDS_PROP);
    long last = Long.MIN_VALUE;
    for (Map.Entry<Long, Long> load : rowsByLoad.entrySet()) {
      if (left > 0) {
        left -= load.getValue();
        last = load.getKey();
      }
    }

    if (left != 0 || commit.hasDeletes()) {
      throw refusal(commit, "rows were changed through SQL, so its loads do not add up");
    }

    return last;
  }

  private Way clear(Commit commit, String where, @Nullable Way way) {
    if (way == null) {
      throw refusal(commit, where + "a rollback has undone it");
    } else if (way.obstacle() != null) {
      throw refusal(commit, where + way.obstacle());
    }

    return way;
  }

  private TapelakeException refusal(Commit commit, String cause) {
    return new TapelakeException(
        "Cannot read %s at %s: its snapshot has expired, and %s."
            .formatted(history.name(), commit, cause));
  }
}
