package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.LiveFeed;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** A live feed on a thread of its own. */
final class Running implements AutoCloseable {
  static final Clock CLOCK = Clock.fixed(Packets.START, ZoneOffset.UTC);

  final CompletableFuture<Exception> ending = new CompletableFuture<>();
  final String ready;

  private final Thread thread;

  Running(LiveFeed feed, Store store) throws InterruptedException {
    this.thread =
        new Thread(
            () -> {
              try {
                feed.run(store);
              } catch (IOException | InterruptedException | RuntimeException e) {
                ending.complete(e);
                store.ready.add("failed: " + e);
              }
            });
    store.ready.clear();
    thread.start();
    this.ready = store.ready.take();
  }

  /** Takes keys as {@code key=value}. */
  static FeedSettings settings(String... keys) {
    Map<String, String> values = new HashMap<>();
    for (String key : keys) {
      values.put(key.substring(0, key.indexOf('=')), key.substring(key.indexOf('=') + 1));
    }

    return new FeedSettings("test", values, Path.of("tapelake.properties"));
  }

  void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      assertThat(ending).isNotDone();
      Thread.sleep(2);
    }
  }

  @Override
  public void close() throws InterruptedException {
    thread.interrupt();
    thread.join();
  }
}
