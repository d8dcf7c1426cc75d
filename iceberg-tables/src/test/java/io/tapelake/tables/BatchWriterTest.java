package io.tapelake.tables;

import static io.tapelake.events.EventTable.MARKET_DATA;
import static io.tapelake.events.EventTable.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BatchWriterTest {
  private static final long DAY = Duration.ofDays(1).toNanos();

  private static TestLake lake;

  @BeforeAll
  static void start() throws IOException {
    lake = new TestLake();
  }

  @AfterAll
  static void stop() throws IOException {
    lake.close();
  }

  @Test
  void everyEncodingSpansPagesAndRowGroups() throws IOException {
    Table table = newTable(MARKET_DATA, TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "400000");
    SplittableRandom random = new SplittableRandom(1);

    Load load = Load.write(table, MARKET_DATA, 70_000, () -> 999, row -> tick(row, random));

    List<BlockMetaData> groups = rowGroups(load.files().get(0));
    assertThat(groups).hasSize(2);
    assertThat(load.files().get(0).splitOffsets()).hasSize(2);
    EncodingStats sides = encodings(groups.get(0), "side");
    assertThat(sides.getNumDataPagesEncodedAs(sides.getDataEncodings().iterator().next()))
        .isGreaterThan(1);
    ReadBack.assertRows(load);
    ReadBack.assertStatistics(load);
    assertThat(ReadBack.scan(table, Expressions.equal("sequence", 69_999L))).hasSize(1);
    assertThat(ReadBack.scan(table, Expressions.equal("status", "LATE"))).hasSize(1_000);
  }

  @Test
  void dictionaryThatOutgrowsItsLimitFallsBackToPlain() throws IOException {
    Table table = lake.newTable(ORDERS, Map.of());
    String padding = "é".repeat(1_000);

    Load load =
        Load.write(
            table,
            ORDERS,
            6_000,
            () -> 100,
            row ->
                new Event(ORDERS)
                    .set(Column.ACCOUNT, row / 2 + padding)
                    .set(Column.EXEC_ID, "E" + row)
                    .extra("58", row / 2 + padding));

    BlockMetaData group = rowGroups(load.files().get(0)).get(0);
    assertThat(encodings(group, "account").hasDictionaryEncodedPages()).isTrue();
    assertThat(encodings(group, "account").hasNonDictionaryEncodedPages()).isTrue();
    assertThat(encodings(group, "exec_id").hasDictionaryPages()).isFalse();
    ReadBack.assertRows(load);
    ReadBack.assertStatistics(load);
    assertThat(ReadBack.scan(table, Expressions.equal("account", 2_999 + padding))).hasSize(2);
  }

  @Test
  void eachDayHasItsOwnFileAndSoHaveRowsWithoutTime() throws IOException {
    long[] times = {-1, 0, DAY - 1, DAY, 0};

    Load load =
        Load.write(
            lake.newTable(ORDERS, Map.of()),
            ORDERS,
            6,
            () -> 6,
            row -> row == 5 ? new Event(ORDERS) : order(times[row]));

    assertThat(load.files())
        .extracting(file -> file.partition().get(0, Integer.class) + ":" + file.recordCount())
        .containsExactlyInAnyOrder("-1:1", "0:3", "1:1", "null:1");
    ReadBack.assertRows(load);
  }

  @Test
  void moreDaysThanOpenFilesLoseNothing() throws IOException {
    Load load =
        Load.write(
            lake.newTable(ORDERS, Map.of()), ORDERS, 24, () -> 7, row -> order(row % 12 * DAY));

    ReadBack.assertRows(load);
    ReadBack.assertStatistics(load);
  }

  @Test
  void fileEndsAtItsTargetSize() throws IOException {
    Table table =
        lake.newTable(
            ORDERS,
            Map.of(
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "1000000",
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "1000000"));
    SplittableRandom random = new SplittableRandom(1);

    Load load =
        Load.write(
            table,
            ORDERS,
            50,
            () -> 5,
            row -> {
              byte[] raw = new byte[100_000];
              random.nextBytes(raw);
              return order(row).set(Column.RAW, raw);
            });

    assertThat(load.files()).hasSizeGreaterThan(1);
    ReadBack.assertRows(load);
  }

  @Test
  void batchWithoutRowsMakesNoFile() throws IOException {
    try (BatchWriter writer = new BatchWriter(lake.newTable(ORDERS, Map.of()), ORDERS)) {
      writer.write(Load.take(new BatchBuilder(ORDERS), ORDERS, 0));

      assertThat(writer.finish()).isEmpty();
    }
  }

  @Test
  void closingDeletesOnlyFilesThatWereNotHandedOver() throws IOException {
    Table table = lake.newTable(ORDERS, Map.of());
    BatchBuilder builder = new BatchBuilder(ORDERS);
    List<DataFile> kept;
    try (BatchWriter writer = new BatchWriter(table, ORDERS)) {
      builder.add(order(0));
      writer.write(Load.take(builder, ORDERS, 0));
      kept = writer.finish();
      for (int day = 0; day < 10; day++) {
        builder.add(order(day * DAY));
      }

      writer.write(Load.take(builder, ORDERS, 1));
    }

    try (Stream<Path> paths = Files.walk(Path.of(URI.create(table.location() + "/data")))) {
      assertThat(paths.filter(Files::isRegularFile))
          .containsExactly(Path.of(URI.create(kept.get(0).location())));
    }
  }

  @Test
  void columnsThatUsersAddOrMoveDoNotDisturbTheRest() throws IOException {
    Table table = lake.newTable(ORDERS, Map.of());
    table.updateSchema().addColumn("note", Types.StringType.get()).moveFirst("symbol").commit();
    RandomEvents events = new RandomEvents(ORDERS, 1, 10);

    ReadBack.assertRows(Load.write(table, ORDERS, 30, () -> 30, row -> events.next()));
  }

  @Test
  void tableThatCannotHoldTheEventsIsRefused() {
    Table dropped = lake.newTable(ORDERS, Map.of());
    dropped.updateSchema().deleteColumn("desk").commit();
    Table widened = lake.newTable(ORDERS, Map.of());
    widened.updateSchema().updateColumn("quantity", Types.DecimalType.of(30, 8)).commit();
    Table required = lake.newTable(ORDERS, Map.of());
    required
        .updateSchema()
        .allowIncompatibleChanges()
        .addRequiredColumn("note", Types.StringType.get())
        .commit();
    Table bucketed = lake.newTable(ORDERS, Map.of());
    bucketed.updateSpec().addField(Expressions.bucket("symbol", 4)).commit();

    assertRefused(dropped, "needs the column desk");
    assertRefused(widened, "needs the column quantity decimal(18, 8)");
    assertRefused(required, "required column note");
    assertRefused(bucketed, "partitioning");
  }

  @Test
  void lakeCreatesWritableTablesOnce() throws IOException {
    try (Lake tables = lake.openLake()) {
      assertThatThrownBy(() -> tables.table(ORDERS)).hasMessageContaining("Cannot find table");
      tables.createTables();
      Load load = Load.write(tables.table(ORDERS), ORDERS, 1, () -> 1, BatchWriterTest::order);

      tables.createTables();

      ReadBack.assertRows(new Load(tables.table(ORDERS), load.files(), load.rows()));
    }
  }

  private static void assertRefused(Table table, String cause) {
    assertThatThrownBy(() -> new BatchWriter(table, ORDERS))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining(cause);
  }

  private static Table newTable(EventTable events, String property, String value) {
    return lake.newTable(events, Map.of(property, value));
  }

  private static Event order(long time) {
    return new Event(ORDERS).set(Column.TS_NS, time);
  }

  private static Event tick(int row, SplittableRandom random) {
    Event event =
        new Event(MARKET_DATA)
            .set(Column.TS_NS, row * 1_000L + random.nextInt(1_000))
            .set(Column.SEQUENCE, row)
            .set(Column.PRICE, random.nextInt())
            .set(Column.SYMBOL, "S" + random.nextInt(1 + row / 10))
            .set(Column.SIDE, random.nextBoolean() ? "BUY" : "SELL");
    if (row % 7 == 0) {
      event.set(Column.PRINTABLE, row % 2 == 0).flag("A").flag("F" + row % 5).extra("k", "v" + row);
    }

    // Null throughout the first page, or the first row group.
    if (row >= 40_000) {
      event.set(Column.MATCH_NUMBER, random.nextInt(9)).set(Column.PARTICIPANT, "P" + row % 3);
    }

    return row >= 69_000 ? event.set(Column.STATUS, "LATE") : event;
  }

  private static List<BlockMetaData> rowGroups(DataFile file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(ReadBack.parquet(file))) {
      return reader.getRowGroups();
    }
  }

  private static EncodingStats encodings(BlockMetaData group, String column) {
    return group.getColumns().stream()
        .filter(chunk -> chunk.getPath().toDotString().equals(column))
        .findFirst()
        .orElseThrow()
        .getEncodingStats();
  }
}
