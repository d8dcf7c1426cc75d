package io.tapelake.reconciliation;

import io.tapelake.events.EventTable;
import io.tapelake.tables.DeletedRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;

/** Changes a table as an SQL engine does: with Iceberg's own writers, and delete files. */
final class Tampering {
  private final Table table;

  Tampering(TestStack stack, EventTable events) {
    this.table = stack.lake.table(events);
  }

  static Predicate<Record> where(String column, Object value) {
    return row -> value.equals(row.getField(column));
  }

  DataFile newestFile() throws IOException {
    return Collections.max(files(), Comparator.comparing(DataFile::dataSequenceNumber));
  }

  private List<DataFile> files() throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    }

    return files;
  }

  void delete(Predicate<Record> which) throws IOException {
    change(which, true, null);
  }

  void update(Predicate<Record> which, String column, Object value) throws IOException {
    change(which, true, row -> row.copy(column, value));
  }

  void insertCopy(Predicate<Record> which, UnaryOperator<Record> edit) throws IOException {
    change(which, false, edit);
  }

  /** Writes every row again, unchanged. */
  void rewrite() throws IOException {
    change(row -> true, true, row -> row);
  }

  void deleteByEquality(String column, Object value) throws IOException {
    Schema key = table.schema().select(column);
    RowDelta delta = table.newRowDelta();
    for (DataFile file : files()) {
      EqualityDeleteWriter<Record> writer =
          Parquet.writeDeletes(newFile())
              .forTable(table)
              .withPartition(file.partition())
              .rowSchema(key)
              .equalityFieldIds(key.findField(column).fieldId())
              .createWriterFunc(GenericParquetWriter::create)
              .buildEqualityWriter();
      try (writer) {
        writer.write(GenericRecord.create(key).copy(column, value));
      }

      delta.addDeletes(writer.toDeleteFile());
    }

    delta.commit();
  }

  private void change(Predicate<Record> which, boolean deletes, UnaryOperator<Record> edit)
      throws IOException {
    RowDelta delta = table.newRowDelta();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        Map<Long, Record> rows = read(task, which);
        if (deletes && !rows.isEmpty()) {
          delta.addDeletes(deletes(task.file(), rows.keySet()));
        }

        if (edit != null && !rows.isEmpty()) {
          delta.addRows(write(task.file(), rows.values().stream().map(edit).toList()));
        }
      }
    }

    delta.commit();
  }

  private Map<Long, Record> read(FileScanTask task, Predicate<Record> which) throws IOException {
    Map<Long, Record> rows = new TreeMap<>();
    LongPredicate deleted = DeletedRows.of(table, task);
    try (CloseableIterable<Record> all =
        Parquet.read(table.io().newInputFile(task.file()))
            .project(table.schema())
            .createReaderFunc(file -> GenericParquetReaders.buildReader(table.schema(), file))
            .build()) {
      long position = 0;
      for (Record row : all) {
        if (which.test(row) && !deleted.test(position)) {
          rows.put(position, row);
        }

        position++;
      }
    }

    return rows;
  }

  private DeleteFile deletes(DataFile file, Set<Long> positions) throws IOException {
    PositionDeleteWriter<Record> writer =
        Parquet.writeDeletes(newFile())
            .withSpec(table.spec())
            .withPartition(file.partition())
            .buildPositionWriter();
    try (writer) {
      positions.forEach(
          at -> writer.write(PositionDelete.<Record>create().set(file.location(), at)));
    }

    return writer.toDeleteFile();
  }

  private DataFile write(DataFile beside, List<Record> rows) throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(newFile())
            .forTable(table)
            .withPartition(beside.partition())
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      rows.forEach(writer::write);
    }

    return writer.toDataFile();
  }

  private OutputFile newFile() {
    return table
        .io()
        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
  }
}
