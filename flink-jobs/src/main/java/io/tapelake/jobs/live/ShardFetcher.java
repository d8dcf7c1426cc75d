package io.tapelake.jobs.live;

import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Merges each shard's two partitions by publish time. A record goes on once the other partition has
 * shown a later one, or has none waiting.
 */
final class ShardFetcher {
  private static final Logger LOG = LoggerFactory.getLogger(ShardFetcher.class);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int MOST_QUEUED = 64;

  // Ticks end waits, so they come often after a record and seldom when all is quiet.
  private static final long BUSY_MILLIS = 5000;
  private static final long BUSY_TICK_MILLIS = 40;
  private static final long QUIET_TICK_MILLIS = 1000;

  private final KafkaSettings kafka;
  private final Consumer<byte[], byte[]> consumer;
  private final Queue<ShardSplit> added = new ConcurrentLinkedQueue<>();
  private final List<Shard> shards = new ArrayList<>();
  private final Map<TopicPartition, Lane> lanes = new HashMap<>();
  private long previousPoll;

  ShardFetcher(KafkaSettings kafka) {
    this.kafka = kafka;
    this.consumer = kafka.consumer();
  }

  /** May be called from any thread. */
  void add(List<ShardSplit> splits) {
    added.addAll(splits);
  }

  /** May be called from any thread. */
  void interrupt() {
    consumer.wakeup();
  }

  List<ShardRecord> fetch() {
    for (ShardSplit split = added.poll(); split != null; split = added.poll()) {
      shards.add(
          new Shard(
              split.shard(),
              lane(EventTable.MARKET_DATA, split.shard(), split.marketData()),
              lane(EventTable.ORDERS, split.shard(), split.orders())));
    }

    if (shards.isEmpty()) {
      LockSupport.parkNanos(POLL.toNanos());
      return List.of();
    }

    // This poll may answer from a fetch that the one before it sent.
    long emptyAt = previousPoll;
    this.previousPoll = System.currentTimeMillis();
    poll();
    List<ShardRecord> records = new ArrayList<>();
    for (Shard shard : shards) {
      shard.drain(records, emptyAt);
    }

    return records;
  }

  void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private Lane lane(EventTable table, int shard, long offset) {
    TopicPartition partition = new TopicPartition(Topics.of(kafka, table).get(0), shard);
    Lane lane = new Lane(partition, table == EventTable.ORDERS);
    lanes.put(partition, lane);
    consumer.assign(List.copyOf(lanes.keySet()));
    if (offset == 0) {
      consumer.seekToBeginning(List.of(partition));
    } else {
      consumer.seek(partition, offset);
    }

    return lane;
  }

  private void poll() {
    try {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        Objects.requireNonNull(lanes.get(new TopicPartition(record.topic(), record.partition())))
            .add(record);
      }
    } catch (OffsetOutOfRangeException e) {
      LOG.warn(
          "Kafka no longer has {}, so the live job goes on from its oldest records. Run surveil for"
              + " the days between.",
          e.offsetOutOfRangePartitions());
      consumer.seekToBeginning(e.partitions());
    }
  }

  private final class Lane {
    private final TopicPartition partition;
    private final boolean orders;
    private final Deque<ShardRecord> queue = new ArrayDeque<>();
    private boolean paused;

    Lane(TopicPartition partition, boolean orders) {
      this.partition = partition;
      this.orders = orders;
    }

    void add(ConsumerRecord<byte[], byte[]> record) {
      byte[] value = Objects.requireNonNullElse(record.value(), new byte[0]);
      queue.add(
          new ShardRecord(record.partition(), orders, record.offset(), record.timestamp(), value));
    }

    boolean isExhausted() {
      return queue.isEmpty() && consumer.currentLag(partition).orElse(1) <= 0;
    }

    boolean isNext(Lane other) {
      return !queue.isEmpty()
          && (other.queue.isEmpty()
              ? other.isExhausted()
              : queue.getFirst().millis() <= other.queue.getFirst().millis());
    }

    void pauseIfFull() {
      if (paused != (queue.size() >= MOST_QUEUED)) {
        this.paused = !paused;
        if (paused) {
          consumer.pause(List.of(partition));
        } else {
          consumer.resume(List.of(partition));
        }
      }
    }
  }

  private static final class Shard {
    private final int number;
    private final Lane marketData;
    private final Lane orders;
    private long lastRecord;
    private long lastTick;

    Shard(int number, Lane marketData, Lane orders) {
      this.number = number;
      this.marketData = marketData;
      this.orders = orders;
    }

    void drain(List<ShardRecord> records, long emptyAt) {
      while (true) {
        if (marketData.isNext(orders)) {
          records.add(marketData.queue.removeFirst());
        } else if (orders.isNext(marketData)) {
          records.add(orders.queue.removeFirst());
        } else {
          break;
        }

        this.lastRecord = emptyAt;
      }

      marketData.pauseIfFull();
      orders.pauseIfFull();
      long interval = emptyAt - lastRecord < BUSY_MILLIS ? BUSY_TICK_MILLIS : QUIET_TICK_MILLIS;
      if (emptyAt - Math.max(lastTick, lastRecord) >= interval
          && marketData.isExhausted()
          && orders.isExhausted()) {
        records.add(ShardRecord.tick(number, emptyAt));
        this.lastTick = emptyAt;
      }
    }
  }
}
