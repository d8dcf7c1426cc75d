package io.tapelake.withdrawal;

import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.executions.Executions;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Keeps {@code executions} in step with {@code orders}, before a withdrawal and after it. */
final class Fills {
  private Fills() {}

  /** Lets the two tables' tags agree. It does not chase the orders that arrive meanwhile. */
  static void catchUp(KafkaSettings kafka, Lake lake) {
    Executions.createTables(lake);
    Executions executions = new Executions(lake);
    Progress end = Progress.of(lake.table(EventTable.ORDERS));
    boolean moved = true;
    while (moved && isBehind(kafka, Progress.of(Executions.table(lake)), end)) {
      moved = executions.update();
    }
  }

  static void rebuild(Lake lake, List<Part> removed) {
    Set<LocalDate> dates = new TreeSet<>();
    removed.forEach(part -> dates.addAll(part.tradingDates()));
    // Fills without a date are rebuilt with those of any date, but not for none.
    new Executions(lake).rebuild(dates.isEmpty() ? Set.of(LocalDate.EPOCH) : dates);
  }

  private static boolean isBehind(KafkaSettings kafka, Progress progress, Progress end) {
    for (String topic : Topics.of(kafka, EventTable.ORDERS)) {
      for (int shard = 0; shard < kafka.shards(); shard++) {
        if (progress.next(topic, shard) < end.next(topic, shard)) {
          return true;
        }
      }
    }

    return false;
  }
}
