package io.tapelake.jobs.live;

import io.tapelake.jobs.ReadAhead;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;

/** Emits what a {@link ShardFetcher} reads, and keeps the offsets of what it has emitted. */
final class ShardReader implements SourceReader<ShardRecord, ShardSplit> {
  private final ShardFetcher fetcher;
  private final ReadAhead<ShardRecord> ahead;
  private final Map<Integer, ShardSplit> splits = new TreeMap<>();

  ShardReader(ShardFetcher fetcher) {
    this.fetcher = fetcher;
    this.ahead = new ReadAhead<>("live-fetcher", fetcher::fetch);
  }

  @Override
  public void start() {}

  @Override
  public InputStatus pollNext(ReaderOutput<ShardRecord> output) throws Exception {
    return ahead.emit(
        record -> {
          if (record.value() != null) {
            splits.computeIfPresent(record.shard(), (shard, split) -> split.after(record));
          }

          output.collect(record);
        });
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return ahead.isAvailable();
  }

  @Override
  public List<ShardSplit> snapshotState(long checkpointId) {
    return List.copyOf(splits.values());
  }

  @Override
  public void addSplits(List<ShardSplit> added) {
    added.forEach(split -> splits.put(split.shard(), split));
    fetcher.add(added);
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws InterruptedException {
    fetcher.interrupt();
    ahead.close(fetcher::close);
  }
}
