package io.tapelake.compaction;

import static io.tapelake.compaction.RewriteLake.DAY_CLOSED;
import static io.tapelake.compaction.RewriteLake.DAY_OPEN;
import static io.tapelake.compaction.RewriteLake.contents;
import static io.tapelake.compaction.RewriteLake.event;
import static io.tapelake.compaction.RewriteLake.files;
import static io.tapelake.compaction.RewriteLake.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.tables.MappedColumn;
import io.tapelake.tables.MappedType;
import io.tapelake.tables.Progress;
import io.tapelake.tables.SchemaChange;
import io.tapelake.tables.StoredRows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.parquet.ParquetBloomRowGroupFilter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettleTest {
  // U+FF5E sorts after U+1F600 in UTF-16 and before it in UTF-8.
  private static final List<String> SYMBOLS =
      Arrays.asList(null, "", "A", "A\0", "AA", "O'NEIL", "\uFF5E", "\uD83D\uDE00", "=Z");
  private static final Comparator<Record> ORDER =
      Comparator.comparing(
              (Record row) ->
                  String.valueOf(row.getField("symbol")).getBytes(StandardCharsets.UTF_8),
              Arrays::compareUnsigned)
          .thenComparing(row -> (Long) row.getField("ts_ns"))
          .thenComparing(
              row -> (Long) row.getField("sequence"),
              Comparator.nullsFirst(Comparator.naturalOrder()));

  private RewriteLake fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new RewriteLake(folder);
  }

  @AfterEach
  void close() {
    fixture.close();
  }

  @Test
  void flinkSortsManyRunsIntoBucketsAndChangesNoValue() throws IOException {
    SplittableRandom random = new SplittableRandom(6);
    for (int commit = 0; commit < 4; commit++) {
      fixture.append(Stream.generate(() -> awkward(random)).limit(2000).toList());
    }

    Table orders = fixture.lake.table(EventTable.ORDERS);
    Map<Record, Long> before = contents(orders);
    Progress progress = Progress.of(orders);
    Compaction compaction =
        new Compaction(fixture.lake, fixture.settings(), new RewriteJob(0, 2, 100_000));

    assertThat(RewriteLake.run(compaction, DAY_CLOSED)).containsExactly("settle orders");

    assertThat(contents(orders)).isEqualTo(before);
    assertThat(Progress.of(orders)).isEqualTo(progress);
    assertThat(orders.spec().fields()).extracting(PartitionField::name).containsExactly("ts_day");
    assertThat(files(orders)).hasSizeBetween(3 * 3, 3 * 4);
    assertSettled(orders, "bucket[3]", "hour");
    assertThat(compaction.due(DAY_CLOSED)).isEmpty();
  }

  @Test
  void aPartitionOfSeveralFilesIsSortedAcrossThem() throws IOException {
    SplittableRandom random = new SplittableRandom(7);
    int rows = 70_000;
    fixture.append(
        IntStream.range(0, rows)
            .mapToObj(
                i ->
                    event(EventTable.MARKET_DATA, "S" + random.nextInt(9), random.nextInt(9000), i))
            .toList());
    Compaction compaction =
        new Compaction(
            fixture.lake,
            fixture.settings(1000, 1, Duration.ZERO),
            new RewriteJob(Long.MAX_VALUE, 1, 1 << 20));

    RewriteLake.run(compaction, DAY_CLOSED);

    Table market = fixture.lake.table(EventTable.MARKET_DATA);
    assertThat(files(market)).hasSize(2);
    assertThat(assertSettled(market, "bucket[1]", "day")).isEqualTo(rows);
  }

  @Test
  void lateRowsChangeOnlyTheirOwnPartitionsEvenWithAnotherBucketCount() throws IOException {
    fixture.append(IntStream.range(0, 90).mapToObj(i -> quote("S" + i % 30, i)).toList());
    assertThat(fixture.compact(DAY_OPEN)).isEmpty();
    assertThat(fixture.compact(DAY_CLOSED)).containsExactly("settle market_data");
    Table market = fixture.lake.table(EventTable.MARKET_DATA);
    fixture.append(List.of(quote("S7", 5)));
    Map<Record, Long> before = contents(market);

    RewriteLake.run(
        new Compaction(fixture.lake, fixture.settings(1 << 20, 5, Duration.ZERO)), DAY_CLOSED);

    assertThat(contents(market)).isEqualTo(before);
    assertThat(market.currentSnapshot().summary())
        .containsEntry("deleted-data-files", "2")
        .containsEntry("added-data-files", "1")
        .containsEntry("total-data-files", "3");
    assertSettled(market, "bucket[3]", "day");
  }

  @Test
  void aLoadThatIsUnderWayIsLeftUntilItPauses() throws IOException {
    fixture.append(List.of(quote("S", 1)));
    Duty patient = new Compaction(fixture.lake, fixture.settings(1 << 20, 2, Duration.ofHours(1)));

    assertThat(patient.due(Instant.now())).isEmpty();
    assertThat(patient.due(Instant.now().plus(Duration.ofMinutes(61)))).hasSize(1);
  }

  @Test
  void aBloomFilterKnowsEveryOrderAndFewOthers() throws IOException {
    fixture.append(
        IntStream.range(0, 3000)
            .mapToObj(
                i ->
                    event(EventTable.ORDERS, "S", 1, i)
                        .set(Column.ORDER_ID, "id" + i / 3 * 2)
                        .set(Column.CLIENT_ID, "client"))
            .toList());
    fixture.compact(DAY_CLOSED);
    Table orders = fixture.lake.table(EventTable.ORDERS);
    Path file = Path.of(files(orders).get(0).file().location().replaceFirst("^file:", ""));

    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      BlockMetaData group = reader.getRowGroups().get(0);
      BiPredicate<String, String> mayHave =
          (column, id) ->
              new ParquetBloomRowGroupFilter(orders.schema(), Expressions.equal(column, id))
                  .shouldRead(
                      reader.getFileMetaData().getSchema(),
                      group,
                      reader.getBloomFilterDataReader(group));
      assertThat(IntStream.range(0, 1000)).allMatch(i -> mayHave.test("order_id", "id" + 2 * i));
      assertThat(IntStream.range(0, 1000).filter(i -> mayHave.test("order_id", "id" + (2 * i + 1))))
          .hasSizeLessThan(30);
      assertThat(mayHave.test("client_id", "client")).isTrue();
      assertThat(mayHave.test("client_id", "another")).isFalse();
    }
  }

  @Test
  void columnsThatWereAddedWidenedRenamedOrDroppedKeepTheirValues() throws IOException {
    Table orders = fixture.lake.table(EventTable.ORDERS);
    fixture.append(List.of(event(EventTable.ORDERS, "S", 1, 1)));
    for (String tag : List.of("1", "2")) {
      SchemaChange.add(
              new MappedColumn(EventTable.ORDERS, "c" + tag, "700" + tag, MappedType.parse("int")))
          .commit(fixture.lake);
    }

    fixture.append(
        List.of(event(EventTable.ORDERS, "S", 1, 2).extra("7001", "-5").extra("7002", "6")));
    orders.refresh();
    Schema withDropped = orders.schema().select("c2");
    SchemaChange.widen(EventTable.ORDERS, "c1", MappedType.parse("long")).commit(fixture.lake);
    SchemaChange.rename(EventTable.ORDERS, "c1", "wide").commit(fixture.lake);
    SchemaChange.drop(EventTable.ORDERS, "c2", SchemaChange.StoredValuesPolicy.DISCARD)
        .commit(fixture.lake);
    fixture.append(List.of(event(EventTable.ORDERS, "S", 1, 3).extra("7001", "5000000000")));

    fixture.compact(DAY_CLOSED);

    assertThat(rows(orders))
        .extracting(row -> row.getField("wide"))
        .containsExactly(null, -5L, 5_000_000_000L);
    assertThat(RewriteLake.all(StoredRows.records(orders, files(orders).get(0), withDropped)))
        .extracting(row -> row.getField("c2"))
        .containsExactly(null, 6, null);
  }

  private static Event quote(String symbol, int second) {
    return event(EventTable.MARKET_DATA, symbol, second, second);
  }

  private static Event awkward(SplittableRandom random) {
    String symbol = SYMBOLS.get(random.nextInt(SYMBOLS.size()));
    Event event =
        event(EventTable.ORDERS, symbol, random.nextInt(90) * 100L, random.nextInt(-9, 99));
    event.set(Column.TS_NS, event.number(Column.TS_NS) + random.nextInt(3));
    byte[] raw = new byte[random.nextInt(500) == 0 ? 70_000 : random.nextInt(9)];
    random.nextBytes(raw);
    event
        .set(Column.RAW, raw)
        .set(Column.ACCEPT_NS, random.nextBoolean() ? Long.MIN_VALUE : random.nextLong())
        .set(Column.LIMIT_PRICE, random.nextLong(-999_999_999_999_999_999L, 999_999_999_999L))
        .set(Column.TEXT, SYMBOLS.get(random.nextInt(SYMBOLS.size())));
    for (int i = random.nextInt(4); i > 0; i--) {
      event.flag("F" + i).extra("tag" + i, "" + random.nextInt());
    }

    return random.nextInt(20) == 0 ? event.unset(Column.SEQUENCE) : event;
  }

  /** Each row is where Iceberg's transforms put it, and in order. Returns how many there are. */
  private static int assertSettled(Table table, String... transforms) throws IOException {
    Map<StructLike, List<List<Record>>> partitions = new HashMap<>();
    InternalRecordWrapper wrapper = new InternalRecordWrapper(table.schema().asStruct());
    for (FileScanTask file : files(table)) {
      assertThat(file.spec().fields())
          .extracting(field -> field.transform().toString())
          .containsExactlyInAnyOrder(transforms);
      List<Record> rows = rows(table, file);
      PartitionKey key = new PartitionKey(file.spec(), table.schema());
      assertThat(rows)
          .allMatch(
              row -> {
                key.partition(wrapper.wrap(row));
                return Objects.equals(
                        key.get(0, Object.class), file.partition().get(0, Object.class))
                    && Objects.equals(
                        key.get(1, Object.class), file.partition().get(1, Object.class));
              });
      partitions.computeIfAbsent(key, unused -> new ArrayList<>()).add(rows);
    }

    int count = 0;
    for (List<List<Record>> files : partitions.values()) {
      files.sort(Comparator.comparing(rows -> rows.get(0), ORDER));
      List<Record> rows = files.stream().flatMap(List::stream).toList();
      assertThat(rows).isSortedAccordingTo(ORDER);
      count += rows.size();
    }

    return count;
  }
}
