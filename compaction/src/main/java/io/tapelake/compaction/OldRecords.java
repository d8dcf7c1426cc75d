package io.tapelake.compaction;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.tables.RowRemoval;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/**
 * The rows of one table that a disposal takes: those of a trading date before the first kept day. A
 * row without one goes by the UTC day on which it was published, as it does for {@code reconcile}.
 */
final class OldRecords {
  static final String DATE = Column.TRADING_DATE.columnName();
  static final String PUBLISHED = Column.PUBLISH_NS.columnName();

  private final Table table;
  private final LocalDate firstKept;
  private final long publishedBeforeNs;
  private final boolean isPublished;
  private final EarlyAmendments spared;
  private final Map<String, Boolean> files = new HashMap<>();

  OldRecords(String name, Table table, LocalDate firstKept, long publishedBeforeNs) {
    this.table = table;
    this.firstKept = firstKept;
    this.publishedBeforeNs = publishedBeforeNs;
    this.isPublished = table.schema().findType(PUBLISHED) instanceof Types.LongType;
    this.spared =
        name.equals(EventTable.ORDERS.tableName())
            ? EarlyAmendments.of(table, firstKept)
            : EarlyAmendments.NONE;
  }

  static boolean areIn(Table table) {
    return table.schema().findType(DATE) instanceof Types.DateType;
  }

  Table table() {
    return table;
  }

  RowRemoval removal() {
    return new RowRemoval(table, bounds(), columns(), this::has).whollyWhere(surely());
  }

  /** True of every row that goes. */
  Expression bounds() {
    return before(firstKept);
  }

  /** True of every row that stays and was published before the disposal. */
  Expression keptBounds() {
    return Expressions.or(
        Expressions.greaterThanOrEqual(DATE, firstMixedDay().toString()), Expressions.isNull(DATE));
  }

  /** Those that {@link #has} reads. */
  List<String> columns() {
    List<String> columns = new ArrayList<>(isPublished ? List.of(DATE, PUBLISHED) : List.of(DATE));
    columns.addAll(spared.isEmpty() ? List.of() : EarlyAmendments.COLUMNS);
    return columns.stream().distinct().toList();
  }

  boolean has(Record row) {
    Long published = isPublished ? (Long) row.getField(PUBLISHED) : null;
    if (published != null && published >= publishedBeforeNs) {
      return false;
    }

    return row.getField(DATE) instanceof LocalDate day
        ? day.isBefore(firstKept) && !spared.has(row)
        : published != null && published < startNs(firstKept);
  }

  /** The ids of the snapshots whose files have any such row, as the table was last loaded. */
  Set<Long> snapshots() {
    Map<String, Boolean> manifests = new HashMap<>();
    Set<Long> ids = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      List<ManifestFile> own = SnapshotFiles.manifests(table, snapshot);
      if (own.stream().anyMatch(manifest -> manifests.getOrDefault(manifest.path(), false))
          || own.stream()
              .anyMatch(
                  manifest -> manifests.computeIfAbsent(manifest.path(), path -> isIn(manifest)))) {
        ids.add(snapshot.snapshotId());
      }
    }

    return ids;
  }

  private boolean isIn(ManifestFile manifest) {
    if (manifest.content() != ManifestContent.DATA) {
      return false;
    }

    try (ManifestReader<DataFile> reader =
        ManifestFiles.read(manifest, table.io(), table.specs())) {
      for (DataFile file : reader.filterRows(bounds())) {
        if (files.computeIfAbsent(file.location(), location -> isIn(file))) {
          return true;
        }
      }

      return false;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + manifest.path() + ": " + e, e);
    }
  }

  // Bounds alone could cost a table its history for a file that only seems to have such rows.
  private boolean isIn(DataFile file) {
    if (new StrictMetricsEvaluator(table.schema(), surely()).eval(file)) {
      return file.recordCount() > 0;
    }

    Schema schema = table.schema().select(columns());
    try (CloseableIterable<Record> rows =
        Parquet.read(table.io().newInputFile(file))
            .project(schema)
            .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
            .build()) {
      return CloseableIterable.filter(rows, this::has).iterator().hasNext();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file.location() + ": " + e, e);
    }
  }

  /** Only true of rows that go. */
  private Expression surely() {
    Expression old = before(firstMixedDay());
    return isPublished
        ? Expressions.and(old, Expressions.lessThan(PUBLISHED, publishedBeforeNs))
        : old;
  }

  private LocalDate firstMixedDay() {
    return spared.isEmpty() ? firstKept : firstKept.minusDays(1);
  }

  private Expression before(LocalDate day) {
    Expression dated = Expressions.lessThan(DATE, day.toString());
    return isPublished
        ? Expressions.or(
            dated,
            Expressions.and(
                Expressions.isNull(DATE), Expressions.lessThan(PUBLISHED, startNs(day))))
        : dated;
  }

  private static long startNs(LocalDate day) {
    return TimeUnit.DAYS.toNanos(day.toEpochDay());
  }
}
