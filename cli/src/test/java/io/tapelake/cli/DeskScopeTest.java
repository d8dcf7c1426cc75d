package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static io.tapelake.cli.SharedStack.sql;
import static io.tapelake.cli.TwoDeskDay.CASH;
import static io.tapelake.cli.TwoDeskDay.CLIENT;
import static io.tapelake.cli.TwoDeskDay.DAY;
import static io.tapelake.cli.TwoDeskDay.OTHER;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.alerting.MeasureJson;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Login;
import io.tapelake.deploy.Settings;
import io.tapelake.detection.Measure;
import io.tapelake.events.kafka.Topics;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.asof.Pins;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.iceberg.Table;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a desk's people get by the routes that do not go straight to Trino. The analyst has clients
 * masked, and the head of the same desk has not. Each check that something is absent stands beside
 * one that the owner gets it.
 */
@ExtendWith(SharedStack.class)
@Timeout(300)
class DeskScopeTest {
  private static final String ANALYST = "scope-analyst";
  private static final String HEAD = "scope-head";
  private static final String DATE = "--date=" + DAY;

  @TempDir static Path files;
  private static Settings settings;
  private static Path analyst;
  private static Path head;
  private static String start;
  private static String beforeAmendments;
  private static long ordersBefore;
  private static List<String> alerts;

  @BeforeAll
  static void load() throws IOException {
    settings = Home.at(SharedStack.home()).settings();
    analyst = files.resolve(ANALYST);
    head = files.resolve(HEAD);
    People.add(ANALYST, "{desks: [" + CASH + "], permissions: [cases, evidence, export]}", analyst);
    People.add(HEAD, "{desks: [" + CASH + "], clients: clear, permissions: [evidence]}", head);
    TwoDeskDay day = new TwoDeskDay();
    start = Instant.now().toString();
    run("ingest", day.write(files)).lines();
    try (Lake lake = Lake.open(settings.catalog())) {
      Pins pins = Pins.current(lake);
      beforeAmendments = pins.toString();
      ordersBefore = pins.snapshotIds().get("orders");
      run("ingest", day.amended().write(files)).lines();
      // The busted and corrected fills must then be worked out again.
      new Ledger(lake).copy();
      Table fills = lake.catalog().loadTable(Lake.identifier("executions"));
      fills.expireSnapshots().expireSnapshotId(pins.snapshotIds().get("executions")).commit();
    }

    run("surveil", DATE).lines();
    alerts =
        sql(
            "SELECT alert_id FROM current_alerts WHERE rule = 'wash_trade' AND trading_date = DATE '%s' ORDER BY symbol"
                .formatted(DAY));
    assertThat(alerts).hasSize(3);
  }

  @Test
  void changes() {
    assertKeptApart("changes", "orders", "--from", start);
    String fills = assertKeptApart("changes", "executions", "--from", beforeAmendments);

    assertThat(fills.lines().skip(1).map(line -> line.substring(0, line.indexOf(','))))
        .containsExactlyInAnyOrder("DELETE", "UPDATE_BEFORE", "UPDATE_AFTER");
    assertRefused(as(analyst, "changes", "audit"), "Access Denied");
    assertRefused(as(analyst, "changes", "orders", "--cursor=mine"), "Cannot use cursors");
  }

  @Test
  void whoeverSeesClientsGetsTheOwnersLinesOfTheirDesk() {
    for (List<String> command :
        List.of(
            List.of("changes", "orders", "--from", start),
            List.of("changes", "executions", "--from", beforeAmendments),
            List.of("tca", DATE))) {
      List<String> all = run(command.toArray()).lines();
      assertThat(as(head, command.toArray()).lines())
          .hasSizeGreaterThan(3)
          .containsExactlyInAnyOrderElementsOf(
              all.stream().filter(line -> !line.contains(OTHER)).toList());
    }
  }

  @Test
  void thePast() throws IOException {
    Path query =
        Files.writeString(
            files.resolve("fills.sql"),
            "SELECT * FROM executions WHERE symbol = 'SCPC' AND trading_date = DATE '" + DAY + "'");
    String fills = assertKeptApart("query", query, "--as-of", beforeAmendments);

    assertThat(fills.lines().skip(1)).hasSize(2).allMatch(line -> line.contains(",BUY,10,100,"));
    assertThat(run("query", query, "--as-of", beforeAmendments, "--sql").out())
        .contains(OTHER, CLIENT);
    assertThat(as(analyst, "query", query, "--as-of", beforeAmendments, "--sql").out())
        .contains("rebuilt_fills")
        .doesNotContain(OTHER, CLIENT);
    assertThat(
            console(analyst)
                .call("queries", "order_to_trade")
                .with("date", DAY)
                .with("as_of", beforeAmendments)
                .get()
                .toString())
        .contains("SCPC")
        .doesNotContain(OTHER, CLIENT);
    assertKeptApart("sql", "SELECT * FROM orders FOR VERSION AS OF " + ordersBefore);
    assertKeptApart("alerts", "show", alerts.get(0), "--as-of", Instant.now());
  }

  @Test
  void theTextOfAFirmsOwnViewIsNotHandedOut() throws IOException {
    run(
            "sql",
            "CREATE VIEW scope_watch AS SELECT side FROM orders WHERE client_id = '" + CLIENT + "'")
        .lines();
    Path query = Files.writeString(files.resolve("watch.sql"), "SELECT * FROM scope_watch");
    Run owner = run("query", query, "--as-of", beforeAmendments, "--sql");
    Run limited = as(analyst, "query", query, "--as-of", beforeAmendments, "--sql");
    run("sql", "DROP VIEW scope_watch").lines();

    assertThat(owner.out()).contains(CLIENT);
    assertRefused(limited, "Cannot pin the view scope_watch");
  }

  @Test
  void theExplorersPastFills() {
    JsonNode fills =
        console(analyst)
            .call("fills")
            .with("symbol", "SCPC")
            .with("from", DAY + "T15:00:00Z")
            .with("to", DAY + "T15:00:01Z")
            .with("as_of", beforeAmendments)
            .get();

    assertThat(fills.findValuesAsText("price")).containsExactly("10", "10");
    assertThat(fills.toString()).doesNotContain(OTHER, CLIENT);
  }

  @Test
  void costs() {
    assertKeptApart("tca", DATE, "--as-of", beforeAmendments);
    Run byVenue = as(analyst, "tca", DATE, "--by=venue");

    assertThat(byVenue.lines()).last().asString().startsWith("XSCP,USD,,7,500,5100,5,");
    assertThat(byVenue.err()).contains("Partial: only the rows of desk " + CASH, "Masked");
  }

  @Test
  void exports() throws IOException {
    for (String format : List.of("rts24", "cat")) {
      Path whole = files.resolve(format + "-whole");
      Path part = files.resolve(format + "-part");
      run("export", format, DATE, "--out", whole).lines();
      Run export = as(analyst, "export", format, DATE, "--out", part);

      assertThat(export.err()).contains("-restricted.", "Partial", "Masked");
      assertThat(contents(whole)).contains(OTHER, CLIENT).doesNotContain("restrictions");
      assertThat(contents(part) + export).contains("SCPA", "Partial").doesNotContain(OTHER, CLIENT);
    }

    Path refused = files.resolve("refused");
    assertRefused(as(head, "export", "cat", DATE, "--out", refused), "permission EXPORT");
    assertThat(refused).doesNotExist();
    assertAudited(
        ANALYST, "console READ ALLOWED GET /v1/exports/{format}", "trino READ ALLOWED orders");
    assertAudited(HEAD, "console READ REFUSED GET /v1/exports/{format}");
  }

  @Test
  void aCaseThatComesToSpanDesks() {
    String id = run("case", "open", alerts.get(1)).lines().get(1).split(",", -1)[0];
    run("case", "comment", id, "About " + CLIENT).lines();
    Object[] assign = {"case", "assign", id, ANALYST, "--request-id=scope-assign"};
    assertThat(as(analyst, assign).lines()).isEqualTo(as(analyst, assign).lines());
    assertRefused(as(analyst, "case", "comment", id, "x", "--by=another"), "Cannot act as another");
    assertRefused(as(head, "case", "comment", id, "x"), "permission CASES");
    assertRefused(as(analyst, "case", "add", id, alerts.get(2)), "Cannot find alert");
    run("case", "add", id, alerts.get(2)).lines();

    assertThat(run("case", "show", id).out()).contains(CLIENT, alerts.get(2));
    Run shown = as(analyst, "case", "show", id);
    Run closed = as(analyst, "case", "close", id, "--reason=Done");
    assertThat(shown.lines())
        .hasSize(4)
        .last()
        .asString()
        .contains(",ASSIGN,", "," + ANALYST + ",OPEN");
    assertRefused(closed, "those who see all desks");
    assertThat("" + shown + closed + as(analyst, "case", "list"))
        .doesNotContain(CLIENT, OTHER, alerts.get(2));
    assertAudited(
        ANALYST,
        "console CHANGE ALLOWED POST /v1/cases/{id}/steps",
        "console CHANGE REFUSED POST /v1/cases/{id}/steps");
  }

  @Test
  void anAlertIsClosedInOneRequestAndPackedWithWhatEachSees() throws IOException {
    ConsoleClient.Call close =
        console(analyst)
            .call("alerts", alerts.get(0), "case")
            .with("action", "CLOSE")
            .with("note", "A transfer for " + CLIENT)
            .with("request_id", "scope-close");
    JsonNode closed = close.post();
    assertThat(closed.findValuesAsText("action")).containsExactly("OPEN", "CLOSE");
    assertThat(close.post()).isEqualTo(closed);

    String id = closed.path("case_id").asText();
    Path whole = files.resolve("whole.zip");
    Path masked = files.resolve("masked.zip");
    run("evidence", "create", id, "--out", whole).lines();
    Run made = as(analyst, "evidence", "create", id, "--out", masked);
    assertThat(made.lines()).hasSize(2);
    assertThat(unzipped(whole)).contains(OTHER, CLIENT, "\"raw\":");
    assertThat(unzipped(masked) + made)
        .contains(CASH + "Trader", "<li>Partial", "<li>Masked")
        .doesNotContain(OTHER, CLIENT, "\"raw\":", "receipts.jsonl");

    assertThat(as(analyst, "evidence", "verify", masked).lines())
        .isEqualTo(run("evidence", "verify", masked).lines());
    assertRefused(as(head, "evidence", "verify", whole), "sees more than you");
    assertRefused(
        as(analyst, "evidence", "create", alerts.get(2), "--out", files.resolve("no.zip")),
        "Cannot find alert");
  }

  @Test
  void measures() throws Exception {
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            new HashMap<>(settings.kafka().client()),
            new StringSerializer(),
            new StringSerializer())) {
      for (String desk : List.of(OTHER, CASH)) {
        Measure measure =
            new Measure(
                CLIENT + desk,
                "SCPM",
                "USD",
                desk,
                LocalDate.parse(DAY),
                1,
                0,
                0,
                0,
                ZERO,
                ZERO,
                0,
                0,
                null,
                ONE);
        String json = MeasureJson.value(measure);
        producer.send(new ProducerRecord<>(Topics.measures(settings.kafka()), desk, json)).get();
      }
    }

    assertThat(firstMeasures(analyst)).doesNotContain(OTHER, CLIENT);
    assertThat(firstMeasures(head)).contains(CLIENT).doesNotContain(OTHER);
    assertThat(console(analyst).call("measures").get().toString())
        .contains(CASH)
        .doesNotContain(OTHER, CLIENT);
    Path chief = files.resolve("chief");
    People.add("scope-chief", "{desks: all, clients: clear}", chief);
    assertThat(firstMeasures(chief)).contains(CLIENT + OTHER);
  }

  /** Returns what the analyst got. */
  private static String assertKeptApart(Object... args) {
    Run owner = run(args);
    Run limited = as(analyst, args);
    assertThat(owner.out()).as(owner.err()).contains(CLIENT);
    assertThat(limited.toString()).contains(CASH).doesNotContain(OTHER, CLIENT);
    assertThat(limited.status()).as(limited.err()).isZero();
    return limited.out();
  }

  private static void assertRefused(Run run, String why) {
    assertThat(run.err()).contains(why);
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).isEqualTo(1);
  }

  /** Rows reach the table some seconds after their events. */
  private static void assertAudited(String person, String... events) {
    String query =
        "SELECT DISTINCT concat_ws(' ', source, action, outcome, object) FROM audit WHERE person = '%s'"
            .formatted(person);
    for (int tries = 0; tries < 60 && !sql(query).containsAll(List.of(events)); tries++) {
      LockSupport.parkNanos(500_000_000);
    }

    assertThat(sql(query)).contains(events);
  }

  private static String firstMeasures(Path home) throws IOException {
    try (InputStream events = console(home).call("stream", "measures").download()) {
      return new BufferedReader(new InputStreamReader(events, UTF_8))
          .lines()
          .filter(line -> line.contains("SCPM"))
          .findFirst()
          .orElseThrow();
    }
  }

  private static String contents(Path folder) throws IOException {
    StringBuilder text = new StringBuilder();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path file : entries) {
        text.append(Files.readString(file, ISO_8859_1));
      }
    }

    return text.toString();
  }

  private static String unzipped(Path file) throws IOException {
    StringBuilder text = new StringBuilder();
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
        text.append(entry.getName()).append(new String(zip.readAllBytes(), ISO_8859_1));
      }
    }

    return text.toString();
  }

  private static ConsoleClient console(Path home) {
    return Login.of(Home.at(home).settings()).orElseThrow();
  }

  private static Run as(Path home, Object... args) {
    return Run.of(
        Stream.concat(Stream.of("--home", home, "--format=csv"), Stream.of(args)).toArray());
  }
}
