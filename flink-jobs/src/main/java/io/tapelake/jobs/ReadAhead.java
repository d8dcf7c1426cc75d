package io.tapelake.jobs;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.core.io.InputStatus;

/** Runs a source's fetch one step ahead on its own thread, as a task's thread must not block. */
public final class ReadAhead<T> {
  private final Supplier<List<T>> fetch;
  private final ExecutorService thread;
  private CompletableFuture<List<T>> next = CompletableFuture.completedFuture(List.of());

  public ReadAhead(String threadName, Supplier<List<T>> fetch) {
    this.fetch = fetch;
    this.thread = Executors.newSingleThreadExecutor(task -> new Thread(task, threadName));
  }

  /** Gives what has been fetched, if anything, or throws what the fetch threw. */
  public InputStatus emit(Consumer<T> output) throws Exception {
    if (!next.isDone()) {
      return InputStatus.NOTHING_AVAILABLE;
    }

    List<T> fetched;
    try {
      fetched = next.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }

    this.next = CompletableFuture.supplyAsync(fetch, thread);
    fetched.forEach(output);
    return InputStatus.MORE_AVAILABLE;
  }

  public CompletableFuture<Void> isAvailable() {
    return next.handle((fetched, failure) -> null);
  }

  /** Runs the last step on the fetching thread, and ends it. */
  public void close(Runnable last) throws InterruptedException {
    thread.execute(last);
    thread.shutdown();
    thread.awaitTermination(10, TimeUnit.SECONDS);
  }
}
