package io.tapelake.jobs;

import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.events.kafka.Topics;
import io.tapelake.events.v1.EventBatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.Awaitility;

/** One test's topics. Its events are told apart by their sequence numbers. */
record Feed(KafkaSettings kafka) {
  private static final Channel CHANNEL =
      new Channel("feed", "feed", null, Channel.Identity.SEQUENCE);

  static Event event(EventTable table, long sequence) {
    return new Event(table)
        .set(Column.SEQUENCE, sequence)
        .set(Column.TS_NS, 1_580_394_600_000_000_001L + sequence)
        .set(Column.SYMBOL, "S" + sequence % 17);
  }

  /** One row, whose tag 7001 is its sequence number. */
  static EventBatch.Builder tagged(long sequence) {
    BatchBuilder builder = new BatchBuilder(EventTable.MARKET_DATA);
    builder.add(event(EventTable.MARKET_DATA, sequence).extra("7001", Long.toString(sequence)));
    return builder.take().setChannel("live");
  }

  static EventBatch.Builder batch(long... sequences) {
    BatchBuilder builder = new BatchBuilder(EventTable.MARKET_DATA);
    for (long sequence : sequences) {
      builder.add(event(EventTable.MARKET_DATA, sequence));
    }

    return builder.take().setChannel("live").setHeartbeatNs(1);
  }

  /** The live market data topic, on whose first partition the methods below act. */
  String topic() {
    return Topics.of(kafka, EventTable.MARKET_DATA).get(0);
  }

  void createTopics() {
    // The broker learns of a change a moment after the controller has acknowledged it.
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(
            () -> {
              Topics.create(kafka, Duration.ofDays(1));
              try (Admin admin = kafka.admin()) {
                return Topics.describe(kafka, admin).containsKey(topic());
              }
            });
  }

  /** Publishes the events from {@code from} up to but not including {@code to}. */
  void publish(EventTable table, long from, long to) {
    try (Publisher publisher = Publisher.open(kafka)) {
      Intake intake = new Intake(publisher, "test", warning -> {});
      Origin origin = new Origin(CHANNEL);
      for (long sequence = from; sequence < to; sequence++) {
        origin.next(CHANNEL, sequence, Origin.UNKNOWN, sequence);
        intake.events(origin, List.of(event(table, sequence)));
      }

      intake.finish();
    }
  }

  /** Sends a record outside any transaction, and returns its offset. */
  long send(byte[] value) throws Exception {
    try (Producer<byte[], byte[]> producer = producer(Map.of())) {
      return send(producer, value);
    }
  }

  long send(EventBatch.Builder batch) throws Exception {
    return send(batch.build().toByteArray());
  }

  /** Sends a batch in a transaction, which the caller ends. */
  Producer<byte[], byte[]> begin(EventBatch.Builder batch) throws Exception {
    Producer<byte[], byte[]> producer = producer(Map.of("transactional.id", topic()));
    producer.initTransactions();
    producer.beginTransaction();
    send(producer, batch.build().toByteArray());
    return producer;
  }

  void deleteRecordsBefore(long offset) throws Exception {
    try (Admin admin = kafka.admin()) {
      admin
          .deleteRecords(
              Map.of(new TopicPartition(topic(), 0), RecordsToDelete.beforeOffset(offset)))
          .all()
          .get();
    }
  }

  void recreateTopic() throws Exception {
    try (Admin admin = kafka.admin()) {
      admin.deleteTopics(List.of(topic())).all().get();
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> !admin.listTopics().names().get().contains(topic()));
    }

    createTopics();
  }

  private long send(Producer<byte[], byte[]> producer, byte[] value) throws Exception {
    return producer.send(new ProducerRecord<>(topic(), 0, null, value)).get().offset();
  }

  private Producer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> config = new HashMap<>(kafka.client());
    config.putAll(more);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }
}
