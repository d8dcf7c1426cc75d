package io.tapelake.benchmarks.archive;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.tapelake.benchmarks.proto.MarketEvent;
import io.tapelake.benchmarks.proto.MarketEvents;
import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.ColumnValues;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Copies the published events to the peers' topics, in the same partitions and order. */
final class PeerTopics {
  static final int EVENTS_PER_RECORD = 500;

  private final KafkaSettings kafka;
  private final Producer<byte[], byte[]> producer;

  private PeerTopics(KafkaSettings kafka, Producer<byte[], byte[]> producer) {
    this.kafka = kafka;
    this.producer = producer;
  }

  static String name(KafkaSettings kafka, Contender contender) {
    return kafka.topicPrefix() + "." + contender.name().toLowerCase(Locale.ROOT);
  }

  static void create(KafkaSettings kafka) throws ExecutionException, InterruptedException {
    try (Admin admin = kafka.admin()) {
      admin
          .createTopics(
              List.of(
                  new NewTopic(name(kafka, Contender.STOCK), kafka.shards(), (short) 1),
                  new NewTopic(name(kafka, Contender.STOCK_BATCHED), kafka.shards(), (short) 1),
                  new NewTopic(ConnectEngine.CONTROL_TOPIC, 1, (short) 1)))
          .all()
          .get();
    }
  }

  /** With the publisher's compression, and large Kafka batches, which are the cheapest. */
  static Producer<byte[], byte[]> producer(KafkaSettings kafka) {
    Map<String, Object> config = new HashMap<>(kafka.client());
    config.putAll(Map.of("compression.type", "lz4", "batch.size", 256 << 10, "linger.ms", 1_000));
    config.put("send.buffer.bytes", -1);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  static void fill(KafkaSettings kafka) {
    try (Producer<byte[], byte[]> producer = producer(kafka);
        Consumer<byte[], byte[]> consumer = kafka.consumer()) {
      for (int shard = 0; shard < kafka.shards(); shard++) {
        new PeerTopics(kafka, producer)
            .copy(consumer, new TopicPartition(Input.topic(kafka), shard));
      }
    }
  }

  private void copy(Consumer<byte[], byte[]> consumer, TopicPartition from) {
    consumer.assign(List.of(from));
    consumer.seekToEnd(List.of(from));
    long end = consumer.position(from);
    consumer.seek(from, 0);
    String single = name(kafka, Contender.STOCK);
    String batched = name(kafka, Contender.STOCK_BATCHED);
    MarketEvents.Builder waiting = MarketEvents.newBuilder();
    while (consumer.position(from) < end) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
        for (MarketEvent event : events(record)) {
          send(single, from.partition(), event);
          if (waiting.addEvents(event).getEventsCount() == EVENTS_PER_RECORD) {
            send(batched, from.partition(), waiting.build());
            waiting.clear();
          }
        }
      }
    }

    send(batched, from.partition(), waiting.build());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost record fails the count of rows.
  private void send(String topic, int partition, Message message) {
    producer.send(new ProducerRecord<>(topic, partition, null, message.toByteArray()));
  }

  private static List<MarketEvent> events(ConsumerRecord<byte[], byte[]> record) {
    Batch batch =
        Batch.parse(
            EventTable.MARKET_DATA,
            record.value(),
            record.topic(),
            record.partition(),
            record.offset());
    List<MarketEvent.Builder> rows = new ArrayList<>();
    while (rows.size() < batch.rowCount()) {
      rows.add(MarketEvent.newBuilder());
    }

    for (Column column : batch.table().columns()) {
      FieldDescriptor field = MarketEvent.getDescriptor().findFieldByName(column.columnName());
      ColumnValues values = batch.column(column);
      for (int row = 0; field != null && row < rows.size(); row++) {
        if (values.has(row)) {
          set(rows.get(row), field, batch, column, row);
        }
      }
    }

    return rows.stream().map(MarketEvent.Builder::build).toList();
  }

  private static void set(
      MarketEvent.Builder event, FieldDescriptor field, Batch batch, Column column, int row) {
    ColumnValues values = batch.column(column);
    int end = values.valuesBefore(row + 1);
    for (int next = values.valuesBefore(row); next < end; next++) {
      long value = values.value(next);
      switch (column.type()) {
        case LONG, DECIMAL, TIMESTAMP -> event.setField(field, value);
        case INT, DATE -> event.setField(field, (int) value);
        case BOOLEAN -> event.setField(field, value != 0);
        case STRING, BYTES -> event.setField(field, batch.entry((int) value));
        case LIST, MAP -> event.addRepeatedField(field, batch.entry((int) value).toStringUtf8());
      }
    }
  }
}
