package io.tapelake.health;

import io.tapelake.events.Batch;
import io.tapelake.events.BatchException;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.tables.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What channels and feeds have delivered, by their receipts. These are read from Kafka where they
 * can be, so that a stopped archive job does not make every feed look silent.
 */
final class Activity {
  private static final int CHUNK_OFFSETS = 10_000;

  final Map<String, Traffic> channels = new HashMap<>();
  final Map<String, Traffic> feeds = new HashMap<>();
  final Instant now;

  /** Every receipt since this time has been read; null if the newest could not be. */
  @Nullable Instant reach;

  /** Whether the time ran out before all that was wanted had been read. */
  boolean isCut;

  private final Limits limits;
  private final Instant channelsSince;
  private final Instant wanted;

  Activity(Limits limits, Instant now, Instant channelsSince) {
    this.limits = limits;
    this.now = now;
    this.channelsSince = channelsSince;

    List<Duration> periods = new ArrayList<>(List.of(limits.recent(), limits.errorWindow()));
    limits.feeds().stream()
        .map(WatchedFeed::maxSilence)
        .filter(Objects::nonNull)
        .forEach(periods::add);
    this.wanted = now.minus(Collections.max(periods));
  }

  /** Reads the newest receipts first, for as long as there is time. */
  Activity fromKafka(KafkaSettings kafka, TopicEnds ends, Duration time) {
    Map.Entry<TopicPartition, TopicEnds.Span> topic = ends.spans().entrySet().iterator().next();
    TopicPartition partition = topic.getKey();
    TopicEnds.Span span = topic.getValue();
    Duration retention = span.retention();
    boolean hasExpired =
        retention != null && span.start() > 0 && now.minus(retention).isAfter(wanted);
    this.reach = hasExpired ? now.minus(retention) : wanted;

    try (RangeReader reader = RangeReader.committed(kafka, limits.patience())) {
      long first = reader.offsetAt(partition, wanted, span.stable());
      Deadline budget = Deadline.in(time);
      Waiting read = new Waiting();
      for (long to = span.stable(); to > first && !isCut; to -= CHUNK_OFFSETS) {
        long from = Math.max(first, to - CHUNK_OFFSETS);
        reader.read(
            Map.of(partition, new RangeReader.Range(from, to)),
            record -> {
              read.add(1, Instant.ofEpochMilli(record.timestamp()));
              return add(record);
            });
        if (from > first && budget.hasPassed()) {
          this.isCut = true;
          this.reach = now.minus(read.age(now));
        }
      }
    }
    return this;
  }

  Activity fromTable(Table receipts, Duration budget) {
    Expression filter = Scans.publishedSince(Collections.min(List.of(channelsSince, wanted)));
    this.isCut =
        !Scans.read(receipts, Receipt.COLUMNS, filter, budget, row -> add(Receipt.of(row)));
    return this;
  }

  /** Adds, after {@link #fromTable}, the receipts that have not reached that table. */
  Activity andTail(KafkaSettings kafka, TopicEnds ends, Progress progress) {
    Map<TopicPartition, RangeReader.Range> tail = new HashMap<>();
    ends.spans()
        .forEach(
            (partition, span) -> {
              long next = progress.next(partition.topic(), partition.partition());
              tail.put(
                  partition, new RangeReader.Range(Math.max(next, span.start()), span.stable()));
            });
    try (RangeReader reader = RangeReader.committed(kafka, limits.patience())) {
      reader.read(tail, this::add);
    }
    this.reach = wanted;
    return this;
  }

  private boolean add(ConsumerRecord<byte[], byte[]> record) {
    try {
      byte[] value = Objects.requireNonNullElse(record.value(), new byte[0]);
      Batch batch =
          Batch.parse(
              EventTable.RECEIPTS, value, record.topic(), record.partition(), record.offset());
      Instant published = Instant.ofEpochMilli(record.timestamp());
      batch.events().forEach(row -> add(Receipt.of(row, batch.channel(), published)));
    } catch (BatchException e) {
      // The archive job makes a dead letter of it, or stops and so shows as lag.
    }
    return true;
  }

  private void add(Receipt receipt) {
    if (receipt.messages() == 0) {
      return;
    }

    if (!receipt.published().isBefore(channelsSince)) {
      channels.computeIfAbsent(receipt.channel(), unused -> new Traffic()).add(receipt, true);
    }
    WatchedFeed feed = limits.feedOf(receipt.input());
    if (feed != null) {
      boolean isInWindow = receipt.published().isAfter(now.minus(limits.errorWindow()));
      feeds.computeIfAbsent(feed.name(), unused -> new Traffic()).add(receipt, isInWindow);
    }
  }
}
