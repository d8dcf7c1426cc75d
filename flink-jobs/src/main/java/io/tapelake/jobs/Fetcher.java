package io.tapelake.jobs;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.jobs.Messages.Fetched;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads one subtask's share of the partitions, as ranges of offsets with no holes between. */
final class Fetcher {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final long TOPIC_CHECK_NANOS = Duration.ofSeconds(10).toNanos();

  private final KafkaSettings kafka;
  private final Admin admin;
  private final Map<TopicPartition, Cursor> cursors;
  private final Consumer<byte[], byte[]> consumer;
  private long lastTopicCheck = System.nanoTime();

  private Fetcher(KafkaSettings kafka, Admin admin, Map<TopicPartition, Cursor> cursors) {
    this.kafka = kafka;
    this.admin = admin;
    this.cursors = cursors;
    this.consumer = kafka.consumer();
    consumer.assign(cursors.keySet());
    cursors.forEach((partition, cursor) -> consumer.seek(partition, cursor.next));
  }

  static Fetcher open(KafkaSettings kafka, CatalogSettings catalog, int subtask, int parallelism) {
    Admin admin = kafka.admin();
    try (Lake lake = Lake.open(catalog)) {
      TopicIds topics = new TopicIds(kafka, admin);
      Map<TopicPartition, Cursor> cursors = new LinkedHashMap<>();
      for (EventTable table : EventTable.values()) {
        Progress progress = Progress.of(lake.table(table));
        progress.requireOnly(Topics.of(kafka, table));
        progress.requireSameIds(topics::id);
        for (String name : Topics.of(kafka, table)) {
          for (int shard = subtask; shard < topics.partitions(name); shard += parallelism) {
            cursors.put(
                new TopicPartition(name, shard),
                new Cursor(table, topics.id(name), progress.next(name, shard)));
          }
        }
      }

      return new Fetcher(kafka, admin, cursors);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  /** Waits up to a second for records. */
  List<Fetched> fetch() {
    ConsumerRecords<byte[], byte[]> records = poll();
    checkTopicsIfDue();
    List<Fetched> fetched = new ArrayList<>();
    for (TopicPartition partition : records.partitions()) {
      Cursor cursor = Objects.requireNonNull(cursors.get(partition));
      for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
        byte[] value = Objects.requireNonNullElse(record.value(), new byte[0]);
        fetched.add(cursor.moveTo(partition, record.offset() + 1, value));
      }
    }

    records
        .nextOffsets()
        .forEach(
            (partition, position) -> {
              Cursor cursor = Objects.requireNonNull(cursors.get(partition));
              if (position.offset() > cursor.next) {
                fetched.add(cursor.moveTo(partition, position.offset(), null));
              }
            });
    return fetched;
  }

  /** Ends a fetch early. It alone may be called from another thread. */
  void interrupt() {
    consumer.wakeup();
  }

  void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    admin.close(Duration.ZERO);
  }

  private ConsumerRecords<byte[], byte[]> poll() {
    try {
      return consumer.poll(POLL);
    } catch (OffsetOutOfRangeException e) {
      checkTopics();
      Map.Entry<TopicPartition, Long> lost =
          e.offsetOutOfRangePartitions().entrySet().iterator().next();
      throw new TapelakeException(
          "Cannot go on archiving: the table needs offset "
              + lost.getValue()
              + " of "
              + lost.getKey()
              + ", which Kafka no longer has.",
          e);
    }
  }

  // A consumer whose topic is gone waits for ever, and says nothing.
  private void checkTopicsIfDue() {
    if (System.nanoTime() - lastTopicCheck >= TOPIC_CHECK_NANOS) {
      checkTopics();
    }
  }

  private void checkTopics() {
    TopicIds topics = new TopicIds(kafka, admin);
    cursors.forEach(
        (partition, cursor) -> topics.requireUnchanged(partition.topic(), cursor.topicId));
    this.lastTopicCheck = System.nanoTime();
  }

  private static final class Cursor {
    final EventTable table;
    final String topicId;
    long next;

    Cursor(EventTable table, String topicId, long next) {
      this.table = table;
      this.topicId = topicId;
      this.next = next;
    }

    Fetched moveTo(TopicPartition partition, long to, byte @Nullable [] value) {
      long from = next;
      this.next = to;
      return new Fetched(table, partition.topic(), topicId, partition.partition(), from, to, value);
    }
  }
}
