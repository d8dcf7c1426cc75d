package io.tapelake.ingest;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.kafka.common.TopicPartition;

/** Waits for the tables to reach the Kafka offsets that loads have written. */
final class Arrivals {
  private static final Duration POLL = Duration.ofMillis(200);

  private final KafkaSettings kafka;
  private final Lake lake;
  private final Duration patience;
  private final Map<TopicPartition, Long> awaited = new HashMap<>();

  Arrivals(KafkaSettings kafka, Lake lake, Duration patience) {
    this.kafka = kafka;
    this.lake = lake;
    this.patience = patience;
  }

  void expect(Map<TopicPartition, Long> lastOffsets) {
    lastOffsets.forEach((partition, offset) -> awaited.merge(partition, offset, Math::max));
  }

  void await() {
    for (EventTable table : EventTable.values()) {
      await(table, Topics.of(kafka, table));
    }
  }

  private void await(EventTable table, List<String> topics) {
    Progress last = null;
    long deadline = System.nanoTime() + patience.toNanos();
    while (awaitsAny(topics)) {
      String obstacle = "the archive job has not added to it";
      try {
        Progress progress = Progress.of(lake.table(table));
        awaited
            .entrySet()
            .removeIf(
                next ->
                    progress.next(next.getKey().topic(), next.getKey().partition())
                        > next.getValue());
        if (!progress.equals(last)) {
          last = progress;
          deadline = System.nanoTime() + patience.toNanos();
        }
      } catch (RESTException e) {
        obstacle = "the catalog has not answered";
      }

      if (awaitsAny(topics)) {
        pause(table, deadline, obstacle);
      }
    }
  }

  private boolean awaitsAny(List<String> topics) {
    return awaited.keySet().stream().anyMatch(partition -> topics.contains(partition.topic()));
  }

  private void pause(EventTable table, long deadline, String obstacle) {
    if (System.nanoTime() - deadline > 0) {
      throw new TapelakeException(
          "Cannot see the new rows in table "
              + table.tableName()
              + ": "
              + obstacle
              + " for "
              + patience.toSeconds()
              + " s. They wait in Kafka; run 'tapelake status' to see what has stopped.");
    }

    try {
      Thread.sleep(POLL.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot wait for table " + table.tableName() + ": interrupted.");
    }
  }
}
