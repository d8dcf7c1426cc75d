package io.tapelake.reconciliation;

import static io.tapelake.events.Origin.HASH;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.util.SnapshotUtil;

/** Looks for the very messages behind a fault, and for the commits that caused it. */
final class Inquiry {
  private static final int MAX_SNAPSHOTS = 50;
  private static final int MAX_CAUSES = 5;

  private final Set<Transaction.Key> keys;
  private final Expression filter;
  private final Fault fault;
  private final Ranges messages = new Ranges();
  private final List<String> causes = new ArrayList<>();
  private long named;

  Inquiry(Cut cut, Fault fault, List<Transaction> transactions) {
    this.keys = transactions.stream().map(found -> found.key).collect(Collectors.toSet());
    this.filter = Transaction.Key.filter(keys);
    this.fault = fault;
    if (keys.isEmpty()) {
      return;
    }

    for (EventTable events : List.of(EventTable.MARKET_DATA, EventTable.ORDERS)) {
      StoredTable table = cut.table(events);
      if (fault == Fault.EXTRA_ROWS) {
        findTwins(table);
      } else if (fault == Fault.LOST_ROWS || fault == Fault.CHANGED) {
        findRemoved(table);
      }

      if (fault == Fault.CHANGED
          && !table.droppedColumns().isEmpty()
          && transactions.get(0).table == events) {
        causes.add("A rewrite loses the values of the dropped " + table.droppedColumns() + ".");
      }
    }
  }

  /** Whether {@link #messages} accounts for a fault of this size. */
  boolean namesAll(long count) {
    return !messages.isEmpty() && (fault == Fault.CHANGED ? named >= count : named == count);
  }

  Ranges messages() {
    return messages;
  }

  /** Whole sentences. */
  List<String> causes() {
    int more = causes.size() - MAX_CAUSES;
    if (more <= 0) {
      return causes;
    }

    List<String> first = new ArrayList<>(causes.subList(0, MAX_CAUSES));
    first.add("The same goes for " + Words.count(more, "more file") + ".");
    return first;
  }

  private void findTwins(StoredTable table) {
    LongSet seen = new LongOpenHashSet();
    table.scan(
        filter,
        Transactions.columns(table.events()),
        row -> {
          if (isWanted(row) && !seen.add(identity(row))) {
            name(row);
          }
        });
  }

  private void findRemoved(StoredTable table) {
    Long before = null;
    int examined = 0;
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table.table())) {
      Long parent = snapshot.parentId();
      boolean removes =
          DataOperations.DELETE.equals(snapshot.operation())
              || DataOperations.OVERWRITE.equals(snapshot.operation());
      if (removes
          && parent != null
          && table.table().snapshot(parent) != null
          && examined++ < MAX_SNAPSHOTS
          && noteRemovals(table, snapshot, parent)) {
        before = parent;
      }
    }

    if (before == null) {
      return;
    }

    List<Column> columns = Transactions.columns(table.events());
    Long2IntOpenHashMap left = new Long2IntOpenHashMap();
    table.scan(
        filter,
        columns,
        row -> {
          if (isWanted(row)) {
            left.addTo(identity(row), 1);
          }
        });
    table.scanPast(
        before,
        filter,
        columns,
        row -> {
          if (isWanted(row) && left.addTo(identity(row), -1) <= 0) {
            name(row);
          }
        });
  }

  /** Returns whether the snapshot took anything out of the files that may hold the rows. */
  private boolean noteRemovals(StoredTable table, Snapshot snapshot, long parent) {
    Map<String, Set<String>> after = deletesByFile(table, snapshot.snapshotId());
    String commit =
        "Snapshot %d of %s, at %s,"
            .formatted(
                snapshot.snapshotId(),
                table.events().tableName(),
                Instant.ofEpochMilli(snapshot.timestampMillis()));
    int known = causes.size();
    deletesByFile(table, parent)
        .forEach(
            (file, deletes) -> {
              if (!deletes.equals(after.get(file))) {
                String deed = after.containsKey(file) ? " deleted rows from" : " removed";
                causes.add(commit + deed + " data file " + file + ".");
              }
            });
    return causes.size() > known;
  }

  private Map<String, Set<String>> deletesByFile(StoredTable table, long snapshotId) {
    Map<String, Set<String>> files = new TreeMap<>();
    for (FileScanTask task : table.files(snapshotId, filter)) {
      files.put(
          task.file().location(),
          task.deletes().stream().map(DeleteFile::location).collect(Collectors.toSet()));
    }

    return files;
  }

  private boolean isWanted(Chunk row) {
    return keys.contains(new Transaction.Key(row.channel(), row.publishNs()));
  }

  private static long identity(Chunk row) {
    return HASH.hashLongLongToLong(row.digest(), row.publishNs());
  }

  private void name(Chunk row) {
    if (row.has(Column.SEQUENCE)) {
      named++;
      messages.add(row.value(Column.SEQUENCE), row.value(Column.SEQUENCE));
    }
  }
}
