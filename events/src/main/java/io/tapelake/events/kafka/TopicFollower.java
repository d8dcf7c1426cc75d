package io.tapelake.events.kafka;

import io.tapelake.events.Batch;
import io.tapelake.events.BatchException;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Follows one topic's committed records as they come. Not thread-safe. */
public final class TopicFollower implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final KafkaSettings settings;
  private final @Nullable EventTable table;
  private final Consumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, Long> firstEnds;

  /** Takes a topic's records. */
  public interface Listener {
    default void batch(Batch batch) {}

    /** Takes the JSON of a running measure. */
    default void measure(String json) {}

    default void unreadable(String sentence) {}
  }

  /**
   * Connects, and fixes where to start.
   *
   * @param name a topic of rows or of measures, with or without the prefix
   * @param fromStart whether to give what the topic already holds
   */
  public TopicFollower(KafkaSettings settings, String name, boolean fromStart) {
    Map<String, EventTable> tables = new HashMap<>();
    for (EventTable each : EventTable.values()) {
      Topics.of(settings, each).forEach(topic -> tables.put(topic, each));
    }

    TreeSet<String> known = new TreeSet<>(tables.keySet());
    known.add(Topics.measures(settings));
    String topic =
        known.contains(name) ? name : settings.topicPrefix() + "." + name.replace('_', '-');
    if (!known.contains(topic)) {
      throw new TapelakeException(
          "Cannot follow " + name + ": it is not one of " + String.join(", ", known) + ".");
    }

    this.settings = settings;
    this.table = tables.get(topic);
    this.consumer = settings.consumer();
    try {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic, PATIENCE).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList();
      consumer.assign(partitions);
      this.firstEnds = consumer.endOffsets(partitions);
      (fromStart ? consumer.beginningOffsets(partitions) : firstEnds).forEach(consumer::seek);
    } catch (KafkaException e) {
      close();
      throw Failures.of(settings, e);
    }
  }

  /** Waits briefly, and gives what has come. Returns false once the thread is interrupted. */
  public boolean poll(Listener listener) {
    try {
      consumer.poll(POLL).forEach(record -> deliver(record, listener));
      return true;
    } catch (InterruptException e) {
      // Closing would fail with the flag set.
      return !Thread.interrupted();
    } catch (KafkaException e) {
      throw Failures.of(settings, e);
    }
  }

  /** Whether it has given all that the topic held when it connected. */
  public boolean hasReadBacklog() {
    return firstEnds.entrySet().stream()
        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void deliver(ConsumerRecord<byte[], byte[]> record, Listener listener) {
    byte[] value = Objects.requireNonNullElse(record.value(), new byte[0]);
    if (table == null) {
      listener.measure(new String(value, StandardCharsets.UTF_8));
      return;
    }

    try {
      listener.batch(
          Batch.parse(table, value, record.topic(), record.partition(), record.offset()));
    } catch (BatchException e) {
      listener.unreadable(
          "Cannot read offset %d of %s-%d: %s."
              .formatted(record.offset(), record.topic(), record.partition(), e.getMessage()));
    }
  }
}
