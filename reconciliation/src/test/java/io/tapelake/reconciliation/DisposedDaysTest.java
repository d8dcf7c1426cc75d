package io.tapelake.reconciliation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Disposals;
import io.tapelake.tables.StoredRows;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;

class DisposedDaysTest extends StackTest {
  @Test
  void aDisposalIsNoDifferenceAtAnyStepAndLaterLoadsAreStillChecked() throws IOException {
    stack.load(itch("old", IntStream.rangeClosed(1, 5)));
    start(DAY.plusDays(1), Map.of());
    for (EventTable table : List.of(EventTable.RECEIPTS, EventTable.MARKET_DATA)) {
      empty(table);
      assertThat(stack.check().differences()).isEmpty();
    }

    assertThat(stack.check().notes()).singleElement().asString().contains("before 2026-03-03");
    stack.load(stack.log("late.log", order(1, "")));
    empty(EventTable.ORDERS);
    assertThat(stack.check().differences()).hasSize(1);
  }

  @Test
  void aTransactionThatLostAPartIsNotCompared() throws IOException {
    stack.load(stack.log("day.log", order(1, "|75=20260301")));
    Map<String, List<Long>> split = new HashMap<>();
    StoredRows.scan(
        stack.lake.table(EventTable.ORDERS),
        EventTable.ORDERS,
        List.of(Column.CHANNEL, Column.PUBLISH_NS),
        Expressions.alwaysTrue(),
        (event, row) ->
            split.put(
                (String) row.getField("channel"), List.of((Long) row.getField("publish_ns"))));
    empty(EventTable.ORDERS);
    start(DAY, Map.of());
    assertThat(stack.check().differences()).hasSize(1);

    start(DAY, split);

    Report report = stack.check();
    assertThat(report.differences()).isEmpty();
    assertThat(report.notes()).contains("Partly disposed of, and so not compared: 1 transaction.");
  }

  private void start(LocalDate firstKept, Map<String, List<Long>> split) {
    long now = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    Disposals.start(
        stack.lake, new Disposals.Entry("ann", "old", firstKept, now, Map.of(), Map.of(), split));
  }

  private void empty(EventTable table) {
    stack.lake.table(table).newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
  }
}
