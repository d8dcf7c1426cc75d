package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static io.tapelake.cli.SharedStack.sql;
import static io.tapelake.cli.TwoDesks.CLIENT;
import static io.tapelake.cli.TwoDesks.DAY;
import static io.tapelake.cli.TwoDesks.OTHER;
import static io.tapelake.cli.TwoDesks.OTHER_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.access.Gate;
import io.tapelake.access.Mask;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Rows;
import io.tapelake.queries.Trino;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A masked analyst of one desk, in a home of their own, tries every way through Trino. */
@ExtendWith(SharedStack.class)
class AccessTest {
  private static final String ANALYST = "desks-analyst";
  private static final String TODAY = " WHERE trading_date = DATE '" + DAY + "'";

  @TempDir static Path folder;
  private static Path home;
  private static String password;
  private static Gate gate;

  @BeforeAll
  static void load() throws IOException {
    home = folder.resolve("analyst");
    password = People.add(ANALYST, "{desks: [\"" + TwoDesks.OURS + "\"]}", home);
    People.edit("roles", "desks-all", "{desks: all}");
    People.edit("users", "desks-masked", "[desks-all]");
    People.edit("tables", "desks_copy", "{like: orders}");
    run("policy", "apply").lines();
    TwoDesks.load(folder);
    gate = Home.at(SharedStack.home()).settings().gate();
  }

  @Test
  void noTableOrViewShowsAnotherDeskOrAClient() {
    List<String> planted = new ArrayList<>();
    List<String> seen = new ArrayList<>();
    String tables =
        "SELECT table_name, bool_or(column_name = 'trading_date') FROM information_schema.columns"
            + " WHERE table_schema = 'surveillance' GROUP BY 1";
    for (String row : sql(tables)) {
      String table = row.substring(0, row.indexOf(','));
      String query = "SELECT * FROM " + table + (row.endsWith("true") ? TODAY : "");
      String analysts = analyst(query);
      assertThat(analysts).as(table).doesNotContain(CLIENT, OTHER);
      if (analysts.startsWith("Cannot")) {
        assertThat(analysts).as(table).contains("Access Denied");
      } else if (!analysts.isEmpty()) {
        seen.add(table);
      } else {
        assertThat(as("desks-masked", query)).as(table).doesNotContain(CLIENT, "Cannot run");
      }

      if (table.matches("orders|alerts|dead_letters|receipts|accounts|cases|executions")
          && as(gate.owner().name(), query).contains(CLIENT)) {
        planted.add(table);
      }
    }

    assertThat(planted).hasSize(7);
    assertThat(seen)
        .contains("orders", "distinct_orders", "orders_with_reference", "executions", "accounts")
        .contains("alerts", "current_alerts", "cases", "case_history", "receipts", "commits");
  }

  @Test
  void commandsWorkOnPseudonyms() {
    String owner = sql("SELECT tapelake.system.pseudonym('Zq9Owner1')").get(0);
    List<String> alerts = command("alerts", "--date", DAY).lines();
    Run page = Run.of("--home", home, "alerts", "show", alerts.get(1).split(",", -1)[0]);

    assertThat(owner).matches("anon-[0-9a-f]{16}");
    assertThat(alerts).hasSize(2).last().asString().contains(",wash_trade," + owner, owner + " ");
    assertThat(page.lines()).anyMatch(line -> line.matches(".* FILL +anon-\\w+ +anon-\\w+ .*"));
    assertThat(page.out()).doesNotContain(CLIENT, "withheld");
    assertThat(
            command("sql", "SELECT DISTINCT owner, extra FROM orders_with_reference" + TODAY)
                .lines())
        .hasSize(2)
        .last()
        .asString()
        .contains(owner, "1.5");
    assertThat(command("query", "wash_trades", "--date", DAY).lines())
        .hasSize(2)
        .last()
        .asString()
        .startsWith(owner + ",DESKS,");
    assertThat(command("user", "list").err()).contains("this is a person's home");
    assertThat(command("reconcile").err()).contains("this is a person's home");
    assertThat(command("up").err()).contains("this is a person's home");
  }

  @Test
  void anExplanationNamesNobodyWhateverItsRule() {
    String query =
        """
        SELECT regexp_replace(%s, 'anon-\\w+', 'P') FROM (VALUES
          ('prearranged_trade', 'B', 'A and B entered opposite orders at 1 within 2 s.'),
          ('spoofing', '1', 'A bust or correction has undone this alert, which said: 1 showed 100.'),
          ('spoofing', 'A', 'Somebody showed 100.'),
          ('a_later_rule', 'A', 'A traded with B.')) AS alerts (rule, owner, summary)
        """;

    assertThat(as(gate.owner().name(), query.formatted(Mask.ALERT_SUMMARY.sql("summary"))))
        .isEqualTo(
            "[P and a counterparty entered opposite orders at 1 within 2 s.]"
                + "[A bust or correction has undone this alert, which said: P showed 100.]"
                + "[The explanation is withheld, as it may name a client.]".repeat(2));
  }

  @Test
  void idsAndChannelsAreMaskedWhereTheyHoldASendersWords() {
    String query =
        """
        SELECT regexp_replace(concat_ws(' ', %s, %s, %s), 'anon-\\w+', 'P') FROM (VALUES
          ('7/XNAS.ouch/Token', '20240917/XNAS/7/XNAS.ouch/Token/BUY/ab', 'http/fund'),
          ('N/A', '20240917/XNAS/E1/BUY/ab', 'XNAS.itch')) AS fills (a, b, c)
        """
            .formatted(Mask.EXEC_ID.sql("a"), Mask.FILL_ID.sql("b"), Mask.CHANNEL.sql("c"));

    assertThat(as(gate.owner().name(), query))
        .isEqualTo("[P P P][N/A 20240917/XNAS/E1/BUY/ab XNAS.itch]");
  }

  @Test
  void thePastStatisticsPlansAndErrorsKeepToTheRules() {
    String snapshot = sql("SELECT snapshot_id FROM \"orders$refs\" WHERE name = 'main'").get(0);
    String secret = secrets().getProperty("policy.mask-secret");

    assertThat(analyst("SELECT trader, account FROM orders FOR VERSION AS OF " + snapshot + TODAY))
        .matches("(\\[Ours, anon-\\w+]){4}");
    assertThat(as(gate.owner().name(), "SHOW STATS FOR (SELECT * FROM orders" + TODAY + ")"))
        .contains(OTHER_SIZE);
    for (String query :
        List.of(
            "SHOW STATS FOR (SELECT * FROM orders" + TODAY + ")",
            "EXPLAIN (TYPE IO) SELECT * FROM orders" + TODAY,
            "EXPLAIN ANALYZE VERBOSE SELECT * FROM orders" + TODAY,
            "SELECT * FROM TABLE(exclude_columns(TABLE(orders), DESCRIPTOR(ts)))" + TODAY)) {
      assertThat(analyst(query))
          .isNotEmpty()
          .doesNotContain("Cannot run", CLIENT, OTHER, OTHER_SIZE, secret);
    }

    // Each of these would be true of a hidden row or value, or fail and quote it.
    for (String condition :
        List.of(
            "account = 'Zq9Acct1' OR text LIKE '%Zq9%' OR raw IS NOT NULL OR extra['12'] = ''",
            "IF(trader <> 'Ours', fail(trader), false)",
            "IF(trader <> 'Ours' AND rand() < 2, fail(trader), false)",
            "desk IS NULL AND CAST(trader AS integer) = 1",
            "CAST(nullif(trader, 'Ours') AS integer) IN (SELECT * FROM UNNEST(sequence(1, 3)))")) {
      assertThat(analyst("SELECT count(*) FROM orders" + TODAY + " AND (" + condition + ")"))
          .as(condition)
          .isEqualTo("[0]");
    }
  }

  @Test
  void whatThePolicyDoesNotKnowIsClosed() {
    try {
      execute("CREATE TABLE desks_copy AS SELECT *, account AS mapped FROM orders" + TODAY);
      execute("CREATE VIEW desks_definer SECURITY DEFINER AS SELECT * FROM orders");

      assertThat(analyst("SELECT DISTINCT trader, mapped FROM desks_copy"))
          .isEqualTo("[Ours, null]");
      assertThat(analyst("SELECT * FROM desks_definer")).contains("Access Denied");
      assertThat(analyst("SHOW TABLES")).contains("[orders]").doesNotContain("definer", "audit");
      assertThat(analyst("DESCRIBE orders")).contains("[account, varchar");
    } finally {
      execute("DROP VIEW IF EXISTS desks_definer");
      execute("DROP TABLE IF EXISTS desks_copy");
    }
  }

  @Test
  void sideDoorsAndWritesAreRefused() {
    List<String> queries =
        new ArrayList<>(
            List.of(
                "SELECT * FROM TABLE(system.table_changes('surveillance', 'orders', 1, 2))",
                "SELECT \"$path\" FROM orders",
                "SELECT tapelake.system.pseudonym('guess')",
                "SELECT query FROM system.runtime.queries",
                "SET SESSION lake.statistics_enabled = true",
                "SET SESSION AUTHORIZATION \"desks-masked\"",
                "SHOW CREATE TABLE orders",
                "CALL system.runtime.kill_query('20240917_000000_00000_aaaaa', 'no')",
                "CALL system.unregister_table('surveillance', 'nothing')",
                "ALTER TABLE bars EXECUTE optimize",
                "ALTER TABLE bars ADD COLUMN mine varchar",
                "CREATE TABLE mine AS SELECT 1 AS one",
                "CREATE VIEW mine AS SELECT 1 AS one",
                "INSERT INTO bars SELECT * FROM bars WHERE false",
                "UPDATE bars SET symbol = '' WHERE false",
                "DELETE FROM bars WHERE false"));
    Stream.of(
            "files", "partitions", "entries", "all_entries", "manifests", "snapshots", "properties")
        .forEach(name -> queries.add("SELECT count(*) FROM \"orders$" + name + "\""));

    assertThat(queries).allSatisfy(query -> assertThat(analyst(query)).contains("Access Denied"));
    assertThat(
            List.of(
                "DELETE FROM audit WHERE false",
                "ALTER TABLE audit RENAME TO other",
                "ALTER TABLE audit EXECUTE optimize",
                "CALL system.unregister_table('surveillance', 'audit')"))
        .allSatisfy(query -> assertThat(run("sql", query).err()).contains("Access Denied"));
  }

  @Test
  void nobodyPassesAsAnotherAndRefusalsAreRecorded() throws Exception {
    String owner = gate.owner().name();
    Properties console = gate.trinoProperties(gate.person(ANALYST).orElseThrow());
    String overHttp = "http://127.0.0.1:" + read("tapelake.properties").get("trino.internal-port");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(overHttp + "/v1/statement"))
            .header("X-Trino-User", owner)
            .header("X-Forwarded-Proto", "https")
            .POST(HttpRequest.BodyPublishers.ofString("SELECT 1"))
            .build();

    assertThat(gate.signIn(ANALYST, password)).isEqualTo(gate.person(ANALYST));
    assertThat(gate.signIn(ANALYST, password + "x")).isEmpty();
    assertThat(gate.signIn(owner, password)).isEmpty();
    assertThat(query(with(own(), "password", ""), "SELECT 1")).startsWith("Cannot sign in");
    assertThat(query(with(own(), "sessionUser", owner), "SELECT 1")).contains("Cannot impersonate");
    assertThat(query(console, "SELECT current_user")).isEqualTo("[" + ANALYST + "]");
    assertThat(query(with(console, "sessionUser", owner), "SELECT 1"))
        .contains("Cannot impersonate");
    assertThat(
            HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode())
        .isBetween(400, 499);
    await(
        () ->
            sql("SELECT action || ' ' || outcome FROM audit WHERE '%s' IN (person, principal) OR object = 'user %s'"
                    .formatted(ANALYST, ANALYST))
                .containsAll(List.of("SIGN_IN REFUSED", "IMPERSONATE REFUSED", "CHANGE ALLOWED")));
  }

  @Test
  void anEditTakesEffectWithNoCommand() throws Exception {
    People.edit("roles", "desks-other", "{desks: [" + OTHER + "Desk], clients: clear}");
    People.edit("users", "desks-late", "[desks-other]");
    String query = "SELECT DISTINCT trader, account FROM orders" + TODAY;

    await(() -> as("desks-late", query).equals("[Fx7Trader, Zq9Acct2]"));
    Properties session = gate.trinoProperties(gate.person("desks-late").orElseThrow());
    run("user", "remove", "desks-late").lines();
    assertThat(query(session, query)).contains("Access Denied");
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).isLessThan(120);
      Thread.sleep(500);
    }
  }

  private static void execute(String statement) {
    run("sql", statement).lines();
  }

  private static Run command(Object... args) {
    return Run.of(
        Stream.concat(Stream.of("--home", home, "--format=csv"), Stream.of(args)).toArray());
  }

  private static Properties own() {
    return Home.at(home).settings().trinoProperties();
  }

  private static Properties with(Properties session, String key, String value) {
    session.setProperty(key, value);
    return session;
  }

  private static String analyst(String query) {
    return query(own(), query);
  }

  private static String as(String user, String query) {
    return query(gate.trinoProperties(gate.person(user).orElseThrow()), query);
  }

  /** The rows, or the error. */
  private static String query(Properties session, String query) {
    StringBuilder text = new StringBuilder();
    Settings settings = Home.at(home).settings();
    try (Trino trino = Trino.connect(settings.trinoUrl(), session)) {
      trino.run(
          query,
          new Rows() {
            @Override
            public void start(List<String> columns) {}

            @Override
            public void add(List<Object> row) {
              text.append(row.stream().map(AccessTest::printed).toList());
            }
          });
      return text.toString();
    } catch (TapelakeException e) {
      return e.getMessage();
    }
  }

  private static String printed(Object value) {
    return value instanceof ByteBuffer bytes
        ? StandardCharsets.ISO_8859_1.decode(bytes).toString()
        : String.valueOf(value);
  }

  private static Properties secrets() {
    return read("secrets.properties");
  }

  private static Properties read(String name) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(Files.readString(SharedStack.home().resolve(name))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return properties;
  }
}
