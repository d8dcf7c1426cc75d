package io.tapelake.jobs;

import io.tapelake.jobs.Messages.Fetched;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;

/** Emits what a {@link Fetcher} reads. */
final class TableEndReader implements SourceReader<Fetched, SourceSplit> {
  private final Fetcher fetcher;
  private final ReadAhead<Fetched> ahead;

  TableEndReader(Fetcher fetcher) {
    this.fetcher = fetcher;
    this.ahead = new ReadAhead<>("archive-fetcher", fetcher::fetch);
  }

  @Override
  public void start() {}

  @Override
  public InputStatus pollNext(ReaderOutput<Fetched> output) throws Exception {
    return ahead.emit(output::collect);
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return ahead.isAvailable();
  }

  @Override
  public List<SourceSplit> snapshotState(long checkpointId) {
    return List.of();
  }

  @Override
  public void addSplits(List<SourceSplit> splits) {}

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws InterruptedException {
    fetcher.interrupt();
    ahead.close(fetcher::close);
  }
}
