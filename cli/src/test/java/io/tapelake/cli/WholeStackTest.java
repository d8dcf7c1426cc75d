package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static io.tapelake.cli.SharedStack.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Settings;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The commands against real Kafka, Flink, catalog and Trino processes, which the tests share. */
@ExtendWith(SharedStack.class)
@Timeout(300)
class WholeStackTest {
  private final Path home = SharedStack.home();

  @TempDir Path files;

  @Test
  void theDemoEndsInAnAlertOfEachRuleAndCanBeRunAgain() {
    List<String> first = run("demo").lines();
    List<String> rows = sql("SELECT count(*) FROM alerts");

    assertThat(first).hasSize(11).startsWith("rule,alerts,alert_id,score,owner,symbol,summary");
    assertThat(run("demo").lines()).isEqualTo(first);

    String[] best = first.get(1).split(",", -1);
    String id = best[2];
    assertThat(run("alerts", "--rule", best[0], "--date=2026-03-02").lines())
        .hasSize(1 + Integer.parseInt(best[1]))
        .anyMatch(line -> line.contains(id));
    assertThat(Run.of("alerts", "show", id, "--home", home).out()).contains(best[4], best[5]);
    assertThat(run("tail", "alerts", "--from-start", "--limit", rows.get(0)).out()).contains(id);
    assertThat(run("surveil", "--date=2026-03-02", "--set", best[0] + ".enabled=false").lines())
        .anyMatch(line -> line.startsWith("LOST," + id));
    assertThat(sql("SELECT count(*) FROM alerts")).isEqualTo(rows);
  }

  @Test
  void aRealItchFileArrivesOnceWithEveryNanosecond() throws IOException {
    Path file = SharedData.file("itch/aapl-20200130.itch");

    assertThat(run("ingest", file, "--date", "2020-01-30").lines().get(1))
        .endsWith(",10000,10000,0,0,0,0,0,0,10000");
    assertThat(run("ingest", file).lines().get(1)).endsWith(",10000,0,0,0,10000,0,0,0,0");

    Run renamed = run("ingest", Files.copy(file, files.resolve("20200131.BX_ITCH_50")));
    assertThat(renamed.status()).isEqualTo(1);
    assertThat(renamed.err()).contains("a file that starts with the same bytes was loaded");

    String rows = " FROM market_data WHERE symbol = 'AAPL' AND venue = 'XNAS' ";
    assertThat(sql("SELECT message_type, count(*)" + rows + "GROUP BY 1"))
        .containsExactlyInAnyOrder(
            "A,4758", "D,4083", "E,849", "P,240", "L,52", "U,7", "X,6", "F,2", "R,1", "H,1", "Y,1");
    assertThat(sql("SELECT ts_ns" + rows + "ORDER BY sequence"))
        .isEqualTo(itchTimes(file, Instant.parse("2020-01-30T05:00:00Z")));
    assertTrinoShowsWhatDecodePrints(file, rows + "ORDER BY sequence");
  }

  @Test
  void aBrokersLogGivesItsFillsAndChains() {
    Path file = SharedData.file("fix/broker-acceptance.log");
    run("ingest", file, "--venue", "BRKR").lines();

    String rows = " FROM orders WHERE venue = 'BRKR' ";
    assertThat(sql("SELECT count(*), sum(last_quantity)" + rows + "AND event_type = 'FILL'"))
        .containsExactly("27,6663");
    assertThat(sql("SELECT count(*)" + rows + "AND event_type = 'BUST'")).containsExactly("1");
    assertThat(
            sql(
                "SELECT DISTINCT later.order_id = earlier.order_id"
                    + " FROM orders later JOIN orders earlier"
                    + " ON later.previous_client_order_id = earlier.client_order_id"
                    + " WHERE later.venue = 'BRKR' AND earlier.venue = 'BRKR'"))
        .containsExactly("true");
  }

  @Test
  void timeTravelShowsTheTableBeforeALaterLoad() throws Exception {
    run("ingest", log("PAST", "20260105", 1, "35=D|11=first")).lines();
    Instant between = Instant.now();
    run("ingest", log("PAST", "20260105", 2, "35=D|11=second")).lines();

    String asOf = "FOR TIMESTAMP AS OF from_iso8601_timestamp('" + between + "')";
    assertThat(clientOrderIds("SELECT * FROM orders " + asOf + " WHERE sender = 'PAST'"))
        .containsExactly("first");
    assertThat(clientOrderIds("SELECT * FROM orders WHERE sender = 'PAST'"))
        .containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void anOrderKeepsItsIdAcrossDaysAndFiles() throws IOException {
    run("ingest", log("WEEK", "20260105", 1, "35=D|11=mon|59=1")).lines();
    run(
            "ingest",
            log("WEEK", "20260106", 1, "35=G|11=tue|41=mon|59=1"),
            log("WEEK", "20260107", 1, "35=8|11=tue|37=V1|17=E1|150=F|39=2|32=1|31=10|151=0"))
        .lines();

    assertThat(
            sql(
                "SELECT count(*), count(DISTINCT order_id) FROM orders"
                    + " WHERE 'WEEK' IN (sender, target)"))
        .containsExactly("3,1");
  }

  @Test
  void anUnreadableMessageIsKeptAndAccountedFor() throws IOException {
    Path file = log("TORN", "20260105", 1, "35=D|11=whole");
    Files.writeString(file, Files.readString(file) + "8=FIX.4.4|9=99|35=D|49=TO");

    Run load = run("ingest", file);

    String ofFile = " WHERE input LIKE '%" + file.getFileName() + "'";
    assertThat(load.lines().get(1)).matches(".*,2,1,\\d,1,0,0,0,0,1");
    assertThat(sql("SELECT raw FROM dead_letters" + ofFile))
        .containsExactly("8=FIX.4.4|9=99|35=D|49=TO");
    assertThat(sql("SELECT sum(messages), sum(stored), sum(dead_letters) FROM receipts" + ofFile))
        .containsExactly("2,1,1");
  }

  @Test
  void rowsAndTheMemoryOfFilesSurviveAKill() throws IOException {
    Path before = log("KILL", "20260105", 1, "35=D|11=before");
    run("ingest", before).lines();

    List<ProcessHandle> servers = ProcessHandle.current().children().toList();
    assertThat(servers).hasSize(5);
    servers.forEach(ProcessHandle::destroyForcibly);
    servers.forEach(server -> server.onExit().join());
    assertThat(run("status").status()).isEqualTo(1);
    run("up").lines();
    run("ingest", before, log("KILL", "20260105", 2, "35=D|11=after")).lines();

    assertThat(sql("SELECT client_order_id FROM orders WHERE sender = 'KILL'"))
        .containsExactlyInAnyOrder("before", "after");
  }

  @Test
  void listenLoadsADroppedFileWithItsMappedTagAndALateOwner() throws Exception {
    Files.writeString(
        home.resolve("tapelake.properties"),
        "feed.drop.type=folder\nfeed.drop.poll-seconds=1\nfeed.drop.pattern=*.log\nfeed.drop.path="
            + files
            + "\ncolumn.orders.strategy=7001 string\n",
        StandardOpenOption.APPEND);
    run("schema", "apply").lines();
    log("DROP", "20260105", 1, "35=D|11=dropped|1=A1|7001=vwap");

    FutureTask<Run> listen = new FutureTask<>(() -> run("listen"));
    Thread thread = new Thread(listen);
    thread.start();
    List<String> stored = List.of();
    while (stored.isEmpty() && !listen.isDone()) {
      stored = sql("SELECT strategy FROM orders WHERE sender = 'DROP'");
    }

    thread.interrupt();
    listen.get().lines();
    Path accounts =
        Files.writeString(files.resolve("accounts.csv"), "Account;Owner\r\nA1;Fund\r\n");
    run("reference", "load", "accounts", accounts).lines();

    assertThat(stored).containsExactly("vwap");
    assertThat(sql("SELECT owner FROM orders_with_reference WHERE sender = 'DROP'"))
        .containsExactly("Fund");
  }

  @Test
  void sqlPrintsTrinosTypesAndErrors() {
    Run types =
        Run.of(
            "sql",
            "--home",
            home,
            "--format=json",
            "SELECT TIMESTAMP '2020-03-08 02:30:00.123456789' a,"
                + " TIMESTAMP '2020-01-30 09:30:00 America/New_York' b, TIME '01:02:03.456789' c,"
                + " ARRAY[DATE '2020-01-30', NULL] d, CAST(ROW(1, x'01') AS ROW(n int, v varbinary)) e;");
    Run wrong = run("sql", "SELECT nothing FROM orders");

    assertThat(types.lines())
        .containsExactly(
            "{\"a\":\"2020-03-08T02:30:00.123456789\",\"b\":\"2020-01-30T09:30:00-05:00\","
                + "\"c\":\"01:02:03.456789\",\"d\":[\"2020-01-30\",null],"
                + "\"e\":{\"n\":1,\"v\":\"\\\\x01\"}}");
    assertThat(wrong.status()).isEqualTo(1);
    assertThat(wrong.out()).isEmpty();
    assertThat(wrong.err()).hasLineCount(1).contains("line 1:8", "'nothing'");
  }

  private void assertTrinoShowsWhatDecodePrints(Path file, String rows) throws IOException {
    String columns = run("decode", file).lines().get(0);
    List<String> decoded = Run.of("decode", file, "--format=json").lines();
    List<String> stored =
        Run.of("sql", "SELECT " + columns + rows, "--format=json", "--home", home).lines();

    assertThat(stored).hasSameSizeAs(decoded);
    ObjectMapper json = new ObjectMapper();
    for (int i = 0; i < stored.size(); i++) {
      assertThat(json.readTree(stored.get(i))).isEqualTo(json.readTree(decoded.get(i)));
    }
  }

  /** Read without the decoder: six bytes at offset 5 of each message. */
  private static List<String> itchTimes(Path file, Instant midnight) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
    List<String> times = new ArrayList<>();
    for (int at = 0; at < bytes.limit(); at += 2 + bytes.getShort(at)) {
      long sinceMidnight = bytes.getLong(at + 5) & 0xFFFF_FFFF_FFFFL;
      times.add(Long.toString(ChronoUnit.NANOS.between(Instant.EPOCH, midnight) + sinceMidnight));
    }

    return times;
  }

  private List<String> clientOrderIds(String query) throws SQLException {
    Settings settings = Home.at(home).settings();
    List<String> ids = new ArrayList<>();
    try (Connection connection =
            DriverManager.getConnection(settings.trinoUrl(), settings.trinoProperties());
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        ids.add(rows.getString("client_order_id"));
      }
    }

    return ids;
  }

  private Path log(String firm, String day, int sequence, String fields) throws IOException {
    String time = day + "-15:00:0" + sequence;
    String parties = fields.startsWith("35=8") ? "49=BROKER|56=" + firm : "56=BROKER|49=" + firm;
    return Files.writeString(
        files.resolve(firm + day + sequence + ".log"),
        "8=FIX.4.4|9=0|%s|%s|34=%d|52=%s|60=%s|55=XYZ|54=1|38=1|40=1|10=000|\n"
            .formatted(fields, parties, sequence, time, time));
  }
}
