package io.tapelake.executions;

import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.OffsetRange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.Tasks;

/**
 * The files of one commit to {@code executions}. A changed fill is deleted and inserted under one
 * id, which is safe because an equality delete spares the rows of its own commit.
 */
final class Changes {
  private static final int SPEC_RETRIES = 10;

  private final Table table;
  private final OutputFileFactory names;
  private final List<DataFile> dataFiles = new ArrayList<>();
  private final List<DeleteFile> deleteFiles = new ArrayList<>();

  Changes(Table table) {
    this.table = table;
    this.names = OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PARQUET).build();
  }

  /** Writes the files that turn the old rows into the new ones, which are by {@code fill_id}. */
  void add(Iterable<Record> oldRows, Map<String, Record> newRows) {
    Set<String> deleted = new TreeSet<>();
    Set<String> existing = new TreeSet<>();
    for (Record row : oldRows) {
      if (!existing.add(id(row)) || !row.equals(newRows.get(id(row)))) {
        deleted.add(id(row));
      }
    }

    try {
      insert(
          newRows.values().stream()
              .filter(row -> !existing.contains(id(row)) || deleted.contains(id(row)))
              .sorted(Comparator.comparing(Changes::id))
              .toList());
      if (!deleted.isEmpty()) {
        delete(deleted);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write a file of table " + table.name(), e);
    }
  }

  boolean isEmpty() {
    return dataFiles.isEmpty() && deleteFiles.isEmpty();
  }

  /** False if another step came first. */
  boolean commit(DerivedCommit step, List<OffsetRange> ranges, Map<String, String> summary) {
    return step.commit(dataFiles, deleteFiles, ranges, summary);
  }

  private void insert(List<Record> rows) throws IOException {
    Record blank = GenericRecord.create(table.schema());
    InternalRecordWrapper wrapper = new InternalRecordWrapper(table.schema().asStruct());
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    Map<PartitionKey, List<Record>> partitions = new LinkedHashMap<>();
    for (Record row : rows) {
      Record stored = ExecutionsTable.copyInto(blank.copy(), row);
      key.partition(wrapper.wrap(stored));
      partitions.computeIfAbsent(key.copy(), unused -> new ArrayList<>()).add(stored);
    }

    for (Map.Entry<PartitionKey, List<Record>> partition : partitions.entrySet()) {
      DataWriter<Record> writer =
          Parquet.writeData(
                  table.spec().isPartitioned()
                      ? names.newOutputFile(table.spec(), partition.getKey())
                      : names.newOutputFile())
              .forTable(table)
              .withPartition(partition.getKey())
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        partition.getValue().forEach(writer::write);
      }

      dataFiles.add(writer.toDataFile());
    }
  }

  private void delete(Set<String> ids) throws IOException {
    Schema schema = table.schema().select(ExecutionsTable.FILL_ID);
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(names.newOutputFile())
            .forTable(table)
            .withSpec(unpartitioned())
            .rowSchema(schema)
            .equalityFieldIds(schema.columns().get(0).fieldId())
            .createWriterFunc(GenericParquetWriter::create)
            .buildEqualityWriter();
    try (writer) {
      Record blank = GenericRecord.create(schema);
      ids.forEach(id -> writer.write(blank.copy(ExecutionsTable.FILL_ID, id)));
    }

    deleteFiles.add(writer.toDeleteFile());
  }

  /**
   * A delete in a partition would miss a row that compaction has moved to another spec. The spec is
   * added when needed, since expiry may remove one that no file uses.
   */
  private PartitionSpec unpartitioned() {
    // Iceberg itself does not retry a change of spec that lost a race.
    Tasks.range(1)
        .retry(SPEC_RETRIES)
        .exponentialBackoff(10, 1000, 60_000, 2)
        .onlyRetryOn(CommitFailedException.class)
        .run(unused -> addUnpartitioned());
    return findUnpartitioned().orElseThrow();
  }

  private void addUnpartitioned() {
    if (findUnpartitioned().isEmpty()) {
      table.refresh();
      UpdatePartitionSpec update = table.updateSpec().addNonDefaultSpec();
      table.spec().fields().forEach(field -> update.removeField(field.name()));
      update.commit();
    }
  }

  private Optional<PartitionSpec> findUnpartitioned() {
    return table.specs().values().stream().filter(spec -> spec.fields().isEmpty()).findFirst();
  }

  private static String id(Record row) {
    return (String) row.getField(ExecutionsTable.FILL_ID);
  }
}
