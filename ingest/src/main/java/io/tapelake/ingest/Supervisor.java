package io.tapelake.ingest;

import io.tapelake.events.Event;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveFeed;
import io.tapelake.events.live.LiveSink;
import io.tapelake.events.live.Selection;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Keeps one feed running. */
final class Supervisor implements Gateway {
  private static final int LONGEST_PAUSE_FACTOR = 32;
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(20);

  private final String name;
  private final LiveFeed feed;
  private final FeedStore store;
  private final Consumer<String> log;
  private final Duration firstPause;
  private final Thread thread;
  private final CompletableFuture<Boolean> firstReady = new CompletableFuture<>();
  private volatile boolean stopping;

  Supervisor(
      String name, LiveFeed feed, FeedStore store, Consumer<String> log, Duration firstPause) {
    this.name = name;
    this.feed = feed;
    this.store = store;
    this.log = log;
    this.firstPause = firstPause;
    this.thread = new Thread(this::keepRunning, "feed-" + name);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
    try {
      firstReady.join();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new TapelakeException("Cannot start feed " + name + ". " + sentence(cause), cause);
    }
  }

  void stop() {
    this.stopping = true;
    thread.interrupt();
  }

  void awaitEnd() {
    try {
      thread.join(STOP_TIMEOUT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }

    if (thread.isAlive()) {
      say("It has not stopped in time.");
    }
  }

  @Override
  public LiveSink open() {
    return store.open(this::say);
  }

  @Override
  public void replay(Selection selection, Consumer<Event> rows) {
    store.replay(selection, rows);
  }

  @Override
  public void ready(String what) {
    log.accept("Feed " + name + " " + what + ".");
    firstReady.complete(true);
  }

  @Override
  public void say(String sentence) {
    log.accept("Feed " + name + ": " + sentence);
  }

  private void keepRunning() {
    Duration longestPause = firstPause.multipliedBy(LONGEST_PAUSE_FACTOR);
    Duration pause = firstPause;
    while (!stopping) {
      long start = System.nanoTime();
      Throwable failure = runOnce();
      if (stopping || firstReady.completeExceptionally(failure)) {
        break;
      }

      if (System.nanoTime() - start > longestPause.toNanos()) {
        pause = firstPause;
      }

      say(sentence(failure) + " Starting again in " + pause.toSeconds() + " s.");
      try {
        Thread.sleep(pause.toMillis());
      } catch (InterruptedException e) {
        // The loop's condition decides.
      }

      pause = pause.equals(longestPause) ? pause : pause.multipliedBy(2);
    }

    firstReady.complete(false);
  }

  // An Error is caught too: a thread that died unseen would look like a quiet feed.
  private Throwable runOnce() {
    try {
      feed.run(this);
      return new TapelakeException("It ended.");
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      return e;
    }
  }

  private static String sentence(Throwable failure) {
    if (failure instanceof TapelakeException) {
      return String.valueOf(failure.getMessage());
    }

    StackTraceElement[] stack = failure.getStackTrace();
    boolean isFault = !(failure instanceof IOException) && stack.length > 0;
    return "It failed with " + failure + (isFault ? " at " + stack[0] : "") + ".";
  }
}
