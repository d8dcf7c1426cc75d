package io.tapelake.jobs.live;

import io.tapelake.events.kafka.KafkaSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads each shard of both live topics in the order of publication. Flink's own Kafka source reads
 * partitions at their own pace, so after a restart one topic would run ahead and make the other
 * late.
 */
final class ShardSource implements Source<ShardRecord, ShardSplit, List<ShardSplit>> {
  private final KafkaSettings kafka;

  ShardSource(KafkaSettings kafka) {
    this.kafka = kafka;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<ShardRecord, ShardSplit> createReader(SourceReaderContext context) {
    return new ShardReader(new ShardFetcher(kafka));
  }

  @Override
  public SplitEnumerator<ShardSplit, List<ShardSplit>> createEnumerator(
      SplitEnumeratorContext<ShardSplit> context) {
    return new Dealer(
        context,
        IntStream.range(0, kafka.shards()).mapToObj(shard -> new ShardSplit(shard, 0, 0)).toList());
  }

  @Override
  public SplitEnumerator<ShardSplit, List<ShardSplit>> restoreEnumerator(
      SplitEnumeratorContext<ShardSplit> context, List<ShardSplit> undealt) {
    return new Dealer(context, undealt);
  }

  @Override
  public SimpleVersionedSerializer<ShardSplit> getSplitSerializer() {
    return new ShardSplit.Serializer();
  }

  @Override
  public SimpleVersionedSerializer<List<ShardSplit>> getEnumeratorCheckpointSerializer() {
    return new ShardSplit.ListSerializer();
  }

  private static final class Dealer implements SplitEnumerator<ShardSplit, List<ShardSplit>> {
    private final SplitEnumeratorContext<ShardSplit> context;
    private final List<ShardSplit> undealt;

    Dealer(SplitEnumeratorContext<ShardSplit> context, List<ShardSplit> undealt) {
      this.context = context;
      this.undealt = new ArrayList<>(undealt);
    }

    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    @Override
    public void addSplitsBack(List<ShardSplit> splits, int subtask) {
      undealt.addAll(splits);
    }

    @Override
    public void addReader(int subtask) {
      for (ShardSplit split : List.copyOf(undealt)) {
        if (split.shard() % context.currentParallelism() == subtask) {
          undealt.remove(split);
          context.assignSplit(split, subtask);
        }
      }
    }

    @Override
    public List<ShardSplit> snapshotState(long checkpointId) {
      return List.copyOf(undealt);
    }

    @Override
    public void close() {}
  }
}
