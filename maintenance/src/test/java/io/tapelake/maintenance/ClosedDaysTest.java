package io.tapelake.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.health.Upkeep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class ClosedDaysTest extends LakeTest {
  @Test
  void aDayIsCheckedOnceItHasClosedWhereverItsDateComesFrom() throws IOException {
    // A receipt without a day was published on the 10th, for an order of the 2nd.
    lake.append(new Event(EventTable.RECEIPTS).set(Column.MESSAGES, 1));
    lake.append(order(2, "NEW", "E1"));
    lake.append(receipt(11));
    assertThat(lake.run()).isEqualTo(both(2));
    assertThat(lake.run()).isEmpty();

    lake.now = Instant.parse("2026-03-11T01:59:59Z");
    assertThat(lake.run()).isEmpty();
    lake.pass(Duration.ofSeconds(1));
    assertThat(lake.run()).isEqualTo(both(10));
    assertThat(lake.run(new Request(Set.of("surveil"), null, day(11), false)))
        .containsExactly("DONE surveil alerts 2026-03-11");
    assertThat(lake.run(new Request(Set.of(), null, day(11), false)))
        .containsExactly("DONE reconcile receipts 2026-03-11");
  }

  @Test
  void lateRowsAreFoundAmongRewrittenOnesWithNoSnapshotLeftToTell() throws IOException {
    lake.append(receipt(2), receipt(3), receipt(4));
    lake.append(order(2, "FILL", "E1"), order(3, "BUST", "E2").set(Column.REF_EXEC_ID, "E1"));
    assertThat(lake.run()).isEqualTo(both(2, 3, 4));

    lake.rewriteAndExpire(EventTable.RECEIPTS);
    lake.rewriteAndExpire(EventTable.ORDERS);
    assertThat(lake.run()).isEmpty();

    lake.append(receipt(3));
    lake.append(order(5, "NEW", "E3"));
    lake.rewriteAndExpire(EventTable.RECEIPTS);
    lake.rewriteAndExpire(EventTable.ORDERS);
    assertThat(lake.run()).isEqualTo(both(3, 5));
  }

  @Test
  void whatWasSeenBeforeIsNotOpenedAgain() throws IOException {
    lake.append(receipt(2));
    lake.run();
    Table receipts = lake.lake.table(EventTable.RECEIPTS);
    List<ManifestFile> seen = receipts.currentSnapshot().dataManifests(receipts.io());
    lake.append(receipt(3));
    for (ManifestFile manifest : seen) {
      Files.delete(Path.of(manifest.path().replaceFirst("^file:", "")));
    }

    assertThat(lake.run()).isEqualTo(both(3));
  }

  @Test
  void aLaterBustHasItsFillsDaySurveilledAgainAndNoOther() throws IOException {
    lake.append(order(5, "FILL", "E5"), order(6, "FILL", "E6").set(Column.MATCH_ID, "M6"));
    lake.append(order(9, "CORRECTION", "E9").set(Column.REF_EXEC_ID, "E5"));
    assertThat(lake.run()).isEqualTo(both(5, 6, 9));

    lake.append(order(10, "FILL", "E10"), order(10, "BUST", "B1").set(Column.REF_EXEC_ID, "E10"));
    assertThat(lake.run()).isEmpty();

    lake.append(order(10, "BUST", "B2").set(Column.REF_EXEC_ID, "E9"));
    assertThat(lake.run()).containsExactly("DONE surveil alerts 2026-03-05");
    lake.append(order(10, "BUST", "B3").set(Column.MATCH_ID, "M6"));
    assertThat(lake.run()).containsExactly("DONE surveil alerts 2026-03-06");
  }

  @Test
  void aDayThatDiffersWaitsUnlessItChangesAndCanBeAccepted() throws IOException {
    lake.differing.add(day(2));
    lake.append(receipt(2));
    Instant loaded = lake.now;
    assertThat(undone())
        .containsExactly(
            new Upkeep.Undone("2026-03-02", "reconcile due, surveil due", loaded, null));
    assertThatThrownBy(() -> lake.maintenance().accept(day(2), "why"))
        .hasMessage("Cannot accept 2026-03-02: its reconcile has not failed.");

    assertThat(lake.run()).startsWith("FAILED reconcile receipts 2026-03-02").hasSize(2);
    assertThat(lake.run()).containsExactly("WAITING reconcile receipts 2026-03-02");
    assertThat(undone())
        .containsExactly(
            new Upkeep.Undone("2026-03-02", "reconcile failed", loaded, "Rows are missing."));

    lake.pass(Duration.ofSeconds(1));
    lake.append(receipt(2));
    assertThatThrownBy(() -> lake.maintenance().accept(day(2), "why"))
        .hasMessageContaining("it has changed since it was reconciled");
    assertThat(lake.run()).startsWith("FAILED reconcile receipts 2026-03-02");

    assertThat(lake.maintenance().accept(day(2), "The venue has no copy").detail())
        .contains("The venue has no copy", "Rows are missing.");
    assertThat(undone()).isEmpty();
    assertThat(lake.run()).isEmpty();
    assertThat(lake.recorded()).contains("3 accept DONE");
  }

  @Test
  void theScheduleWaitsForALoadToEndButNotForEver() throws IOException {
    lake.quiet = Duration.ofMinutes(20);
    lake.append(receipt(2), receipt(3));
    assertThat(lake.maintenance().needsRun()).isFalse();

    lake.pass(Duration.ofMinutes(20));
    lake.append(receipt(3));
    assertThat(lake.run()).isEqualTo(both(2));
    lake.pass(Duration.ofMinutes(10));
    assertThat(lake.run()).isEqualTo(both(3));
  }

  private List<Upkeep.Undone> undone() {
    return Standing.of(lake.lake, TestLake.CLOSE_AFTER, lake.now).days();
  }

  private static List<String> both(int... days) {
    List<String> tasks = new ArrayList<>();
    for (int day : days) {
      tasks.add("DONE reconcile receipts " + day(day));
      tasks.add("DONE surveil alerts " + day(day));
    }

    return tasks;
  }

  private static Event receipt(int day) {
    return new Event(EventTable.RECEIPTS).set(Column.TRADING_DATE, day(day).toEpochDay());
  }

  private static Event order(int day, String type, String execId) {
    return new Event(EventTable.ORDERS)
        .set(Column.TRADING_DATE, day(day).toEpochDay())
        .set(Column.EVENT_TYPE, type)
        .set(Column.EXEC_ID, execId);
  }

  private static LocalDate day(int ofMarch) {
    return LocalDate.of(2026, 3, ofMarch);
  }
}
