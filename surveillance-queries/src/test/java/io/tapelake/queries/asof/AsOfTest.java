package io.tapelake.queries.asof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AsOfTest {
  private static final String MARKET = "market_data";
  private static final String[] TABLES = {"orders", MARKET, "executions"};

  @TempDir Path folder;
  private PastLake past;

  private record Then(String pins, Instant time, String table, long commit, List<String> rows) {}

  @BeforeEach
  void open() {
    past = new PastLake(folder);
  }

  @AfterEach
  void close() {
    past.close();
  }

  @Test
  void everyCommitGivesItsRowsAfterABustARewriteAndExpiry() {
    List<Then> seen = new ArrayList<>();
    past.load(past.add("A"), past.add("B"), past.add("C"));
    past.load(past.fill("1"), past.fill("2"), past.fill("3"));
    remember(seen);
    past.load(past.add("A"));
    past.load(past.fill("4"), past.correction("2", 11));
    remember(seen);
    past.table("orders").manageSnapshots().createTag("flagged", past.current("orders")).commit();
    past.load(past.bust("1"), past.bust("4"), past.fill("5"));
    remember(seen);
    assertThat(past.rewrite()).contains("settle orders", "settle " + MARKET, "settle executions");
    remember(seen);
    past.load(past.add("B"));
    past.load(past.bust("2"));
    past.expire(TABLES);

    assertThat(past.stored("executions")).hasSize(2);
    for (Then then : seen) {
      assertThat(past.table(then.table).snapshot(then.commit) == null)
          .isEqualTo(!then.equals(seen.get(3)));
      for (String text : List.of(then.pins, Long.toString(then.commit), then.time.toString())) {
        assertThat(read(text, then.table)).as("%s of %s", text, then.table).isEqualTo(then.rows);
      }
    }

    // A tag of orders gives the other tables as they stood when its commit was made.
    assertThat(read("flagged", "orders")).isEqualTo(seen.get(3).rows);
    assertThat(read("flagged", MARKET)).isEqualTo(seen.get(4).rows);
    assertThat(read("flagged", "executions")).isEqualTo(seen.get(2).rows);
    assertThat(read("2020-01-01T00:00Z", "orders")).isEmpty();
  }

  @Test
  void aWithdrawalIsBridgedByItsTagAndOtherwiseRefused() {
    List<DataFile> mistake = past.load(past.add("A"));
    String first = Long.toString(past.current(MARKET));
    List<String> rows = past.stored(MARKET);
    past.load(past.add("B"));
    past.table(MARKET).manageSnapshots().createTag("before", past.current(MARKET)).commit();
    past.remove(MARKET, mistake, Map.of("tapelake.withdrawal", "7"));
    past.expire(MARKET);
    assertThat(read(first, MARKET)).isEqualTo(rows);

    past.table(MARKET).manageSnapshots().removeTag("before").commit();
    past.expire(MARKET);
    assertRefused(first, MARKET, "removed the rows of withdrawal 7");
  }

  @Test
  void aDisposalStopsOnlyThoseWhoMayReadItsDays() {
    List<DataFile> old = past.load(past.add("A"));
    past.load(past.add("B"));
    Pins pins = Pins.current(past.lake);
    past.remove(MARKET, old, Map.of("tapelake.disposed-before", "2026-03-02"));
    past.expire(MARKET);

    assertRefused(pins.toString(), MARKET, "disposed of the rows before 2026-03-02");
    Pins again = Pins.parse(past.lake, pins.toString());
    assertThat(PastLake.rows(again.since(PastLake.DAY).table(MARKET))).hasSize(1);
    assertThatThrownBy(() -> again.since(PastLake.DAY.minusDays(1)).table(MARKET))
        .hasMessageContaining("disposed of");
  }

  @Test
  void fillsAreNotRebuiltFromOrdersThatSqlHasChanged() {
    List<DataFile> files = past.load(past.fill("1"));
    String pins = Pins.current(past.lake).toString();
    past.remove("orders", files, Map.of());
    past.load(past.fill("2"));
    past.expire("orders", "executions");

    assertRefused(pins, "orders", "changed rows through SQL");
    assertRefused(pins, "executions", "in orders, commit");
  }

  @Test
  void aRollbackAGapInTheLedgerAndANewTableAreEachNamed() {
    past.load(past.add("A"));
    long kept = past.current(MARKET);
    List<String> rows = past.stored(MARKET);
    past.load(past.add("B"));
    String undone = Pins.current(past.lake).toString();
    past.table(MARKET).manageSnapshots().rollbackTo(kept).commit();
    String afterRollback = Instant.now().toString();
    assertThat(read(afterRollback, MARKET)).isEqualTo(rows);

    past.load(past.add("C"));
    past.expire(MARKET);
    assertThat(read(Long.toString(kept), MARKET)).isEqualTo(rows);
    assertRefused(undone, MARKET, "a rollback has undone it");
    assertRefused(afterRollback, MARKET, "rolled back");
    assertThat(read(afterRollback, "orders")).isEmpty();

    String beforeGap = Pins.current(past.lake).toString();
    past.load(past.add("D"));
    long uncopied = past.current(MARKET);
    past.load(past.add("E"));
    past.table(MARKET).expireSnapshots().expireSnapshotId(uncopied).commit();
    past.expire(MARKET);
    assertRefused(beforeGap, MARKET, "expired before the ledger had it");

    past.lake.catalog().dropTable(Lake.identifier(MARKET), false);
    past.lake.createTables();
    assertRefused(beforeGap, MARKET, "made again");
    assertRefused(afterRollback, MARKET, "made again");
  }

  @Test
  void referenceDataHasAPast() throws IOException {
    String table = "reference_accounts";
    List<Then> seen = new ArrayList<>();
    try (ReferenceLoader loader = new ReferenceLoader(past.settings())) {
      for (String rows : List.of("A,X\nB,Y", "A,Z", "C,Z")) {
        Path file = Files.writeString(folder.resolve("a.csv"), "account,owner\n" + rows + "\n");
        loader.load(ReferenceFile.read(ReferenceKind.ACCOUNTS, file, CsvOptions.DETECT));
        seen.add(then(table));
      }
    }

    past.expire(table);
    seen.forEach(then -> assertThat(read(then.pins, table)).isEqualTo(then.rows));
  }

  @Test
  void nothingFallsBackToThePresent() {
    assertRefused("123", MARKET, "Cannot find snapshot 123");
    assertRefused("main", MARKET, "Cannot find the tag");
    assertRefused("2200-01-01T00:00Z", MARKET, "has not come");
    assertRefused("pins-v2:x", MARKET, "this release");

    Pins pins = AsOf.NOW.resolve(past.lake, List.of("orders"));
    assertThat(pins.sql("-- FROM alerts\nSELECT 'FROM alerts', 1 AS alerts FROM distinct_orders"))
        .contains("\"orders\" AS (", "\"distinct_orders\" AS (");
    for (String from :
        List.of(
            "orders, commits",
            "(orders JOIN \"ALERTS\" ON true)",
            "executions",
            "UNNEST(ARRAY[1]) WITH ORDINALITY t (a, n), commits",
            "(WITH commits AS (SELECT * FROM commits) SELECT * FROM commits)",
            "(WITH commits AS (SELECT 1) SELECT * FROM commits) own, commits")) {
      assertThatThrownBy(() -> pins.sql("SELECT * FROM " + from)).hasMessageContaining("is pinned");
    }

    assertThatThrownBy(() -> pins.sql("SELECT * FROM lake.surveillance.orders"))
        .hasMessageContaining("without its catalog and schema");
  }

  private void remember(List<Then> seen) {
    Stream.of(TABLES).forEach(table -> seen.add(then(table)));
  }

  private Then then(String table) {
    String pins = AsOf.NOW.resolve(past.lake, List.of(table)).toString();
    return new Then(pins, Instant.now(), table, past.current(table), past.stored(table));
  }

  private List<String> read(String asOf, String table) {
    return PastLake.rows(AsOf.parse(asOf, null).resolve(past.lake, List.of(table)).table(table));
  }

  private void assertRefused(String asOf, String table, String cause) {
    assertThatThrownBy(() -> read(asOf, table))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining(cause);
  }
}
