package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.DeletedRows;
import io.tapelake.tables.MappedColumn;
import io.tapelake.tables.Mappings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;

/** One table as it was loaded, read straight from its files. */
final class StoredTable {
  // Each holds a row group in memory.
  private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());

  private final EventTable events;
  private final Table table;
  private final Map<Integer, NestedField> mapped = new TreeMap<>();
  private final Map<String, Difference> unreadable = new ConcurrentSkipListMap<>();
  private final Map<Integer, String> dropped = new TreeMap<>();

  StoredTable(EventTable events, Table table) {
    this.events = events;
    this.table = table;
    // Files keep a dropped column's values, and receipts count them.
    for (Schema schema : new TreeMap<>(table.schemas()).values()) {
      for (MappedColumn column : Mappings.of(table, schema, events).columns()) {
        NestedField field = schema.findField(column.name());
        int id = field.fieldId();
        mapped.put(id, NestedField.optional(id, "mapped_" + id, field.type()));
        if (table.schema().findField(id) == null) {
          dropped.put(id, column.fullName() + " (tag " + column.tag() + ")");
        }
      }
    }
  }

  EventTable events() {
    return events;
  }

  Table table() {
    return table;
  }

  NestedField field(Column column) {
    NestedField field = table.schema().findField(column.columnName());
    if (field == null) {
      throw new TapelakeException(
          "Cannot reconcile table %s: its column %s has been renamed or dropped."
              .formatted(events.tableName(), column.columnName()));
    }

    return field;
  }

  /** Every mapped column that the table has ever had, under names that cannot clash. */
  Collection<NestedField> mappedFields() {
    return mapped.values();
  }

  /** The mapped columns that have been dropped, as people know them. */
  Collection<String> droppedColumns() {
    return dropped.values();
  }

  /** One for each file that a scan has failed to read. */
  Collection<Difference> unreadableFiles() {
    return unreadable.values();
  }

  /**
   * Gives every row that is not deleted, of every file that may have rows for the filter. So it
   * gives other rows too. Calls come from several threads, one at a time.
   */
  void scan(Expression filter, List<Column> columns, Consumer<Chunk> rows) {
    Snapshot current = table.currentSnapshot();
    if (current != null) {
      read(files(current.snapshotId(), filter), columns, rows, this::noteUnreadable);
    }
  }

  /** The same for an earlier snapshot, whose files may well be gone. */
  void scanPast(long snapshotId, Expression filter, List<Column> columns, Consumer<Chunk> rows) {
    read(files(snapshotId, filter), columns, rows, (task, cause) -> {});
  }

  List<FileScanTask> files(long snapshotId, Expression filter) {
    List<FileScanTask> tasks = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned =
        table.newScan().useSnapshot(snapshotId).filter(filter).planFiles()) {
      planned.forEach(tasks::add);
    } catch (IOException | UncheckedIOException | NotFoundException e) {
      throw new TapelakeException(
          "Cannot list the files of table " + events.tableName() + ": " + e.getMessage(), e);
    }

    return tasks;
  }

  private void read(
      List<FileScanTask> tasks,
      List<Column> columns,
      Consumer<Chunk> rows,
      BiConsumer<FileScanTask, Exception> failures) {
    List<NestedField> fields = new ArrayList<>(columns.stream().map(this::field).toList());
    if (columns.contains(Column.EXTRA)) {
      fields.addAll(mapped.values());
    }

    Schema schema = new Schema(fields);
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<Future<?>> reads = new ArrayList<>();
      for (FileScanTask task : tasks) {
        reads.add(pool.submit(() -> readFile(task, schema, columns, rows, failures)));
      }

      for (Future<?> read : reads) {
        read.get();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException("Cannot check table " + events.tableName(), e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot read table " + events.tableName() + ": interrupted.");
    } finally {
      pool.shutdownNow();
    }
  }

  private void readFile(
      FileScanTask task,
      Schema schema,
      List<Column> columns,
      Consumer<Chunk> rows,
      BiConsumer<FileScanTask, Exception> failures) {
    boolean isDelivering = false;
    try (CloseableIterable<Chunk> chunks =
        Parquet.read(table.io().newInputFile(task.file()))
            .project(schema)
            .recordsPerBatch(Chunk.ROWS)
            .createBatchedReaderFunc(file -> new Chunk(this, columns, file))
            .build()) {
      LongPredicate deleted = DeletedRows.of(table, task);
      long position = 0;
      for (Chunk chunk : chunks) {
        isDelivering = true;
        deliver(chunk, position, deleted, rows);
        isDelivering = false;
        position += chunk.size();
      }
    } catch (IOException | RuntimeException e) {
      // A damaged file can fail in any way, but a fault in the check must not be blamed on one.
      if (isDelivering && e instanceof RuntimeException fault) {
        throw fault;
      }

      failures.accept(task, e);
    }
  }

  private synchronized void deliver(
      Chunk chunk, long position, LongPredicate deleted, Consumer<Chunk> rows) {
    for (int i = 0; i < chunk.size(); i++) {
      if (!deleted.test(position + i)) {
        rows.accept(chunk.at(i));
      }
    }
  }

  private void noteUnreadable(FileScanTask task, Exception cause) {
    String location = task.file().location();
    // Parquet calls the file by its Java object.
    String fate =
        cause instanceof NotFoundException && !table.io().newInputFile(location).exists()
            ? "is gone from the store"
            : "cannot be read: " + Words.firstLine(cause).replaceFirst("^\\S+@\\p{XDigit}+", "it");
    String sentence =
        "Data file %s, with %s of %s, %s."
            .formatted(
                location, Words.count(task.file().recordCount(), "row"), events.tableName(), fate);
    unreadable.put(location, new Difference(Difference.Kind.FILE, null, null, sentence));
  }
}
