package io.tapelake.events.kafka;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.ChannelOutbox.Parcel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** The one producer that may write a source's channels. It can be closed and opened again. */
final class SourceProducer implements AutoCloseable {
  private final KafkaSettings settings;
  private final String source;
  private final List<ChannelOutbox> outboxes = new ArrayList<>();
  private @Nullable Producer<byte[], byte[]> producer;

  SourceProducer(KafkaSettings settings, String source) {
    this.settings = settings;
    this.source = source;
  }

  /** A producer that is not yet ready for transactions. */
  static Producer<byte[], byte[]> create(KafkaSettings settings, String source) {
    Map<String, Object> config = new HashMap<>();
    config.put("compression.type", "lz4");
    // A commit flushes. Each request that adds partitions costs a write to the transaction log.
    config.put("linger.ms", 50);
    config.put("retry.backoff.ms", 10);
    config.put("send.buffer.bytes", -1);
    // A killed publisher's open transaction holds up every reader until it times out.
    config.put("transaction.timeout.ms", 20_000);
    config.putAll(settings.client());
    config.put("transactional.id", settings.topicPrefix() + "/" + source);
    config.put("enable.idempotence", true);
    config.put("acks", "all");
    config.put("max.request.size", Topics.MAX_RECORD_BYTES);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Stops any earlier producer of the source, and settles its last transaction. */
  void open(PositionReader positions) {
    this.producer = create(settings, source);

    // In this order: a position read before the fence could still move.
    producer.initTransactions();
    positions.catchUp();
    if (!outboxes.stream().allMatch(outbox -> positions.isLatest(outbox.position()))) {
      throw new TapelakeException(Failures.TAKEN_OVER);
    }
  }

  void add(ChannelOutbox outbox) {
    outboxes.add(outbox);
  }

  /** Takes what is waiting, for {@link #commit}. */
  List<Parcel> seal() {
    return outboxes.stream().filter(outbox -> !outbox.isEmpty()).map(ChannelOutbox::seal).toList();
  }

  void commit(List<Parcel> parcels) {
    Producer<byte[], byte[]> open = Objects.requireNonNull(producer);
    open.beginTransaction();
    for (Parcel parcel : parcels) {
      parcel.outbox().sendRows(parcel, open);
    }

    open.flush();
    List<Future<RecordMetadata>> positions =
        parcels.stream().map(parcel -> parcel.outbox().sendPosition(open)).toList();
    open.flush();
    positions.forEach(sent -> Failures.await(settings, sent));
    open.commitTransaction();
  }

  /** Aborts a transaction that a failure left open. */
  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ofSeconds(5));
      this.producer = null;
    }
  }
}
