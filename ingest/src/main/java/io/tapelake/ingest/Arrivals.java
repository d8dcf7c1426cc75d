package io.tapelake.ingest;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.executions.Executions;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.tables.Progress;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.kafka.common.TopicPartition;

/** Waits for the tables to reach the Kafka offsets that loads have written. */
final class Arrivals {
  private static final Duration POLL = Duration.ofMillis(100);

  /** How far a wait has come. Patience starts anew whenever {@code place} changes. */
  private record Look(boolean isThere, Object place) {}

  private final KafkaSettings kafka;
  private final Lake lake;
  private final Duration patience;
  private final OutageWait outages;
  private final Map<TopicPartition, Long> awaited = new HashMap<>();
  private final Map<String, Long> arrivedIn = new LinkedHashMap<>();

  Arrivals(KafkaSettings kafka, Lake lake, Duration patience) {
    this(kafka, lake, patience, warning -> {});
  }

  Arrivals(KafkaSettings kafka, Lake lake, Duration patience, Consumer<String> warnings) {
    this.kafka = kafka;
    this.lake = lake;
    this.patience = patience;
    this.outages = new OutageWait(warnings);
  }

  void expect(Map<TopicPartition, Long> lastOffsets) {
    lastOffsets.forEach((partition, offset) -> awaited.merge(partition, offset, Math::max));
  }

  Map<TopicPartition, Long> expected() {
    return Map.copyOf(awaited);
  }

  /** Waits for the tables that the archive job fills. */
  void await() {
    for (EventTable table : EventTable.values()) {
      awaitOffsets(table.tableName(), () -> lake.table(table), table, "archive");
    }
  }

  /** Whether one of those tables is known to lack a record at these offsets. */
  boolean lacks(Map<TopicPartition, Long> lastOffsets) {
    try {
      for (EventTable table : EventTable.values()) {
        Map<TopicPartition, Long> offsets = ofTable(table, lastOffsets);
        if (!offsets.isEmpty()
            && !covers(Progress.of(outages.outlast(() -> lake.table(table))), offsets)) {
          return true;
        }
      }

      return false;
    } catch (RESTException e) {
      // A refusal may never end. The rows are safe in Kafka, and the last wait reports it.
      return false;
    }
  }

  /** Waits for those, then for {@code executions}, then for the ledger to have their commits. */
  void awaitDerived() {
    await();
    awaitOffsets(Executions.TABLE, () -> Executions.table(lake), EventTable.ORDERS, "derive");
    Ledger ledger = new Ledger(lake);
    arrivedIn.forEach(
        (name, snapshot) ->
            await(
                Ledger.TABLE,
                "derive",
                () -> {
                  Set<Long> uncopied =
                      ledger.uncopied(lake.catalog().loadTable(Lake.identifier(name)));
                  // One commit copies all that is due, so there is no progress short of the end.
                  return new Look(!uncopied.contains(snapshot), name);
                }));
  }

  private void awaitOffsets(String name, Supplier<Table> load, EventTable source, String job) {
    Map<TopicPartition, Long> offsets = ofTable(source, awaited);
    if (offsets.isEmpty()) {
      return;
    }

    await(
        name,
        job,
        () -> {
          Table table = load.get();
          Snapshot current = table.currentSnapshot();
          if (current != null) {
            arrivedIn.put(name, current.snapshotId());
          }

          Progress progress = Progress.of(table);
          return new Look(covers(progress, offsets), progress);
        });
  }

  private Map<TopicPartition, Long> ofTable(EventTable table, Map<TopicPartition, Long> all) {
    List<String> topics = Topics.of(kafka, table);
    Map<TopicPartition, Long> offsets = new HashMap<>(all);
    offsets.keySet().removeIf(partition -> !topics.contains(partition.topic()));
    return offsets;
  }

  private static boolean covers(Progress progress, Map<TopicPartition, Long> lastOffsets) {
    return lastOffsets.entrySet().stream()
        .allMatch(
            last ->
                progress.next(last.getKey().topic(), last.getKey().partition()) > last.getValue());
  }

  private void await(String table, String job, Supplier<Look> looks) {
    Object last = null;
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      String obstacle = "the " + job + " job has not added to it";
      int outagesBefore = outages.count();
      try {
        Look look = outages.outlast(looks);
        if (look.isThere()) {
          return;
        }

        // The jobs could do nothing during an outage either.
        if (!look.place().equals(last) || outages.count() > outagesBefore) {
          last = look.place();
          deadline = System.nanoTime() + patience.toNanos();
        }
      } catch (RESTException e) {
        obstacle = "the catalog has answered \"" + e.getMessage() + "\"";
      }

      if (System.nanoTime() - deadline > 0) {
        throw new TapelakeException(
            ("Cannot see the new rows in table %s: %s for %d s. Nothing is lost, and they will"
                    + " follow; run 'tapelake status' to see what has stopped.")
                .formatted(table, obstacle, patience.toSeconds()));
      }

      OutageWait.pause(POLL, "table " + table);
    }
  }
}
