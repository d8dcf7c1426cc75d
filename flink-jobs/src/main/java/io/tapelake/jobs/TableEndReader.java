package io.tapelake.jobs;

import io.tapelake.jobs.Messages.Fetched;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;

/** Runs a {@link Fetcher} one poll ahead on its own thread, as a task's thread must not block. */
final class TableEndReader implements SourceReader<Fetched, SourceSplit> {
  private final Fetcher fetcher;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "archive-fetcher"));
  private CompletableFuture<List<Fetched>> next = CompletableFuture.completedFuture(List.of());

  TableEndReader(Fetcher fetcher) {
    this.fetcher = fetcher;
  }

  @Override
  public void start() {}

  @Override
  public InputStatus pollNext(ReaderOutput<Fetched> output) throws Exception {
    if (!next.isDone()) {
      return InputStatus.NOTHING_AVAILABLE;
    }

    List<Fetched> fetched;
    try {
      fetched = next.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }

    this.next = CompletableFuture.supplyAsync(fetcher::fetch, thread);
    fetched.forEach(output::collect);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return next.handle((fetched, failure) -> null);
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
    thread.execute(fetcher::close);
    thread.shutdown();
    thread.awaitTermination(10, TimeUnit.SECONDS);
  }
}
