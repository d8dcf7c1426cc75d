package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.audit.AuditEvent;
import io.tapelake.audit.Spool;
import io.tapelake.catalog.CatalogServer;
import io.tapelake.deploy.AllTables;
import io.tapelake.deploy.Audits;
import io.tapelake.deploy.Home;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Journal;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With an outside catalog and no other server, so each command commits its own events. */
class AuditCommandTest {
  @TempDir private static Path home;
  private static CatalogServer catalog;
  private static Lake lake;

  @BeforeAll
  static void start() throws IOException {
    catalog = CatalogServer.start(home.resolve("catalog"), 0, Map.of("test", "secret"));
    lake = Lake.open(catalog.settings("test"));
    AllTables.create(lake);
    StringBuilder text = new StringBuilder();
    catalog
        .settings("test")
        .properties()
        .forEach((key, value) -> text.append("catalog.client." + key + "=" + value + "\n"));
    text.append(
        "kafka.client.bootstrap.servers=%s\nflink.url=%2$s\ntrino.url=%2$s\nconsole.url=%2$s\n"
            .formatted(catalog.uri().getAuthority(), catalog.uri()));
    Files.writeString(home.resolve("tapelake.properties"), text);
  }

  @AfterAll
  static void stop() {
    lake.close();
    catalog.close();
  }

  @Test
  void referenceDataSchemaAndHoldsSayFromWhatToWhat() throws IOException {
    Path accounts = Files.writeString(home.resolve("a.csv"), "account,desk\nA1,RATES\nA2,FX\n");
    run("reference", "load", "accounts", accounts).lines();
    Files.writeString(accounts, "account,desk\nA1,CREDIT\nA2,FX\n");
    run("reference", "load", "accounts", accounts).lines();
    run("schema", "add", "orders.level", "7001", "int").lines();
    run("schema", "widen", "orders.level", "long", "--dry-run").lines();
    run("schema", "widen", "orders.level", "long").lines();
    run("hold", "place", "inquiry", "--reason", "Asked", "--from", "2026-03-02").lines();
    run("hold", "release", "inquiry", "--reason", "Closed").lines();

    assertThat(changes("reference_accounts"))
        .hasSize(2)
        .last()
        .asString()
        .matches("A1 .*desk=RATES.* > A1 .*desk=CREDIT.*");
    assertThat(changes("schema"))
        .containsExactly(
            " > orders.level=7001 int", "orders.level=7001 int > orders.level=7001 long");
    assertThat(changes("holds"))
        .hasSize(2)
        .last()
        .asString()
        .matches("inquiry stands: .*from 2026-03-02.* > inquiry is released");
    assertThat(rows("hold release")).map(row -> row.getField("action")).containsExactly("RUN");
  }

  @Test
  void aDirectReadHasItsSnapshotAndAFailureItsCause() {
    lake.table(EventTable.MARKET_DATA).newAppend().commit();
    long snapshot = lake.table(EventTable.MARKET_DATA).currentSnapshot().snapshotId();
    Run book = run("book", "NONE", "--at", "2026-03-02T15:00:00Z");

    Record row = rows("book").get(0);
    assertThat(row.getField("person")).isEqualTo(System.getProperty("user.name"));
    assertThat(row.getField("action") + " " + row.getField("outcome")).isEqualTo("READ FAILED");
    assertThat(row.getField("reason")).isEqualTo(book.err().strip());
    assertThat(row.getField("snapshots").toString()).contains("market_data=" + snapshot);
    assertThat(row.getField("details").toString()).contains("book NONE --at 2026-03-02T15:00:00Z");
  }

  @Test
  void thresholdsAreRecordedWhenAChangedFileIsFirstUsed() throws IOException {
    Home owners = Home.at(home);
    Audits.rules(owners, "test");
    Files.writeString(owners.rulesFile(), "# Reviewed\n");
    Audits.rules(owners, "test");
    Audits.rules(owners, "test");
    Files.delete(owners.rulesFile());
    Audits.rules(owners, "test");
    run("audit", "collect").lines();

    assertThat(changes("rules.properties")).containsExactly(" > # Reviewed\n", "# Reviewed\n > ");
  }

  @Test
  void collectTakesAnotherProgramsFolder(@TempDir Path folder) {
    new Spool(folder, "trino").record(AuditEvent.change("analyst", "notes", "a", "b"));

    assertThat(run("audit", "collect", folder).lines()).endsWith(folder + ",1");
    assertThat(changes("notes")).containsExactly("a > b");
    assertThat(run("audit", "collect", folder.resolve("none")).err()).contains("not a folder");
  }

  @Test
  void aPersonsHomeRecordsNothing(@TempDir Path persons) throws IOException {
    Path settings = persons.resolve("tapelake.properties");
    Files.writeString(settings, "trino.url=" + catalog.uri());

    assertThat(Run.of("hold", "list", "--home", persons).status()).isEqualTo(1);
    try (Stream<Path> files = Files.list(persons)) {
      assertThat(files).containsExactly(settings);
    }
  }

  @Test
  void aCommandThatCannotBeRecordedIsNotRun(@TempDir Path other) throws IOException {
    Files.copy(home.resolve("tapelake.properties"), other.resolve("tapelake.properties"));
    Files.createFile(other.resolve("data"));

    Run run = Run.of("hold", "place", "unseen", "--reason", "None", "--home", other);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).startsWith("Cannot record an audit event in " + other);
    assertThat(run("hold", "list", "--all").out()).doesNotContain("unseen");
  }

  private static Run run(Object... args) {
    return Run.of(
        Stream.concat(Stream.of(args), Stream.of("--home", home, "--format=csv")).toArray());
  }

  private static List<Record> rows(String object) {
    return Journal.rows(lake, "audit").stream()
        .filter(row -> row.getField("object").equals(object))
        .sorted(Comparator.comparing(row -> (OffsetDateTime) row.getField("event_time")))
        .toList();
  }

  private static List<String> changes(String object) {
    return rows(object).stream()
        .map(row -> row.getField("before") + " > " + row.getField("after"))
        .toList();
  }
}
