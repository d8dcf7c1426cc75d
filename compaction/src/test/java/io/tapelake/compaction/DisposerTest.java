package io.tapelake.compaction;

import static io.tapelake.compaction.RetentionLake.USUAL;
import static io.tapelake.compaction.RetentionLake.column;
import static io.tapelake.compaction.RetentionLake.files;
import static io.tapelake.compaction.RetentionLake.snapshots;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.compaction.Disposal.Part;
import io.tapelake.compaction.Disposer.WithdrawalTags;
import io.tapelake.compaction.Hold.Days;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.Disposals;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Journal;
import io.tapelake.tables.Progress;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.Test;

class DisposerTest extends RetentionLakeTest {
  private static final LocalDate KEPT = LocalDate.of(2019, 3, 5);

  @Test
  void oldRowsLeaveTheStoreWithTheSnapshotsAndTagsThatHaveThem() throws IOException {
    long before = fixture.append(quote(0, 1));
    fixture.append(quote(-1, 2), quote(0, 3).set(Column.TS_NS, nanos(-1)), quote(-9, 4));
    long tagged = fixture.append(quote(1, 5));
    market.manageSnapshots().createTag("mine", tagged).commit();
    fixture.run(new Retention(lake, USUAL), Instant.now().plus(Duration.ofDays(3)));
    Part expected = new Part("market_data", 2, 2, List.of("mine"), List.of());

    assertThat(disposer().plan(KEPT).parts()).containsExactly(expected);
    assertThat(snapshots(market)).hasSize(3);
    assertThat(disposer().dispose(KEPT, "ann", "seven years").parts()).containsExactly(expected);

    assertThat(snapshots(market)).hasSize(2).startsWith(before);
    assertThat(market.currentSnapshot().summary())
        .containsEntry("tapelake.disposed-before", "2019-03-05");
    assertThat(fixture.sequencesAt(market.currentSnapshot().snapshotId()))
        .containsExactlyInAnyOrder(1L, 3L, 5L);
    assertThat(files(market, "data")).hasSize(3);
    assertThat(Progress.of(market).next("topic", 0)).isEqualTo(3);
    assertThat(disposer().dispose(KEPT, "ann", "again").isEmpty()).isTrue();
    assertThat(Journal.rows(lake, Disposals.TABLE))
        .hasSize(2)
        .allMatch(row -> row.getField("reason").equals("seven years"));
  }

  @Test
  void holdsStopItAndKeepTheirSnapshots() throws IOException {
    Holds holds = new Holds(lake);
    long held = fixture.append(quote(-9, 1), quote(-2, 2), quote(-1, 3));
    market.manageSnapshots().createTag("before-withdrawal-1", held).commit();
    holds.place("all", "ann", "inquiry", Map.of(), Days.ALL);
    assertThatThrownBy(() -> disposer().dispose(KEPT, "ann", "old"))
        .hasMessageContaining("hold all stands");
    holds.release("all", "ann", "narrowed");
    Days day = new Days(KEPT.minusDays(2), KEPT.minusDays(2));
    holds.place("day", "ann", "inquiry", Map.of("market_data", held), day);

    Disposal done = disposer().dispose(KEPT, "ann", "old");

    assertThat(done.firstKeptDay()).isEqualTo(day.first());
    assertThat(done.parts())
        .containsExactly(
            new Part("market_data", 1, 0, List.of(), List.of("before-withdrawal-1", "hold-day")));
    assertThat(RewriteLake.rows(market)).hasSize(2);
    assertThat(fixture.sequencesAt(held)).hasSize(3);

    // No tier takes over a snapshot that has disposed rows.
    holds.release("day", "ann", "closed");
    market.refresh();
    market.manageSnapshots().removeTag("before-withdrawal-1").commit();
    fixture.run(new Retention(lake, USUAL), Instant.now());
    assertThat(snapshots(market)).doesNotContain(held);
  }

  @Test
  void executionsNeitherLoseAKeptFillNorRegainABustedOne() throws IOException {
    Executions executions = new Executions(lake);
    fixture.append(
        trade("FILL", -1, "OLD"),
        trade("FILL", -1, "GONE"),
        trade("FILL", 0, "KEPT"),
        trade("FILL", 0, "BUSTED"));
    executions.update();
    fixture.append(
        trade("BUST", -1, "B1").set(Column.REF_EXEC_ID, "GONE"),
        trade("BUST", -1, "B2")
            .set(Column.REF_EXEC_ID, "BUSTED")
            .set(Column.VENUE_ORDER_ID, "BUSTED"));
    executions.update();
    assertThat(execIds(Executions.TABLE)).containsExactlyInAnyOrder("OLD", "KEPT");

    Disposal done = disposer().dispose(KEPT, "ann", "old");
    executions.rebuild(Set.of(KEPT));
    fixture.append(trade("FILL", 1, "NEW"));
    executions.update();

    assertThat(done.parts()).allMatch(part -> part.stillIn().isEmpty());
    assertThat(execIds(Executions.TABLE)).containsExactlyInAnyOrder("KEPT", "NEW");
    assertThat(execIds("orders")).containsExactlyInAnyOrder("KEPT", "BUSTED", "B2", "NEW");
  }

  @Test
  void transactionsThatLoseOnlyAPartAreRecorded() throws IOException {
    long[] receiptDays = {-1, -1, 0, 0};
    long[] rowDays = {-1, 0, -1, 0};
    for (int i = 0; i < 4; i++) {
      publish(quote(rowDays[i], i), 100 + i);
      publish(
          new Event(EventTable.RECEIPTS)
              .set(Column.TRADING_DATE, KEPT.toEpochDay() + receiptDays[i]),
          100 + i);
    }

    disposer().dispose(KEPT, "ann", "old");

    Disposals disposals = Disposals.read(lake);
    assertThat(LongStream.range(100, 104).filter(time -> disposals.splits("feed", time)))
        .containsExactly(101L, 102L);
    assertThat(RewriteLake.rows(lake.table(EventTable.RECEIPTS))).hasSize(2);
  }

  private Disposer disposer() {
    return new Disposer(lake, USUAL, WithdrawalTags.KEEP);
  }

  private List<Object> execIds(String table) throws IOException {
    return column(IcebergGenerics.read(OwnTables.load(lake, table)), "exec_id");
  }

  private void publish(Event event, long publishNs) throws IOException {
    BatchBuilder builder = new BatchBuilder(event.table());
    builder.add(event);
    byte[] value = builder.take().setChannel("feed").setPublishNs(publishNs).build().toByteArray();
    Table table = lake.table(event.table());
    try (BatchWriter writer = new BatchWriter(table, event.table())) {
      writer.write(Batch.parse(event.table(), value, "topic", 0, 0));
      GuardedCommits.append(table, writer.finish(), List.of());
    }
  }

  private static Event quote(long day, long sequence) {
    return on(day, RewriteLake.event(EventTable.MARKET_DATA, "ACME", 0, sequence));
  }

  private static Event trade(String type, long day, String id) {
    return on(day, RewriteLake.event(EventTable.ORDERS, "ACME", 0, Math.abs((long) id.hashCode())))
        .set(Column.EVENT_TYPE, type)
        .set(Column.EXEC_ID, id)
        .set(Column.VENUE_ORDER_ID, type.equals("FILL") ? id : null)
        .set(Column.VENUE, "XNAS")
        .set(Column.SIDE, "BUY");
  }

  private static Event on(long day, Event event) {
    return event.set(Column.TRADING_DATE, KEPT.toEpochDay() + day).set(Column.TS_NS, nanos(day));
  }

  private static long nanos(long day) {
    return Duration.ofDays(KEPT.toEpochDay() + day).plusHours(15).toNanos();
  }
}
