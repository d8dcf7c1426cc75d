package io.tapelake.queries.book;

import io.tapelake.events.Column;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** The shape of {@code book_checkpoints}, and one run's writing to it. */
final class CheckpointTable implements Closeable {
  static final String NAME = "book_checkpoints";
  static final String SYMBOL = Column.SYMBOL.columnName();
  static final String RUN = "run";
  static final String DIGEST = "source_digest";
  static final String ROWS = "day_rows";
  static final String VERSION = "version";
  static final String STATE = "state";
  static final List<String> COLUMNS = List.of(Replay.VENUE, SYMBOL, Replay.TS, RUN, DIGEST, STATE);

  private static final Schema SCHEMA =
      new Schema(
          NestedField.required(1, Replay.DATE, Types.DateType.get(), "The venue's trading day"),
          NestedField.optional(2, Replay.VENUE, Types.StringType.get(), "Null on a run's own row"),
          NestedField.optional(3, SYMBOL, Types.StringType.get(), "Null on a run's own row"),
          NestedField.optional(4, Replay.TS, Types.LongType.get(), "The book's last event"),
          NestedField.required(5, RUN, Types.LongType.get(), "Counts the day's runs from 1"),
          NestedField.optional(
              6, DIGEST, Types.LongType.get(), "On a run's own row, a hash of the files it read"),
          NestedField.optional(
              7, ROWS, Types.LongType.get(), "On a run's own row, the day's rows in this table"),
          NestedField.required(8, VERSION, Types.IntegerType.get(), "The format of state"),
          NestedField.required(
              9, STATE, Types.BinaryType.get(), "The book, or what the run was made from"));

  // A look-up wants one row, and reads its whole page.
  private static final Map<String, String> PROPERTIES =
      Map.of(
          TableProperties.PARQUET_PAGE_SIZE_BYTES,
          "65536",
          TableProperties.PARQUET_DICT_SIZE_BYTES,
          "262144",
          TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
          "33554432",
          TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT,
          "2",
          TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT,
          "16",
          TableProperties.PARQUET_COMPRESSION_LEVEL,
          "1",
          TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + STATE,
          "none",
          TableProperties.FORMAT_VERSION,
          "2",
          TableProperties.METADATA_COMPRESSION,
          "gzip",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          "true");

  private final Table table;
  private final LocalDate date;
  private final long run;
  private final OverwriteFiles change;
  private final DataWriter<Record> writer;
  private long rows;

  /** Starts a run, which fails if another changes the day after the table was loaded. */
  CheckpointTable(Table table, LocalDate date, long run) throws IOException {
    this.table = table;
    this.date = date;
    this.run = run;
    this.change = change(table, date);
    PartitionKey partition = new PartitionKey(table.spec(), table.schema());
    partition.set(0, Math.toIntExact(date.toEpochDay()));
    OutputFileFactory names =
        OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PARQUET).build();
    this.writer =
        Parquet.writeData(names.newOutputFile(table.spec(), partition))
            .forTable(table)
            .withPartition(partition)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
  }

  static void create(Lake lake) {
    try {
      if (!lake.catalog().tableExists(Lake.identifier(NAME))) {
        PartitionSpec spec = PartitionSpec.builderFor(SCHEMA).identity(Replay.DATE).build();
        lake.catalog().createTable(Lake.identifier(NAME), SCHEMA, spec, PROPERTIES);
      }
    } catch (AlreadyExistsException e) {
      // Someone else has just made it.
    }
  }

  static Optional<Table> load(Lake lake) {
    try {
      return Optional.of(lake.catalog().loadTable(Lake.identifier(NAME)));
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  static Expression rowsOf(LocalDate date) {
    return Expressions.equal(Replay.DATE, date.toString());
  }

  static void remove(Table table, LocalDate date) {
    commit(change(table, date).overwriteByRowFilter(rowsOf(date)), date);
  }

  long run() {
    return run;
  }

  long rows() {
    return rows;
  }

  void add(Book book) {
    Record row = row(BookState.of(book));
    row.setField(Replay.VENUE, book.venue());
    row.setField(SYMBOL, book.symbol());
    row.setField(Replay.TS, book.lastNs());
    writer.write(row);
    rows++;
  }

  /** Makes the commit take out the day's earlier runs. */
  void replaceDay() {
    change.overwriteByRowFilter(rowsOf(date));
  }

  void commit(Stamp stamp) throws IOException {
    Record row = row(stamp.toBytes());
    row.setField(DIGEST, stamp.digest());
    row.setField(ROWS, stamp.rows());
    writer.write(row);
    writer.close();
    commit(change.addFile(writer.toDataFile()), date);
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private Record row(byte[] state) {
    Record row = GenericRecord.create(table.schema());
    row.setField(Replay.DATE, date);
    row.setField(RUN, run);
    row.setField(VERSION, Packed.VERSION);
    row.setField(STATE, ByteBuffer.wrap(state));
    return row;
  }

  private static OverwriteFiles change(Table table, LocalDate date) {
    OverwriteFiles change =
        table
            .newOverwrite()
            .conflictDetectionFilter(rowsOf(date))
            .validateNoConflictingData()
            .validateNoConflictingDeletes();
    Snapshot base = table.currentSnapshot();
    return base == null ? change : change.validateFromSnapshot(base.snapshotId());
  }

  private static void commit(OverwriteFiles change, LocalDate date) {
    try {
      change.commit();
    } catch (ValidationException e) {
      throw new TapelakeException(
          "Cannot store the book checkpoints of " + date + ": another writer has changed them.", e);
    }
  }
}
