package io.tapelake.queries.derived;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.compaction.Compaction;
import io.tapelake.compaction.CompactionSettings;
import io.tapelake.compaction.Task;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.executions.Executions;
import io.tapelake.queries.book.TradingDay;
import io.tapelake.queries.day.DayLake;
import io.tapelake.queries.day.Script;
import io.tapelake.queries.day.SimulatedDay;
import io.tapelake.simulator.Size;
import io.tapelake.tables.Lake;
import io.tapelake.withdrawal.Withdrawals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DerivedTest {
  private static final LocalDate DATE = LocalDate.of(2026, 1, 13);
  private static final String ORDER = "54=1|40=2|44=21|38=200|15=USD|100=XNAS|11=A|37=1|";
  private static final Duration TARGET = Duration.ofMinutes(15);
  private static final String[] DERIVED = {"quotes", "bars", "tca"};

  private DayLake lake;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    this.lake = new DayLake(folder);
  }

  @AfterEach
  void stop() throws IOException {
    lake.close();
  }

  @Test
  void refreshesAmidLateEventsBustsAndRewritesEqualOneFromNothing(@TempDir Path scratch)
      throws IOException {
    Random random = new Random(1);
    List<List<DayLake.Row>> parts =
        Stream.<List<DayLake.Row>>generate(ArrayList::new).limit(4).toList();
    for (List<DayLake.Row> file : SimulatedDay.of(2, new Size(5, 6_000, 0)).decoded()) {
      for (int i = 0; i < file.size(); i++) {
        // Each file comes in three parts. One row in 400 comes with the next part instead.
        DayLake.Row row = file.get(i);
        parts.get(3 * i / file.size() + (random.nextInt(400) == 0 ? 1 : 0)).add(row);
        if (random.nextInt(10) == 0) {
          undo(row).ifPresent(parts.get(2 + random.nextInt(2))::add);
        }
      }
    }

    Derived.createTables(lake.lake());
    for (int part = 0; part < parts.size(); part++) {
      lake.load(parts.get(part));
      Refresh refresh = new Refresh(lake.lake());
      if (part == 2) {
        // Between the refresh's start and its commits, and with rows that it has yet to see.
        assertThat(compact(scratch))
            .contains("settle market_data", "settle orders", "fold quotes", "fold tca");
      }

      assertThat(refresh.run()).doesNotContain("another refresh");
      if (part == 2) {
        lake.expire("market_data", "orders", "executions", "quotes", "bars", "tca");
      }
    }

    assertThat(parts.get(3))
        .map(row -> row.event().string(Column.EVENT_TYPE))
        .contains("BUST", "BREAK");
    assertThat(lake.rows("tca")).hasSizeGreaterThan(100);
    assertEqualToOneFromNothing();
  }

  @Test
  void eventsInOrderOnlyAddQuotesAndABreakCorrectsItsBar() {
    List<DayLake.Row> rows =
        new Script(DATE, "O'NEIL")
            .quote("10:00:00", "19.99", null)
            .trade("10:00:01", 100, "20.00", 1)
            .trade("10:00:02", 300, "21.00", 2)
            .quote("10:00:03", "19.98", "20.02")
            .trade("10:00:04", 100, "19.00", 3)
            .trade("10:01:00", 50, "20.00", 4)
            .breakTrade("10:02:00", 2)
            .rows();
    lake.load(rows.subList(0, 4));
    Derived.refresh(lake.lake());
    lake.load(rows.subList(4, rows.size() - 2));

    assertThat(Derived.refresh(lake.lake())).endsWith("quotes 1, bars 2, tca 0");
    assertThat(lake.table("quotes").currentSnapshot().summary())
        .containsEntry("total-delete-files", "0");
    assertThat(texts("quotes", "symbol bid_price bid_quantity ask_price"))
        .containsExactly("O'NEIL 19.98 1000 20.02", "O'NEIL 19.99 1000 null");
    assertThat(bars())
        .containsExactly(
            "2026-01-13T15:00Z 20 21 19 19 500 20.4 3", "2026-01-13T15:01Z 20 20 20 20 50 20 1");

    lake.load(rows.subList(rows.size() - 2, rows.size()));
    Derived.refresh(lake.lake());
    assertThat(bars()).hasSize(2).startsWith("2026-01-13T15:00Z 20 20 19 19 200 19.5 2");
  }

  @Test
  void aLaterDaysBustTouchesOnlyItsFillAndWithdrawalsUndoLoads() {
    List<DataFile> day = lake.load(Script.together(traded("ONE"), traded("TWO")));
    Derived.refresh(lake.lake());
    List<DataFile> bust =
        lake.load(
            new Script(DATE.plusDays(90), "ONE")
                .report("10:00:00", ORDER + "150=H|39=0|19=ONE|32=200|31=20.01")
                .rows());

    assertThat(Derived.refresh(lake.lake()))
        .isEqualTo("days 2, symbols 2; rows written: quotes 0, bars 0, tca 1");
    assertThat(texts("tca", "symbol filled_quantity")).containsExactly("ONE 0", "TWO 200");

    withdraw(1, "orders", bust, DATE.plusDays(90));
    Derived.refresh(lake.lake());
    assertThat(texts("tca", "symbol filled_quantity arrival_price"))
        .containsExactly("ONE 200 20", "TWO 200 20");

    withdraw(
        2,
        "market_data",
        day.stream().filter(file -> file.location().contains("market_data")).toList(),
        DATE);
    Derived.refresh(lake.lake());
    assertThat(texts("tca", "symbol arrival_price")).containsExactly("ONE null", "TWO null");
    assertThat(lake.rows("quotes")).isEmpty();
    assertThat(lake.rows("bars")).isEmpty();
    assertThat(Derived.lags(lake.lake(), Instant.now())).noneMatch(Lag::isBehind);
  }

  @Test
  void aRefreshThatRacesOrDiesBetweenCommitsDoublesNothing() {
    List<DayLake.Row> rows = traded("ONE").quote("11:00:00", "20.00", "20.04").rows();
    lake.load(rows.subList(0, 4));
    Derived.createTables(lake.lake());
    Refresh slow = new Refresh(lake.lake());
    Derived.refresh(lake.lake());
    assertThat(slow.run())
        .contains("quotes left to another refresh", "bars left to another refresh");

    // What a kill after the first commit leaves.
    Map<String, Long> before =
        Stream.of("bars", "tca")
            .collect(
                Collectors.toMap(
                    name -> name, name -> lake.table(name).currentSnapshot().snapshotId()));
    lake.load(rows.subList(4, rows.size()));
    Derived.refresh(lake.lake());
    before.forEach((name, id) -> lake.table(name).manageSnapshots().rollbackTo(id).commit());
    Derived.refresh(lake.lake());

    assertThat(texts("quotes", "ask_price")).containsExactly("20.01", "20.04");
    assertThat(texts("bars", "volume")).containsExactly("200");
    assertThat(texts("tca", "filled_quantity")).containsExactly("200");
  }

  @Test
  void theLagCountsFromTheFirstCommitThatIsLackingAndRewritesMakeNone() {
    Derived duty = new Derived(lake.lake(), TARGET);
    assertThat(duty.due(Instant.now())).isEmpty();
    List<DataFile> files = lake.load(traded("ONE").rows());
    assertThat(duty.due(Instant.now()).get(0).work().get()).endsWith("quotes 1, bars 1, tca 1");

    Table market = lake.table("market_data");
    DataFile file =
        files.stream()
            .filter(one -> one.location().contains("market_data"))
            .findAny()
            .orElseThrow();
    market.newRewrite().deleteFile(file).addFile(file).commit();
    lake.expire("market_data");
    assertThat(duty.due(Instant.now().plus(TARGET))).isEmpty();

    lake.load(new Script(DATE, "TWO").report("12:00:00", ORDER + "150=0|39=0").rows());
    Instant committed =
        Instant.ofEpochMilli(lake.table("orders").currentSnapshot().timestampMillis());
    assertThat(Derived.lags(lake.lake(), committed.plusSeconds(40)))
        .map(lag -> lag.table() + " " + lag.lag().toSeconds())
        .containsExactly("quotes 0", "bars 0", "tca 40");
    assertThat(duty.due(committed)).isEmpty();
    assertThat(duty.due(committed.plus(TARGET.dividedBy(2))))
        .map(Task::plan)
        .containsExactly("bring tca up to date");
  }

  private static Script traded(String symbol) {
    return new Script(DATE, symbol)
        .quote("09:30:00", "19.99", "20.01")
        .trade("10:00:01", 200, "20.01", 0)
        .report("10:00:00", ORDER + "150=0|39=0")
        .report("10:00:01", ORDER + "150=F|39=2|17=" + symbol + "|32=200|31=20.01|151=0");
  }

  /** A bust of a fill or a break of a trade, at the end of the day. */
  private static Optional<DayLake.Row> undo(DayLake.Row row) {
    Event event = row.event().copy();
    event.set(Column.TS_NS, new TradingDay(SimulatedDay.DATE).at(LocalTime.of(17, 0)));
    event.set(
        Column.SEQUENCE,
        1_000_000 + (event.has(Column.SEQUENCE) ? event.number(Column.SEQUENCE) : 0));
    switch (event.string(Column.EVENT_TYPE)) {
      case "FILL" ->
          event
              .set(Column.EVENT_TYPE, "BUST")
              .set(Column.REF_EXEC_ID, event.string(Column.EXEC_ID))
              .set(Column.EXEC_ID, "X" + event.string(Column.EXEC_ID));
      case "EXECUTE" ->
          event
              .set(Column.EVENT_TYPE, "BREAK")
              .unset(Column.PRINTABLE)
              .unset(Column.ORDER_REFERENCE);
      default -> {
        return Optional.empty();
      }
    }

    return Optional.of(new DayLake.Row(row.channel(), event));
  }

  private List<String> compact(Path scratch) {
    CompactionSettings settings =
        new CompactionSettings(1 << 26, 2, 2, Duration.ZERO, Duration.ZERO, scratch);
    List<String> done = new ArrayList<>();
    for (Task task : new Compaction(lake.lake(), settings).due(Instant.now())) {
      assertThat(task.work().get()).isNotEmpty();
      done.add(task.name() + " " + task.subject());
    }

    return done;
  }

  private void assertEqualToOneFromNothing() {
    List<List<String>> refreshed = Stream.of(DERIVED).map(this::texts).toList();
    Stream.of(DERIVED).forEach(name -> lake.lake().catalog().dropTable(Lake.identifier(name)));
    Derived.refresh(lake.lake());
    for (int i = 0; i < DERIVED.length; i++) {
      assertThat(refreshed.get(i)).isNotEmpty().isEqualTo(texts(DERIVED[i]));
    }
  }

  /** Leaves the tables as {@code withdraw} does, which itself needs Kafka. */
  private void withdraw(long id, String name, List<DataFile> files, LocalDate date) {
    Table table = lake.table(name);
    String tag = "before-withdrawal-" + id;
    table.manageSnapshots().createTag(tag, table.currentSnapshot().snapshotId()).commit();
    DeleteFiles delete = table.newDelete();
    files.forEach(delete::deleteFile);
    delete.commit();
    boolean isOrders = name.equals("orders");
    new Executions(lake.lake()).rebuild(isOrders ? Set.of(date) : Set.of());

    Withdrawals.createTables(lake.lake());
    Table log = lake.table("withdrawals");
    Record row = GenericRecord.create(log.schema());
    Stream.of("withdrawn_by", "reason", "request", "channel", "tag")
        .forEach(column -> row.setField(column, tag));
    row.setField("withdrawal_id", id);
    row.setField("recorded_at", OffsetDateTime.now(ZoneOffset.UTC));
    row.setField("channel_date", date);
    row.setField("publish_ns", List.of(0L));
    row.setField("orders", isOrders ? 1L : 0L);
    row.setField("market_data", isOrders ? 0L : 1L);
    row.setField("dead_letters", 0L);
    row.setField("trading_dates", isOrders ? List.of(date) : List.of());
    row.setField("tagged_tables", List.of(name));
    try {
      DataWriter<Record> writer =
          Parquet.writeData(
                  log.io().newOutputFile(log.locationProvider().newDataLocation(tag + ".parquet")))
              .forTable(log)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        Stream.of("STARTED", "FINISHED").forEach(step -> writer.write(row.copy("step", step)));
      }

      log.newAppend().appendFile(writer.toDataFile()).commit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> bars() {
    return texts("bars", "ts open high low close volume vwap trades");
  }

  private List<String> texts(String table) {
    return texts(
        table,
        lake.table(table).schema().columns().stream()
            .map(NestedField::name)
            .collect(Collectors.joining(" ")));
  }

  private List<String> texts(String table, String columns) {
    return lake.rows(table).stream()
        .map(
            row ->
                Stream.of(columns.split(" "))
                    .map(row::getField)
                    .map(
                        value ->
                            value instanceof BigDecimal n
                                ? n.stripTrailingZeros().toPlainString()
                                : String.valueOf(value))
                    .collect(Collectors.joining(" ")))
        .sorted()
        .toList();
  }
}
