package io.tapelake.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/**
 * A snapshot that the ledger lacks.
 *
 * @param missed how many commits just before it are neither in the table nor in the ledger
 */
record Uncopied(Snapshot snapshot, long missed) {

  /** Oldest first, whether or not they are ancestors of the table's current snapshot. */
  static List<Uncopied> of(TableMetadata table, Table ledger, LedgerMarks marks) {
    if (table.snapshots().isEmpty()) {
      return List.of();
    }

    OptionalLong through = marks.copiedThrough(table);
    if (through.isEmpty()) {
      return byRows(table, ledger);
    }

    List<Snapshot> later =
        table.snapshots().stream()
            .filter(snapshot -> snapshot.sequenceNumber() > through.getAsLong())
            .toList();
    List<Uncopied> uncopied = new ArrayList<>();
    long before = through.getAsLong();
    for (Snapshot snapshot : oldestFirst(later)) {
      uncopied.add(after(before, snapshot));
      before = snapshot.sequenceNumber();
    }

    return uncopied;
  }

  private static List<Uncopied> byRows(TableMetadata table, Table ledger) {
    List<Snapshot> snapshots = oldestFirst(table.snapshots());
    // From each snapshot's number to the nearest lower one that is in the table or the ledger.
    TreeMap<Long, Long> before = new TreeMap<>();
    for (Snapshot snapshot : snapshots) {
      before.putIfAbsent(snapshot.sequenceNumber(), before.isEmpty() ? 0L : before.lastKey());
    }

    Set<Long> copied = new HashSet<>();
    try (CloseableIterable<Record> rows =
        IcebergGenerics.read(ledger)
            .select(LedgerRows.SNAPSHOT_ID, LedgerRows.SEQUENCE_NUMBER)
            .where(rowsThatMatter(table, snapshots))
            .build()) {
      for (Record row : rows) {
        long id = (Long) row.getField(LedgerRows.SNAPSHOT_ID);
        long number = (Long) row.getField(LedgerRows.SEQUENCE_NUMBER);
        Map.Entry<Long, Long> next = before.higherEntry(number);
        if (table.snapshot(id) != null) {
          copied.add(id);
        } else if (next != null && next.getValue() < number) {
          before.put(next.getKey(), number);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return snapshots.stream()
        .filter(snapshot -> !copied.contains(snapshot.snapshotId()))
        .map(snapshot -> after(before.getOrDefault(snapshot.sequenceNumber(), 0L), snapshot))
        .toList();
  }

  // A new table must not cost a read of years of other tables' commits.
  private static Expression rowsThatMatter(TableMetadata table, List<Snapshot> oldestFirst) {
    Expression filter = Expressions.equal(LedgerRows.TABLE_UUID, table.uuid());
    if (oldestFirst.get(0).sequenceNumber() > 1) {
      return filter;
    }

    long millis = oldestFirst.stream().mapToLong(Snapshot::timestampMillis).min().orElseThrow();
    return Expressions.and(
        filter, Expressions.greaterThanOrEqual(LedgerRows.COMMITTED_AT, millis * 1000));
  }

  private static Uncopied after(long before, Snapshot snapshot) {
    return new Uncopied(snapshot, Math.max(0, snapshot.sequenceNumber() - before - 1));
  }

  private static List<Snapshot> oldestFirst(List<Snapshot> snapshots) {
    return snapshots.stream().sorted(Comparator.comparingLong(Snapshot::sequenceNumber)).toList();
  }
}
