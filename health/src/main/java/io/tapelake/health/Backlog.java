package io.tapelake.health;

import com.google.protobuf.InvalidProtocolBufferException;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.events.v1.EventBatch;
import io.tapelake.tables.Progress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka holds beyond the end of one table. Offsets alone cannot tell, since transaction
 * markers, aborted records and heartbeats take offsets too, so the records are read.
 */
final class Backlog {
  // However slow the machine, the few heartbeats after a last commit are read to their end.
  private static final int LEAST_RECORDS = 1000;

  final Waiting total = new Waiting();
  final Map<String, Waiting> byChannel = new HashMap<>();
  final Instant at;

  /** Why the table can never catch up; each completes "cannot go on:". */
  final List<String> losses = new ArrayList<>();

  /** Whether there was too much to read, so that the rest was counted by its offsets. */
  boolean isCut;

  /** The shortest among the topics; null if they keep their records for ever. */
  @Nullable Duration retention;

  private final Set<TopicPartition> withRows = new HashSet<>();
  private int read;

  private Backlog(Instant at) {
    this.at = at;
  }

  /** The progress must have been read before this call, so that it cannot be ahead of the ends. */
  static Backlog read(
      KafkaSettings kafka,
      EventTable source,
      Progress progress,
      Limits limits,
      Duration time,
      Clock clock)
      throws ExecutionException, InterruptedException {
    List<String> topics = Topics.of(kafka, source);
    progress.requireOnly(topics);
    TopicEnds ends = TopicEnds.read(kafka, topics, clock);
    Backlog backlog = new Backlog(ends.at());

    Map<TopicPartition, RangeReader.Range> committed = new HashMap<>();
    ends.spans()
        .forEach(
            (partition, span) ->
                committed.put(
                    partition,
                    new RangeReader.Range(
                        backlog.firstNeeded(partition, span, progress), span.stable())));

    Map<TopicPartition, Long> reached;
    try (RangeReader reader = RangeReader.committed(kafka, limits.patience())) {
      Deadline budget = Deadline.in(time);
      reached = reader.read(committed, record -> backlog.count(record, budget));
    }

    Map<TopicPartition, RangeReader.Range> unread = new HashMap<>();
    ends.spans()
        .forEach(
            (partition, span) -> {
              long from = reached.getOrDefault(partition, span.end());
              backlog.isCut |= from < span.stable();
              if (from < span.end() && backlog.withRows.contains(partition)) {
                backlog.total.add(span.end() - from, null);
              } else if (from < span.end()) {
                unread.put(partition, new RangeReader.Range(from, span.end()));
              }
            });
    backlog.peek(kafka, unread, limits);
    return backlog;
  }

  /** All that Kafka had committed before this time is in the table; null if rows are lost. */
  @Nullable Instant completeThrough() {
    return losses.isEmpty() ? at.minus(total.age(at)) : null;
  }

  private long firstNeeded(TopicPartition partition, TopicEnds.Span span, Progress progress) {
    Duration kept = span.retention();
    if (kept != null && (retention == null || kept.compareTo(retention) < 0)) {
      this.retention = kept;
    }

    String topicId = progress.topicId(partition.topic());
    long next = progress.next(partition.topic(), partition.partition());
    if (topicId != null && !topicId.equals(span.topicId())) {
      losses.add("topic " + partition.topic() + " was deleted and made again");
    } else if (next < span.start() || next > span.end()) {
      losses.add("it needs offset " + next + " of " + partition + ", which Kafka no longer has");
    } else {
      return next;
    }
    return span.start();
  }

  private boolean count(ConsumerRecord<byte[], byte[]> record, Deadline budget) {
    String channel = channelWithRows(record.value());
    if (channel != null) {
      Instant published = Instant.ofEpochMilli(record.timestamp());
      total.add(1, published);
      byChannel.computeIfAbsent(channel, unused -> new Waiting()).add(1, published);
      withRows.add(new TopicPartition(record.topic(), record.partition()));
    }
    return ++read < LEAST_RECORDS || !budget.hasPassed();
  }

  // An open transaction holds the archive job up too, and hides the committed rows behind it.
  private void peek(
      KafkaSettings kafka, Map<TopicPartition, RangeReader.Range> unread, Limits limits) {
    if (unread.isEmpty()) {
      return;
    }

    try (RangeReader reader = RangeReader.uncommitted(kafka, limits.patience())) {
      reader.read(
          unread,
          record -> {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            long end = Objects.requireNonNull(unread.get(partition)).to();
            total.add(end - record.offset(), Instant.ofEpochMilli(record.timestamp()));
            return false;
          });
    }
  }

  /** Null for a heartbeat. A record that is no batch waits too, to become a dead letter. */
  private static @Nullable String channelWithRows(byte @Nullable [] value) {
    try {
      EventBatch batch = EventBatch.parseFrom(Objects.requireNonNullElse(value, new byte[0]));
      return batch.getRowCount() == 0 && batch.hasHeartbeatNs() ? null : batch.getChannel();
    } catch (InvalidProtocolBufferException e) {
      return "";
    }
  }
}
