package io.tapelake.health;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads ranges of offsets, and fails if Kafka stops answering. */
final class RangeReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(20);

  /** From the first offset up to but not including the second. */
  record Range(long from, long to) {}

  private final Consumer<byte[], byte[]> consumer;
  private final Duration patience;

  private RangeReader(Consumer<byte[], byte[]> consumer, Duration patience) {
    this.consumer = consumer;
    this.patience = patience;
  }

  static RangeReader committed(KafkaSettings kafka, Duration patience) {
    return new RangeReader(kafka.consumer(), patience);
  }

  /** Sees into open transactions, and aborted ones. */
  static RangeReader uncommitted(KafkaSettings kafka, Duration patience) {
    Map<String, Object> config = new HashMap<>(kafka.client());
    config.remove("group.id");
    config.put("isolation.level", "read_uncommitted");
    config.put("enable.auto.commit", false);
    config.put("auto.offset.reset", "none");
    config.put("allow.auto.create.topics", false);
    config.put("fetch.max.wait.ms", 100);
    return new RangeReader(
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()),
        patience);
  }

  /** The first offset with a record from this time or later, else the fallback. */
  long offsetAt(TopicPartition partition, Instant time, long fallback) {
    return Optional.ofNullable(
            consumer
                .offsetsForTimes(Map.of(partition, Math.max(0, time.toEpochMilli())))
                .get(partition))
        .map(found -> found.offset())
        .orElse(fallback);
  }

  /**
   * Reads each range to its end, or until told to leave it.
   *
   * @param records returns whether to go on with the record's partition
   * @return for each partition, the first offset that was not read
   */
  Map<TopicPartition, Long> read(
      Map<TopicPartition, Range> ranges, Predicate<ConsumerRecord<byte[], byte[]>> records) {
    Map<TopicPartition, Long> reached = new HashMap<>();
    Map<TopicPartition, Range> open = new HashMap<>(ranges);
    ranges.forEach((partition, range) -> reached.put(partition, range.from()));
    open.values().removeIf(range -> range.from() >= range.to());
    consumer.assign(open.keySet());
    consumer.resume(open.keySet());
    open.forEach((partition, range) -> consumer.seek(partition, range.from()));

    Deadline stalled = Deadline.in(patience);
    while (!open.isEmpty()) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        Range range = open.get(partition);
        if (range != null && record.offset() < range.to() && !records.test(record)) {
          reached.put(partition, record.offset() + 1);
          open.remove(partition);
          consumer.pause(List.of(partition));
        }
        stalled = Deadline.in(patience);
      }

      for (Map.Entry<TopicPartition, Range> range : Map.copyOf(open).entrySet()) {
        if (consumer.position(range.getKey()) >= range.getValue().to()) {
          reached.put(range.getKey(), range.getValue().to());
          open.remove(range.getKey());
          consumer.pause(List.of(range.getKey()));
        }
      }
      if (!open.isEmpty() && stalled.hasPassed()) {
        throw new TapelakeException(
            "Cannot read "
                + open.keySet()
                + " from Kafka: nothing came for "
                + Words.of(patience)
                + ".");
      }
    }
    return reached;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
