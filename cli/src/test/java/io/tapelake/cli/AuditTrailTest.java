package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.access.Gate;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Settings;
import io.tapelake.events.EventTable;
import io.tapelake.queries.Trino;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Does everything first and then reads the table, since the stack commits it only every 2 s. */
@ExtendWith(SharedStack.class)
class AuditTrailTest {
  private static final String ANALYST = "audited-analyst";
  private static final List<JsonNode> ROWS = new ArrayList<>();

  private static Settings settings;
  private static Properties secrets;
  private static String password;
  private static String start;
  private static long snapshot;

  @BeforeAll
  static void act(@TempDir Path folder) throws Exception {
    start = Instant.now().toString();
    settings = Home.at(SharedStack.home()).settings();
    secrets = new Properties();
    try (Reader file = Files.newBufferedReader(SharedStack.home().resolve("secrets.properties"))) {
      secrets.load(file);
    }

    Path log =
        Files.writeString(
            folder.resolve("audited.log"),
            "8=FIX.4.4|9=0|35=D|49=AUDITED|56=B|34=1|52=20180507-15:00:01|11=C1|55=SEEN|54=1|38=9|40=1|10=000|\n");
    run("ingest", log).lines();
    asAnalyst(folder.resolve("home"));
    asOtherEngines();
    run("withdraw", log, "--reason", "Loaded for a test").lines();
    run("sql", "CREATE TABLE audited AS SELECT 'password=hunter2' AS text").lines();
    run("sql", "DROP TABLE audited").lines();
    assertThat(run("sql", "DELETE FROM audit").status()).isEqualTo(1);
    run("sql", "SELECT 1").lines();
    String last = UUID.randomUUID().toString();
    run("sql", "SELECT '" + last + "'").lines();

    for (int tries = 0; tries < 120 && with("sql", last).isEmpty(); tries++) {
      Thread.sleep(1000);
      ROWS.clear();
      for (String line : audit("--limit=0")) {
        ROWS.add(new ObjectMapper().readTree(line));
      }
    }
  }

  @Test
  void aQueryHasItsPersonParametersSnapshotFilterAndMasks() {
    JsonNode row = one("sql", "secret = ?");

    assertThat(summary(row)).isEqualTo(ANALYST + " READ orders ALLOWED");
    assertThat(row.path("principal").asText()).isEqualTo("tapelake-console");
    assertThat(row.path("sql").asText()).endsWith("USING 'SEEN'");
    assertThat(row.path("snapshots").toString()).isEqualTo("[\"orders=" + snapshot + "\"]");
    assertThat(row.path("filters").toString()).contains("orders: ", "AUDITED");
    assertThat(row.path("masks").toString()).contains("\"orders.client_id\"");
  }

  @Test
  void trinosRefusalsNameWhoTried() {
    assertThat(summary(one("sql", "SELECT sql FROM audit")))
        .isEqualTo(ANALYST + " READ audit REFUSED");
    assertThat(summary(one("sql", "DELETE FROM audit"))).endsWith(" CHANGE audit REFUSED");
    assertThat(summary(one("action", "IMPERSONATE")))
        .isEqualTo(ANALYST + " IMPERSONATE tapelake-console REFUSED");
    assertThat(with("action", "SIGN_IN"))
        .map(AuditTrailTest::summary)
        .contains(ANALYST + " SIGN_IN trino REFUSED");
  }

  @Test
  void soDoTheCatalogs() {
    assertThat(with("source", "catalog"))
        .map(row -> summary(row) + ": " + row.path("reason").asText())
        .contains(
            "reader CHANGE orders REFUSED: The client reader may not change surveillance.orders",
            "trino CHANGE audit REFUSED: The client trino may not change surveillance.audit",
            "reader SIGN_IN catalog REFUSED: The token expired at 2020-09-13T12:26:40Z");
  }

  @Test
  void changesAreRecorded() {
    assertThat(summary(one("sql", "CREATE TABLE audited"))).endsWith(" CHANGE audited ALLOWED");
    assertThat(summary(one("sql", "DROP TABLE audited"))).endsWith(" CHANGE audited ALLOWED");
    assertThat(with("reason", "Loaded for a test"))
        .filteredOn(row -> row.path("object").asText().equals("orders"))
        .singleElement()
        .satisfies(
            row -> {
              assertThat(row.path("before").asText()).startsWith("snapshot " + snapshot + " with");
              assertThat(row.path("after").asText()).doesNotContain("" + snapshot);
            });
  }

  @Test
  void noSecretAndNoProbeIsRecorded() {
    assertThat(ROWS.toString())
        .doesNotContain("hunter2", password, "\"SELECT 1\"")
        .doesNotContain(secrets.values().toArray(String[]::new));
  }

  @Test
  void theListTakesFilters() {
    assertThat(audit("--person=" + ANALYST, "--object=orders", "--action=read", "--source=trino"))
        .singleElement()
        .asString()
        .contains("USING 'SEEN'");
    assertThat(audit("--to=" + start)).isEmpty();
    assertThat(Run.of("audit", "--home", SharedStack.home(), "--outcome=refused").out())
        .contains("The client reader may not change")
        .doesNotContain("ALLOWED");
  }

  private static void asAnalyst(Path home) throws IOException {
    password = People.add(ANALYST, "{desks: [AUDITED]}", home);
    try (Lake lake = Lake.open(settings.catalog())) {
      snapshot = lake.table(EventTable.ORDERS).currentSnapshot().snapshotId();
    }

    Gate gate = settings.gate();
    Properties session = gate.trinoProperties(gate.person(ANALYST).orElseThrow());
    ResultPrinter rows = Format.CSV.printer(new StringWriter());
    try (Trino trino = Trino.connect(settings.trinoUrl(), session)) {
      trino.query(
          "SELECT client_id FROM (SELECT client_id, symbol AS secret FROM orders) WHERE secret = ?",
          List.of("SEEN"),
          rows);
      assertThatThrownBy(() -> trino.run("SELECT sql FROM audit", rows))
          .hasMessageContaining("Access Denied");
    }

    session.putAll(
        Map.of("user", ANALYST, "password", password, "sessionUser", "tapelake-console"));
    try (Trino trino = Trino.connect(settings.trinoUrl(), session)) {
      assertThatThrownBy(() -> trino.run("SELECT 2", rows)).hasMessageContaining("impersonate");
    }

    assertThat(gate.signIn(ANALYST, "hunter2")).isEmpty();
  }

  private static void asOtherEngines() throws Exception {
    String uri = settings.catalog().properties().get("uri");
    for (Map.Entry<String, String> attempt :
        Map.of("reader", "orders", "trino", "audit").entrySet()) {
      String client = attempt.getKey();
      String secret = secrets.getProperty("catalog." + client + "-secret");
      try (Lake lake =
          Lake.open(CatalogSettings.ofEmbeddedServer(URI.create(uri), client, secret))) {
        assertThatThrownBy(
                lake.catalog().loadTable(Lake.identifier(attempt.getValue())).newAppend()::commit)
            .hasMessageContaining("may not change");
      }
    }

    Map<String, String> late = Map.of("uri", uri, "header.Authorization", "Bearer " + oldToken());
    assertThatThrownBy(new CatalogSettings(late)::connect).hasMessageContaining("expired");
  }

  /** As the catalog would have issued it in 2020. */
  private static String oldToken() throws Exception {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String content =
        "e30." + base64.encodeToString("{\"sub\":\"reader\",\"exp\":1600000000}".getBytes(UTF_8));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(
        new SecretKeySpec(
            secrets.getProperty("catalog.reader-secret").getBytes(UTF_8), "HmacSHA256"));
    return content + "." + base64.encodeToString(mac.doFinal(content.getBytes(UTF_8)));
  }

  private static List<String> audit(String... filters) {
    List<Object> args =
        new ArrayList<>(
            List.of("audit", "--home", SharedStack.home(), "--format=json", "--from=" + start));
    args.addAll(List.of(filters));
    return Run.of(args.toArray()).lines();
  }

  private static List<JsonNode> with(String column, String text) {
    return ROWS.stream().filter(row -> row.path(column).asText().contains(text)).toList();
  }

  private static JsonNode one(String column, String text) {
    assertThat(with(column, text)).hasSize(1);
    return with(column, text).get(0);
  }

  private static String summary(JsonNode row) {
    return String.join(
        " ",
        List.of("person", "action", "object", "outcome").stream()
            .map(column -> row.path(column).asText())
            .toList());
  }
}
