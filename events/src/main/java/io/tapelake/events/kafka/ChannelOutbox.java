package io.tapelake.events.kafka;

import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Shards;
import io.tapelake.events.contract.Contract;
import io.tapelake.events.v1.ChannelMarks;
import io.tapelake.events.v1.ChannelPosition;
import io.tapelake.events.v1.EventBatch;
import io.tapelake.events.v1.WrittenOffset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * What one channel has waiting for its source's next transaction, and its position. One thread may
 * add to it while another sends an earlier {@link Parcel}.
 */
final class ChannelOutbox {
  /** What was waiting when a transaction was called for. */
  record Parcel(
      ChannelOutbox outbox, Map<EventTable, ShardedRows> rows, List<ChannelMarks> marks) {}

  private static final byte[] VERSION =
      Integer.toString(Contract.current().version()).getBytes(StandardCharsets.UTF_8);

  private static final AtomicLong LAST_PUBLISH_NS = new AtomicLong();

  private final KafkaSettings settings;
  private final Function<EventTable, String> topics;
  private final ChannelPosition.Builder position;
  private final byte[] key;
  private final long loadNs;
  private final Map<TopicPartition, Long> written = new LinkedHashMap<>();
  private final Map<EventTable, ShardedRows> rows = new EnumMap<>(EventTable.class);
  private final List<ChannelMarks> marks = new ArrayList<>();
  private final List<Future<RecordMetadata>> sentRows = new ArrayList<>();
  private final List<Future<RecordMetadata>> sentMarks = new ArrayList<>();

  ChannelOutbox(
      KafkaSettings settings,
      Function<EventTable, String> topics,
      ChannelPosition position,
      long loadNs) {
    this.settings = settings;
    this.loadNs = loadNs;
    this.topics = topics;
    this.position = position.toBuilder();
    this.key = PositionReader.key(position);
    for (WrittenOffset last : position.getWrittenList()) {
      written.put(new TopicPartition(last.getTopic(), last.getPartition()), last.getOffset());
    }
  }

  int add(Event row, Shards shards) {
    EventTable table = row.table();
    ShardedRows tableRows = rows.get(table);
    if (tableRows == null) {
      int count = Topics.isSharded(table) ? settings.shards() : 1;
      tableRows = new ShardedRows(table, position.getName(), count);
      rows.put(table, tableRows);
    }

    return tableRows.add(row, shards);
  }

  void remember(ChannelMarks more) {
    marks.add(more);
  }

  /** As of the last commit. */
  ChannelPosition position() {
    return position.build();
  }

  boolean isEmpty() {
    return rows.isEmpty() && marks.isEmpty();
  }

  Parcel seal() {
    Parcel parcel = new Parcel(this, new EnumMap<>(rows), List.copyOf(marks));
    rows.clear();
    marks.clear();
    return parcel;
  }

  /** The offset of the last batch with rows that the channel has in each partition. */
  Map<TopicPartition, Long> written() {
    return written;
  }

  /**
   * Rows, their receipt and their marks share one publish time, which is how they are matched
   * later.
   */
  void sendRows(Parcel parcel, Producer<byte[], byte[]> producer) {
    long publishNs = nextPublishNs();
    parcel
        .rows()
        .forEach(
            (table, tableRows) -> {
              String topic = topics.apply(table);
              for (BatchBuilder.Packed batch : tableRows.finish()) {
                EventBatch.Builder header = batch.header().setPublishNs(publishNs);
                ProducerRecord<byte[], byte[]> record =
                    new ProducerRecord<>(topic, header.getShard(), null, batch.toByteArray());
                record.headers().add(Contract.VERSION_HEADER, VERSION);
                Future<RecordMetadata> sent = producer.send(record);
                if (header.getRowCount() > 0) {
                  sentRows.add(sent);
                }
              }
            });
    for (ChannelMarks more : parcel.marks()) {
      byte[] value =
          more.toBuilder().setPublishNs(publishNs).setLoadNs(loadNs).build().toByteArray();
      sentMarks.add(producer.send(new ProducerRecord<>(Topics.marks(settings), 0, key, value)));
    }
  }

  /** Waits for what {@link #sendRows} sent, since the position holds its offsets. */
  Future<RecordMetadata> sendPosition(Producer<byte[], byte[]> producer) {
    for (Future<RecordMetadata> sent : sentRows) {
      RecordMetadata record = Failures.await(settings, sent);
      written.put(new TopicPartition(record.topic(), record.partition()), record.offset());
    }

    for (Future<RecordMetadata> sent : sentMarks) {
      long offset = Failures.await(settings, sent).offset();
      if (position.getMarksCount() == 0) {
        position.setFirstMarksOffset(offset);
      }

      position.setMarksCount(position.getMarksCount() + 1);
    }

    sentRows.clear();
    sentMarks.clear();
    position.clearWritten();
    written.forEach(
        (partition, offset) ->
            position.addWritten(
                WrittenOffset.newBuilder()
                    .setTopic(partition.topic())
                    .setPartition(partition.partition())
                    .setOffset(offset)));
    return producer.send(
        new ProducerRecord<>(Topics.channels(settings), 0, key, position.build().toByteArray()));
  }

  // Never the same twice, even if the clock stands still or steps back.
  static long nextPublishNs() {
    long now = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    return LAST_PUBLISH_NS.updateAndGet(last -> Math.max(now, last + 1));
  }
}
