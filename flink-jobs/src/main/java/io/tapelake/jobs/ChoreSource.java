package io.tapelake.jobs;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a chore and emits nothing. The chore has a thread of its own, because Flink ends the
 * whole process, and with it other jobs, if a task's thread is slow to obey a cancellation.
 */
final class ChoreSource extends SplitlessSource<Void> {
  private static final Duration FIRST_ROUND_WAIT = Duration.ofSeconds(5);

  private final Chore chore;
  private final CatalogSettings catalog;

  ChoreSource(Chore chore, CatalogSettings catalog) {
    this.chore = chore;
    this.catalog = catalog;
  }

  @Override
  public SourceReader<Void, SourceSplit> createReader(SourceReaderContext context) {
    Leftovers.endWithJob(context);
    return new Reader();
  }

  private final class Reader implements SourceReader<Void, SourceSplit> {
    private final Thread thread = new Thread(this::repeat, chore.uid());
    private final CountDownLatch firstRound = new CountDownLatch(1);
    private final CompletableFuture<Void> failed = new CompletableFuture<>();
    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    /** Flink shows the task as running once this returns, which one that keeps failing must not. */
    @Override
    @SuppressWarnings("ReturnValueIgnored") // A long first round is catching up.
    public void start() {
      thread.setDaemon(true);
      thread.start();
      try {
        firstRound.await(FIRST_ROUND_WAIT.toMillis(), TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }

      rethrow();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Void> output) {
      rethrow();
      return InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return failed;
    }

    @Override
    public List<SourceSplit> snapshotState(long checkpointId) {
      return List.of();
    }

    @Override
    public void addSplits(List<SourceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    // A round that outlasts this is one more writer, which every chore allows for.
    @Override
    public void close() {
      this.closed = true;
      thread.interrupt();
    }

    // An Error is caught too: a thread that died unseen would look like a quiet lake.
    private void repeat() {
      try (Lake lake = Lake.open(catalog)) {
        Chore.Round round = chore.on(lake);
        Pace pace = new Pace(chore.shortestPause());
        while (!closed) {
          long start = System.nanoTime();
          Chore.Outcome outcome = round.run();
          firstRound.countDown();
          Thread.sleep(pace.after(outcome, Duration.ofNanos(System.nanoTime() - start)).toMillis());
        }
      } catch (InterruptedException | RuntimeException | Error e) {
        this.failure = e;
        failed.complete(null);
        firstRound.countDown();
      }
    }

    private void rethrow() {
      Throwable cause = failure;
      if (cause != null) {
        ExceptionUtils.rethrow(cause);
      }
    }
  }
}
