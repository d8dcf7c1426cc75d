package io.tapelake.jobs.live;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How far a task's slowest shard is behind Kafka, in publish time. The job commits no offsets, so
 * Kafka's own tools cannot tell. Ticks move a quiet shard on. Thread-safe.
 */
final class ShardLag {
  private final Map<Integer, Long> reachedMillis = new ConcurrentHashMap<>();

  void reached(int shard, long publishMillis) {
    reachedMillis.merge(shard, publishMillis, Math::max);
  }

  long millis(long now) {
    return now - reachedMillis.values().stream().reduce(now, Math::min);
  }
}
