package io.tapelake.fix;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.live.CommitPace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import quickfix.SessionID;

/**
 * The one thread that decodes and commits for all of a feed's sessions, in the order in which it is
 * told to. It commits when it runs out of work, and every 20 ms if it can. Thread-safe.
 */
final class Recorder {
  private static final int MAX_WAITING_BYTES = 16 << 20;
  private static final int STEP_WEIGHT = 64;
  private static final int ROOM_POLL_MILLIS = 50;

  private record Step(int weight, Runnable action) {}

  private final LiveDecoder decoder;
  private final BlockingQueue<Step> steps = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(MAX_WAITING_BYTES);
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  // Only the recorder's thread uses these.
  private final Map<SessionStore, Integer> advanced = new LinkedHashMap<>();
  private final List<Runnable> afterCommit = new ArrayList<>();
  private boolean stopping;

  private final List<CompletableFuture<Boolean>> waiters = new ArrayList<>();

  private Recorder(LiveDecoder decoder) {
    this.decoder = decoder;
  }

  /** Takes over the decoder, and closes it at the end. */
  static Recorder start(String feed, LiveDecoder decoder) {
    Recorder recorder = new Recorder(decoder);
    new Thread(recorder::run, "fix-recorder-" + feed).start();
    return recorder;
  }

  void record(SessionID session, Arrival arrival) {
    add(arrival.weight(), () -> decoder.decode(session, arrival));
  }

  void gap(SessionID session, long first, long last) {
    add(STEP_WEIGHT, () -> decoder.gap(session, first, last));
  }

  /** Saves the number in the store once Kafka has all that was recorded before. */
  void advance(SessionStore store, int nextTarget) {
    add(STEP_WEIGHT, () -> advanced.put(store, nextTarget));
  }

  /** Waits until Kafka has all that was recorded so far. Returns false if it never will. */
  boolean flush() {
    CompletableFuture<Boolean> flushed = new CompletableFuture<>();
    synchronized (waiters) {
      if (hasEnded()) {
        return false;
      }

      waiters.removeIf(CompletableFuture::isDone);
      waiters.add(flushed);
    }

    add(STEP_WEIGHT, () -> afterCommit.add(() -> flushed.complete(true)));
    return flushed.join();
  }

  boolean hasEnded() {
    return ended.isDone();
  }

  /** Waits until the recorder has failed. {@link #finish} then throws the cause. */
  void awaitFailure() throws InterruptedException {
    try {
      ended.get();
    } catch (ExecutionException e) {
      // Left for finish(), so that the sessions are closed first.
    }
  }

  /** Commits what is left and ends the thread, or throws what has ended it. */
  void finish() {
    add(STEP_WEIGHT, () -> this.stopping = true);
    Throwable failure = ended.handle((unused, cause) -> cause).join();
    if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    } else if (failure != null) {
      throw new TapelakeException("Cannot record FIX messages: " + failure, failure);
    }
  }

  // After the end a step is dropped, which is safe: no later step can then save a number.
  private void add(int weight, Runnable action) {
    boolean interrupted = false;
    while (!hasEnded()) {
      try {
        if (room.tryAcquire(weight, ROOM_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          steps.add(new Step(weight, action));
          break;
        }
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }

    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    Throwable failure = null;
    try (decoder) {
      CommitPace pace = new CommitPace();
      while (!stopping) {
        Step step = steps.take();
        pace.resume();
        while (step != null) {
          step.action().run();
          room.release(step.weight());
          step = pace.isOverdue() ? null : steps.poll();
        }

        pace.commit(this::commit, !pace.isOverdue());
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      failure = e;
    }

    synchronized (waiters) {
      if (failure == null) {
        ended.complete(null);
      } else {
        ended.completeExceptionally(failure);
      }

      waiters.forEach(waiter -> waiter.complete(false));
    }
  }

  private void commit() {
    decoder.commit();
    for (Map.Entry<SessionStore, Integer> next : advanced.entrySet()) {
      try {
        next.getKey().saveNextTarget(next.getValue());
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot save a FIX sequence number: " + e.getMessage(), e);
      }
    }

    advanced.clear();
    afterCommit.forEach(Runnable::run);
    afterCommit.clear();
  }
}
