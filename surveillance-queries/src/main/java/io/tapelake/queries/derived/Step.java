package io.tapelake.queries.derived;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Shape;
import io.tapelake.queries.day.Source;
import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * One derived table's part in a refresh: its files, and then one guarded commit. Rows are replaced
 * by equality deletes, which spare the rows of their own commit and hold whatever compaction does.
 */
final class Step {
  private static final String DATE = Column.TRADING_DATE.columnName();
  private static final long FILE_BYTES = 256L << 20;
  private static final int ROWS_BETWEEN_LOOKS = 10_000;

  private final DerivedTable derived;
  private final Table table;
  private final DerivedCommit commit;
  private final Mark mark;
  private final OutputFileFactory names;
  private final Record blank;
  private final List<DataFile> dataFiles = new ArrayList<>();
  private final List<DeleteFile> deleteFiles = new ArrayList<>();
  private final Map<Set<String>, List<Map<String, Object>>> keys = new HashMap<>();
  private @Nullable DataWriter<Record> writer;
  private LocalDate date = LocalDate.EPOCH;
  private long rows;

  /** Begin it before the sources are pinned. */
  Step(Lake lake, DerivedTable derived) {
    this.derived = derived;
    this.table = derived.loadWritable(lake);
    this.commit = DerivedCommit.begin(table);
    this.mark = Mark.of(table);
    this.names = OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PARQUET).build();
    this.blank = GenericRecord.create(table.schema());
  }

  DerivedTable derived() {
    return derived;
  }

  Progress covered() {
    return commit.progress();
  }

  Mark mark() {
    return mark;
  }

  long rows() {
    return rows;
  }

  void startDay(LocalDate day) {
    this.date = day;
  }

  /** Reads the day's rows as they were when the step began. */
  void scanDay(Expression filter, List<String> columns, Consumer<Record> stored) {
    try (CloseableIterable<Record> records =
        IcebergGenerics.read(table)
            .where(Expressions.and(Source.days(date, date), filter))
            .select(columns)
            .build()) {
      records.forEach(stored);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Drops the day's stored rows that have these values. With none, it drops them all. */
  void drop(Map<String, Object> values) {
    Map<String, Object> key = new HashMap<>(values);
    key.put(DATE, date);
    keys.computeIfAbsent(key.keySet(), unused -> new ArrayList<>()).add(key);
  }

  <T> void add(Shape<T> shape, T row) {
    try {
      if (writer == null) {
        this.writer =
            Parquet.writeData(names.newOutputFile(table.spec(), partition()))
                .forTable(table)
                .withPartition(partition())
                .createWriterFunc(GenericParquetWriter::create)
                .build();
      }

      writer.write(shape.fill(blank, row));
      if (++rows % ROWS_BETWEEN_LOOKS == 0 && writer.length() >= FILE_BYTES) {
        endFile();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void endDay() {
    try {
      endFile();
      if (!keys.isEmpty() && hasStoredRows()) {
        for (List<Map<String, Object>> alike : keys.values()) {
          writeDeletes(alike);
        }
      }

      keys.clear();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** False if another refresh came first. */
  boolean commit(List<Progress> ends, Mark after) {
    List<OffsetRange> ranges = new ArrayList<>();
    ends.forEach(end -> ranges.addAll(DerivedCommit.between(covered(), end)));
    if (ranges.isEmpty()
        && dataFiles.isEmpty()
        && deleteFiles.isEmpty()
        && after.withdrawals().equals(mark.withdrawals())) {
      return true;
    }

    if (!commit.commit(dataFiles, deleteFiles, ranges, Map.of(Mark.KEY, after.text()))) {
      return false;
    }

    // If this is lost or late, an older mark only makes a refresh do more than it needs.
    table.updateProperties().set(Mark.KEY, after.text()).commit();
    return true;
  }

  private void endFile() throws IOException {
    if (writer != null) {
      writer.close();
      dataFiles.add(writer.toDataFile());
      this.writer = null;
    }
  }

  private boolean hasStoredRows() throws IOException {
    try (CloseableIterable<FileScanTask> files =
        table.newScan().filter(Source.days(date, date)).planFiles()) {
      return files.iterator().hasNext();
    }
  }

  private void writeDeletes(List<Map<String, Object>> alike) throws IOException {
    Schema schema = table.schema().select(alike.get(0).keySet());
    EqualityDeleteWriter<Record> deletes =
        Parquet.writeDeletes(names.newOutputFile(table.spec(), partition()))
            .forTable(table)
            .withPartition(partition())
            .rowSchema(schema)
            .equalityFieldIds(schema.columns().stream().map(NestedField::fieldId).toList())
            .createWriterFunc(GenericParquetWriter::create)
            .buildEqualityWriter();
    try (deletes) {
      Record template = GenericRecord.create(schema);
      alike.forEach(key -> deletes.write(template.copy(key)));
    }

    deleteFiles.add(deletes.toDeleteFile());
  }

  private PartitionData partition() {
    PartitionData partition = new PartitionData(table.spec().partitionType());
    partition.set(0, Math.toIntExact(date.toEpochDay()));
    return partition;
  }

  private UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException("Cannot write a file of table " + table.name(), cause);
  }
}
