package io.tapelake.compaction;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.StoredRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/** Reads the rows of data files that are not deleted, and tallies them. Not thread-safe. */
final class LiveRows {
  private final Table table;
  private final RowShape shape;
  private final RowReader reader;
  private final Path scratch;
  private final Tally tally = new Tally();

  LiveRows(Table table, RowShape shape, Path scratch) {
    this.table = table;
    this.shape = shape;
    this.reader = new RowReader(shape);
    this.scratch = scratch;
  }

  /** Of all rows given so far. */
  Tally tally() {
    return tally;
  }

  void read(FileScanTask task, RowReader.Rows rows) {
    long before = tally.rows();
    RowReader.Rows counted =
        (row, starts) -> {
          tally.add(row);
          rows.accept(row, starts);
        };
    try {
      if (!task.deletes().isEmpty()
          || !reader.read(table.io().newInputFile(task.file()), counted)) {
        readCopy(task, counted);
      }
    } catch (IOException | RuntimeException e) {
      throw e instanceof TapelakeException known ? known : failure(task, e.toString(), e);
    }

    long found = tally.rows() - before;
    long listed = task.file().recordCount();
    if (task.deletes().isEmpty() ? found != listed : found > listed) {
      throw failure(task, "it has %d rows, and the table lists %d".formatted(found, listed), null);
    }
  }

  /** Iceberg's own reader applies deletes and converts old types, at a fraction of the speed. */
  private void readCopy(FileScanTask task, RowReader.Rows rows) throws IOException {
    Path copy = scratch.resolve(UUID.randomUUID() + ".parquet");
    try {
      try (CloseableIterable<Record> records = StoredRows.records(table, task, shape.schema());
          FileAppender<Record> writer =
              Parquet.write(org.apache.iceberg.Files.localOutput(copy.toFile()))
                  .schema(shape.schema())
                  .set(TableProperties.PARQUET_COMPRESSION, "zstd")
                  .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Integer.toString(16 << 20))
                  .createWriterFunc(GenericParquetWriter::create)
                  .build()) {
        writer.addAll(records);
      }

      // Iceberg makes no file for no rows.
      if (Files.exists(copy)
          && !reader.read(org.apache.iceberg.Files.localInput(copy.toFile()), rows)) {
        throw failure(task, "its columns cannot be converted to the table's", null);
      }
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private static TapelakeException failure(FileScanTask task, String why, @Nullable Exception e) {
    String message = "Cannot rewrite " + task.file().location() + ": " + why + ".";
    return e == null ? new TapelakeException(message) : new TapelakeException(message, e);
  }
}
