package io.tapelake.events.kafka;

import io.tapelake.events.Batch;
import io.tapelake.events.BatchException;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads a table's topics up to their present end. */
public final class TopicReader {
  private static final Duration POLL = Duration.ofMillis(10);
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private TopicReader() {}

  /**
   * Gives every batch from these offsets that was committed before the call. Records that are no
   * batches are passed over: the archive job makes dead letters of them.
   */
  public static void read(
      KafkaSettings settings,
      EventTable table,
      ToLongFunction<TopicPartition> from,
      java.util.function.Consumer<Batch> batches) {
    Map<TopicPartition, Long> ends = ends(settings, table);
    ends.entrySet().removeIf(end -> from.applyAsLong(end.getKey()) >= end.getValue());
    if (ends.isEmpty()) {
      return;
    }

    Consumer<byte[], byte[]> consumer = settings.consumer();
    try {
      consumer.assign(ends.keySet());
      ends.keySet().forEach(partition -> consumer.seek(partition, from.applyAsLong(partition)));
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!ends.isEmpty()) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          deliver(table, record, batches);
          deadline = System.nanoTime() + PATIENCE.toNanos();
        }

        ends.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
        if (System.nanoTime() - deadline > 0) {
          throw new TapelakeException(
              "Cannot read " + ends.keySet() + " to the end: nothing comes.");
        }
      }
    } catch (KafkaException e) {
      throw Failures.of(settings, e);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  // These count open transactions too, which would hide the committed records after them.
  private static Map<TopicPartition, Long> ends(KafkaSettings settings, EventTable table) {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    for (String topic : Topics.of(settings, table)) {
      for (int shard = 0; shard < (Topics.isSharded(table) ? settings.shards() : 1); shard++) {
        latest.put(new TopicPartition(topic, shard), OffsetSpec.latest());
      }
    }

    Map<TopicPartition, Long> ends = new HashMap<>();
    try (Admin admin = settings.admin()) {
      Failures.await(settings, admin.listOffsets(latest).all())
          .forEach((partition, end) -> ends.put(partition, end.offset()));
    }

    return ends;
  }

  private static void deliver(
      EventTable table,
      ConsumerRecord<byte[], byte[]> record,
      java.util.function.Consumer<Batch> batches) {
    Batch batch;
    try {
      byte[] value = Objects.requireNonNullElse(record.value(), new byte[0]);
      batch = Batch.parse(table, value, record.topic(), record.partition(), record.offset());
    } catch (BatchException.NewerContract e) {
      throw new TapelakeException(
          "Cannot read offset "
              + record.offset()
              + " of "
              + record.topic()
              + ": "
              + e.getMessage()
              + ".",
          e);
    } catch (BatchException e) {
      return;
    }

    batches.accept(batch);
  }
}
