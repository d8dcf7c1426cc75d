package io.tapelake.jobs.live;

import org.jspecify.annotations.Nullable;

/**
 * A Kafka record of one shard, or without a value, word that none is waiting. It is public for
 * Flink's serializer alone, and is never stored.
 *
 * @param millis when the record was published, or when none was waiting
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost.
public record ShardRecord(
    int shard, boolean orders, long offset, long millis, byte @Nullable [] value) {

  static ShardRecord tick(int shard, long millis) {
    return new ShardRecord(shard, false, 0, millis, null);
  }
}
