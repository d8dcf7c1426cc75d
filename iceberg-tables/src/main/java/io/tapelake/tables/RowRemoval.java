package io.tapelake.tables;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;

/**
 * Takes rows out of a table by copy-on-write, so that it gains no delete files. Its snapshots have
 * no Kafka offsets, so they leave the table's {@link Progress} as it was.
 */
public final class RowRemoval {
  private static final int ATTEMPTS = 10;

  private final Table table;
  private final Expression bounds;
  private final List<String> columns;
  private final Predicate<Record> isRemoved;
  private Expression surely = Expressions.alwaysFalse();

  /**
   * Describes the rows.
   *
   * @param bounds true of every such row; it only spares reading files that have none
   * @param columns those that the predicate reads
   */
  public RowRemoval(
      Table table, Expression bounds, List<String> columns, Predicate<Record> isRemoved) {
    this.table = table;
    this.bounds = bounds;
    this.columns = List.copyOf(columns);
    this.isRemoved = isRemoved;
  }

  /** Spares reading the files whose bounds show that all their rows match this, and so go. */
  public RowRemoval whollyWhere(Expression filter) {
    this.surely = filter;
    return this;
  }

  /** How many rows {@link #commit} would now remove. */
  public long count() {
    table.refresh();
    long count = 0;
    try (CloseableIterable<FileScanTask> tasks = plan()) {
      for (FileScanTask task : tasks) {
        if (task.deletes().isEmpty() && goesWhole(task)) {
          count += task.file().recordCount();
        } else {
          try (CloseableIterable<Record> records = read(task, table.schema().select(columns))) {
            for (Record record : records) {
              count += isRemoved.test(record) ? 1 : 0;
            }
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return count;
  }

  /** Gives the columns of each row that {@link #commit} would now remove. */
  public void preview(Consumer<Record> rows) {
    table.refresh();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().filter(bounds).planFiles()) {
      for (FileScanTask task : tasks) {
        try (CloseableIterable<Record> records = read(task, table.schema().select(columns))) {
          CloseableIterable.filter(records, isRemoved).forEach(rows);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Removes the rows in one snapshot, or in none if there are none. Files are never deleted from
   * the store: earlier snapshots need the old ones, and a commit that seems to fail may land.
   */
  public void commit(Map<String, String> summary) {
    for (int attempt = 1; ; attempt++) {
      try {
        if (attempt == 1) {
          attempt(summary);
        } else {
          pinnedAttempt(summary);
        }

        return;
      } catch (ValidationException | CommitFailedException | NotFoundException e) {
        // Someone has rewritten one of the files, deleted rows that a copy would bring back, or
        // expired the snapshots that would show it.
        if (attempt > 1 && e instanceof NotFoundException) {
          throw e;
        }

        if (attempt == ATTEMPTS) {
          throw new TapelakeException(
              "Cannot remove rows from " + table.name() + ": other writers keep changing it.", e);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @SuppressWarnings("try") // The pin only has to exist.
  private void pinnedAttempt(Map<String, String> summary) throws IOException {
    try (Pin unused = new Pin(table)) {
      attempt(summary);
    }
  }

  private void attempt(Map<String, String> summary) throws IOException {
    Instant begun = Instant.now();
    table.refresh();
    Snapshot base = table.currentSnapshot();
    if (base == null) {
      return;
    }

    OverwriteFiles overwrite =
        table.newOverwrite().validateFromSnapshot(base.snapshotId()).validateNoConflictingDeletes();
    summary.forEach(overwrite::set);
    boolean changed = false;
    try (CloseableIterable<FileScanTask> tasks = plan()) {
      for (FileScanTask task : tasks) {
        changed |= replace(task, overwrite);
      }
    }

    if (changed) {
      FileAge.require(table, begun, Instant.now());
      overwrite.commit();
    }
  }

  private CloseableIterable<FileScanTask> plan() {
    return table.newScan().filter(bounds).includeColumnStats(columns).planFiles();
  }

  private boolean goesWhole(FileScanTask task) {
    return new StrictMetricsEvaluator(table.schema(), surely).eval(task.file());
  }

  private boolean replace(FileScanTask task, OverwriteFiles overwrite) throws IOException {
    if (goesWhole(task)) {
      overwrite.deleteFile(task.file());
      return true;
    }

    boolean loses = false;
    boolean keeps = false;
    try (CloseableIterable<Record> records = read(task, table.schema().select(columns))) {
      for (Record record : records) {
        boolean removed = isRemoved.test(record);
        loses |= removed;
        keeps |= !removed;
        if (loses && keeps) {
          break;
        }
      }
    }

    if (loses) {
      overwrite.deleteFile(task.file());
      if (keeps) {
        overwrite.addFile(copyOthers(task));
      }
    }

    return loses;
  }

  private DataFile copyOthers(FileScanTask task) throws IOException {
    Schema schema = StoredRows.everyColumn(table);
    OutputFileFactory names =
        OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PARQUET).build();
    DataWriter<Record> writer =
        Parquet.writeData(
                task.spec().isPartitioned()
                    ? names.newOutputFile(task.spec(), task.partition())
                    : names.newOutputFile())
            .forTable(table)
            .schema(schema)
            .withSpec(task.spec())
            .withPartition(task.partition())
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer;
        CloseableIterable<Record> records = read(task, schema)) {
      writer.write(CloseableIterable.filter(records, isRemoved.negate()));
    }

    return writer.toDataFile();
  }

  /** All the file's rows that are not deleted. Columns that deletes need come after those asked. */
  private CloseableIterable<Record> read(FileScanTask task, Schema wanted) {
    if (task.file().format() != FileFormat.PARQUET) {
      throw new TapelakeException(
          "Cannot remove rows from " + task.file().location() + ": it is not a Parquet file.");
    }

    GenericDeleteFilter deletes = new GenericDeleteFilter(table.io(), task, table.schema(), wanted);
    Schema schema = deletes.requiredSchema();
    return deletes.filter(
        Parquet.read(table.io().newInputFile(task.file()))
            .project(schema)
            .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
            .build());
  }
}
