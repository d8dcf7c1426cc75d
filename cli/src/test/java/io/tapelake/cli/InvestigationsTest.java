package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static io.tapelake.cli.SharedStack.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.deploy.Home;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * One short day, on an order session and its drop copy, in three loads whose snapshots then expire.
 * The second busts many fills, and the third corrects one.
 */
@ExtendWith(SharedStack.class)
@Timeout(300)
class InvestigationsTest {
  private static final String DAY = "--date=2026-04-06";
  private static final int MANY = 51;
  private static final List<String> LINES = new ArrayList<>();

  @TempDir static Path files;
  private static Path fills;
  private static int sequence;
  private static Load first;
  private static Load second;

  private record Load(String time, long orders, List<String> fills) {}

  @BeforeAll
  static void loadAndForget() throws IOException {
    fills =
        Files.writeString(
            files.resolve("fills.sql"),
            "SELECT * FROM executions WHERE venue = 'XINV' ORDER BY 1;");
    report("15:00:00", "11=bait|37=1|17=a|150=0|39=0|54=1|38=5000|44=9.9|151=5000");
    report("15:00:01", "11=real|37=2|17=b|150=0|39=0|54=2|38=100|44=10|151=100");
    report("15:00:02", "11=real|37=2|17=c|150=F|39=2|54=2|38=100|44=10|151=0|31=10|32=100|880=7");
    // The session missed this one.
    line(
        "DROP",
        "15:00:03.000000001",
        "11=pull|41=bait|37=1|17=d|150=4|39=4|54=1|38=5000|44=9.9|151=0|58==1+1");
    report("19:59:58", "11=w1|37=3|17=e|150=F|39=2|54=1|38=200|151=0|31=10.1|32=200|880=8");
    report("19:59:58", "11=w2|37=4|17=f|150=F|39=2|54=2|38=200|151=0|31=10.1|32=200|880=8");
    report("19:59:59", "11=m|37=5|17=g|150=F|39=1|54=1|38=4000|151=1000|31=10.2|32=3000|880=9");
    forMany(i -> "11=x%d|37=1%d|17=x%d|150=F|39=2|54=1|38=1|31=1|32=1".formatted(i, i, i));
    first = load();
    forMany(i -> "11=x%d|37=1%d|17=y%d|19=x%d|150=H|39=2|54=1|38=1".formatted(i, i, i, i));
    second = load();
    report("21:00:00", "11=real|37=2|17=h|19=c|150=G|39=2|54=2|38=100|151=0|31=-0.5|32=100|880=7");
    load();

    try (Lake lake = Lake.open(Home.at(SharedStack.home()).settings().catalog())) {
      new Ledger(lake).copy();
      for (String name : List.of("orders", "executions")) {
        Table table = lake.catalog().loadTable(Lake.identifier(name));
        table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
      }

      assertThat(lake.table(EventTable.ORDERS).snapshot(second.orders)).isNull();
    }
  }

  @Test
  void pastFillsAreAsTheyWereInEveryColumn() {
    assertThat(first.fills).hasSize(1 + 4 + MANY);
    assertThat(run("query", fills, "--as-of", first.time).lines()).isEqualTo(first.fills);
    assertThat(run("query", fills, "--as-of", second.time).lines()).isEqualTo(second.fills);
  }

  @Test
  void theDocumentedSqlGivesWhatTheCommandDoes() throws IOException {
    List<String> blocks =
        Pattern.compile("(?s)```sql\n(.*?)```")
            .matcher(Files.readString(SharedData.checkout().resolve("docs/as-of.md")))
            .results()
            .map(block -> block.group(1))
            .toList();
    String id = Long.toString(first.orders);
    String time = first.time.replace('T', ' ').replace("Z", "");
    String ours = "SELECT * FROM %s WHERE venue = 'XINV' ORDER BY channel, sequence";
    Path file = Files.writeString(files.resolve("orders.sql"), ours.formatted("orders"));

    assertThat(sql(blocks.get(0).replace("2026-03-02 18:00:00", time))).containsExactly(id);
    assertThat(sql(blocks.get(1).replace("1234", id))).containsExactly("true");
    assertThat(run("sql", ours.formatted("(" + blocks.get(2).replace("1234", id) + ")")).lines())
        .hasSize(1 + 13 + MANY)
        .isEqualTo(run("query", file, "--as-of", id).lines());
  }

  @Test
  void anOrderIsOpenUntilTheNanosecondOfACancelThatOnlyItsCopyHas() {
    assertThat(
            query(
                "client_order_id open_quantity",
                "open_orders",
                "at=2026-04-06T15:00:03Z",
                "symbol=O'NEIL"))
        .containsExactly("bait 5000");
    assertThat(query("client_order_id open_quantity", "open_orders", DAY, "symbol=O'NEIL"))
        .containsExactly("m 1000");
  }

  @Test
  void eachEventIsListedOnce() {
    assertThat(query("event_type", "order_life", DAY, "id=pull")).containsExactly("NEW", "CANCEL");
    assertThat(query("event_type", "order_life", DAY, "id=pull", "symbol=NONE")).isEmpty();
    assertThat(query("event_type", "instrument_activity", DAY, "instrument=US0000000002"))
        .containsExactly("NEW", "NEW", "FILL", "CANCEL", "FILL", "FILL", "FILL", "CORRECTION");
    assertThat(
            query(
                "exec_id",
                "client_activity",
                DAY,
                "client==A1",
                "to=2026-04-06T15:00:03.000000001Z"))
        .containsExactly("a", "b", "c");
    assertThat(query("event_type price named_price", "busts", DAY, "symbol=O'NEIL"))
        .containsExactly("CORRECTION -0.5 10");
    assertThat(run("query", "cancels", DAY, "account==A1").lines())
        .hasSize(2)
        .last()
        .asString()
        .contains("15:00:03.000000001Z,O'NEIL,", ",'=1+1,'=A1,");
  }

  @Test
  void theRatioAndTheScreensCountEachEventOnce() {
    // Five orders and a cancel, of 14,500 in all, against four orders that traded 3,500.
    assertThat(
            query(
                "orders transactions by_number by_volume", "order_to_trade", DAY, "symbol=O'NEIL"))
        .containsExactly("6 4 0.5 3.14");
    assertThat(query("owner filled most_size_cancelled", "spoofing", DAY))
        .containsExactly("=A1 100 5000");
    assertThat(query("symbol trades quantity", "wash_trades", DAY)).containsExactly("O'NEIL 1 200");
    assertThat(query("window_seconds side move", "marking_the_close", DAY, "--as-of", second.time))
        .containsExactly("2 BUY 0.2", "60 BUY 0.2", "600 BUY 0.2");
  }

  @Test
  void aCursorGivesItsBatchUntilItIsAcknowledged() {
    String[] cursor = {"changes", "executions", "--cursor=investigations"};
    with(cursor, "--reset", "--from", second.time).lines();
    String end = "--to=" + Instant.now();

    List<String> batch = with(cursor, "--no-ack", end).lines();
    assertThat(batch.stream().filter(line -> line.contains(",XINV,")))
        .satisfiesExactly(
            old -> assertThat(old).startsWith("1,UPDATE_BEFORE,").contains(",O'NEIL,SELL,10,"),
            now -> assertThat(now).startsWith("1,UPDATE_AFTER,").contains(",-0.5,", ",'=A1,"));
    assertThat(with(cursor).lines()).isEqualTo(batch);
    assertThat(with(cursor, "--ack=1").status()).isEqualTo(1);
    assertThat(with(cursor, end).lines()).isEmpty();
  }

  @Test
  void alertsHaveAPastAndABadTimeIsWrongUsage() {
    assertThat(run("alerts", "--owner=O'NEIL", "--as-of=2020-01-01T00:00Z").lines()).hasSize(1);
    assertThat(run("alerts", "show", "x", "--as-of=no-such-tag").err())
        .contains("Cannot find the tag");
    assertThat(run("alerts", "--as-of=2020-01-01T00:00").status()).isEqualTo(2);
    assertThat(run("query", "open_orders", "at=2020-01-01T00:00").status()).isEqualTo(2);
  }

  private static Run with(String[] command, String... more) {
    return run(Stream.concat(Stream.of(command), Stream.of(more)).toArray());
  }

  /** Some columns of each row. */
  private static List<String> query(String columns, String... arguments) {
    Stream<Object> command = Stream.of("--home", SharedStack.home(), "--format=json", "query");
    List<String> rows = new ArrayList<>();
    for (String line : Run.of(Stream.concat(command, Stream.of(arguments)).toArray()).lines()) {
      JsonNode row = JsonUtil.parse(line, json -> json);
      rows.add(
          Stream.of(columns.split(" "))
              .map(column -> row.get(column).asText())
              .collect(Collectors.joining(" ")));
    }

    return rows;
  }

  private static void report(String time, String fields) {
    line("SESSION", time, fields);
    line("DROP", time, fields);
  }

  private static void line(String session, String time, String fields) {
    add(session, time, "55=O'NEIL|48=US0000000002|22=4|1==A1|" + fields);
  }

  private static void forMany(IntFunction<String> fields) {
    IntStream.range(0, MANY).forEach(i -> add("DROP", "16:00:00", "55=MANY|" + fields.apply(i)));
  }

  private static void add(String session, String time, String fields) {
    LINES.add(
        "8=FIX.4.4|9=0|35=8|49=INV%s|56=INVFIRM|34=%d|52=20260406-%s|60=20260406-%s|40=2|%s|10=000|"
            .formatted(session, ++sequence, time, time, fields));
  }

  private static Load load() throws IOException {
    run("ingest", Files.write(files.resolve(sequence + ".log"), LINES), "--venue=XINV").lines();
    LINES.clear();
    try (Lake lake = Lake.open(Home.at(SharedStack.home()).settings().catalog())) {
      return new Load(
          Instant.now().toString(),
          lake.table(EventTable.ORDERS).currentSnapshot().snapshotId(),
          run("sql", Files.readString(fills)).lines());
    }
  }
}
