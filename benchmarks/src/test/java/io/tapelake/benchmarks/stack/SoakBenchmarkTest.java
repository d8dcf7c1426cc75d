package io.tapelake.benchmarks.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.benchmarks.stack.TaskRecord.Task;
import io.tapelake.events.EventTable;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class SoakBenchmarkTest {
  private static final long SECOND = 1_000_000_000;
  private static final Task DONE = new Task("settle", "orders", "DONE", true, 3, "");

  @Test
  void lagIsTheAgeOfTheFirstRowThatTheTableLacks() {
    Sent sent = new Sent();
    sent.add(EventTable.ORDERS, 10, 0, SECOND);
    sent.add(EventTable.ORDERS, 10, 0, 4 * SECOND);

    assertThat(sent.lagSeconds(EventTable.ORDERS, 9, 6 * SECOND)).isEqualTo(5);
    assertThat(sent.lagSeconds(EventTable.ORDERS, 10, 6 * SECOND)).isEqualTo(2);
    assertThat(sent.lagSeconds(EventTable.ORDERS, 20, 6 * SECOND)).isZero();
  }

  @Test
  void growthShowsBetweenEarlyAndLateWithoutTheColdDayOrMissingReadings() {
    Trend trend = new Trend();
    DoubleStream.of(99, 10, 12, 20, Double.NaN, 30).forEach(one -> trend.add(Map.of("Heap", one)));

    assertThat(trend.table())
        .contains("| Heap | 99.0 | 10.0 | 12.0 | 20.0 | none | 30.0 | 11.0 | 30.0 |");
  }

  @Test
  void aTaskThatFailedAtAnyTimeFailsTheRun() {
    Task failed = new Task("pack", "receipts", "FAILED", false, 1, "Cannot read a file.");
    TaskRecord tasks = new TaskRecord(List.of(DONE, DONE, failed));

    assertThat(tasks.table()).endsWith("| `settle` | 2 | 6 | orders |").doesNotContain("pack");
    assertThatThrownBy(tasks::requireSuccess).hasMessageContaining("Cannot read a file.");
  }

  @Test
  void aTaskMustEndWhileEventsFlow() {
    Task afterwards = new Task("settle", "orders", "DONE", false, 3, "");

    new TaskRecord(List.of(DONE, afterwards)).requireSuccess();
    assertThatThrownBy(new TaskRecord(List.of(afterwards))::requireSuccess)
        .hasMessageContaining("no maintenance");
  }
}
