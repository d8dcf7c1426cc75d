package io.tapelake.events.kafka;

import io.tapelake.events.BatchBuilder;
import io.tapelake.events.BatchBuilder.Packed;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Shards;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One channel's rows of one table, in batches by shard, until they are sent. */
final class ShardedRows {
  private static final long NO_TIME = Long.MIN_VALUE;

  private final String channel;
  private final BatchBuilder[] builders;
  private final List<Packed> full = new ArrayList<>();
  private long latestNs = NO_TIME;

  ShardedRows(EventTable table, String channel, int shards) {
    this.channel = channel;
    this.builders = new BatchBuilder[shards];
    Arrays.setAll(builders, unused -> new BatchBuilder(table));
  }

  /** Returns roughly how many bytes the row holds. */
  int add(Event row, Shards shards) {
    int shard = builders.length == 1 ? 0 : shards.holding(row.string(Column.SYMBOL));
    int bytes = builders[shard].add(row);
    if (row.has(Column.TS_NS)) {
      latestNs = Math.max(latestNs, row.number(Column.TS_NS));
    }

    if (builders[shard].isFull()) {
      full.add(take(shard));
    }

    return bytes;
  }

  /** All batches in order. Each shard's last has the heartbeat, even if that is all it has. */
  List<Packed> finish() {
    List<Packed> batches = new ArrayList<>(full);
    for (int shard = 0; shard < builders.length; shard++) {
      if (latestNs != NO_TIME) {
        Packed last = take(shard);
        last.header().setHeartbeatNs(latestNs);
        batches.add(last);
      } else if (!builders[shard].isEmpty()) {
        batches.add(take(shard));
      }
    }

    return batches;
  }

  private Packed take(int shard) {
    Packed batch = builders[shard].pack();
    batch.header().setChannel(channel).setShard(shard).setShardCount(builders.length);
    return batch;
  }
}
