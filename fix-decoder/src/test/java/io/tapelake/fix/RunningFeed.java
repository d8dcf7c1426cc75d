package io.tapelake.fix;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.live.FeedSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** One run of a feed of the session FIRM to BROKER, on a thread of its own. */
final class RunningFeed implements AutoCloseable {
  static final String ACCEPTOR = "ConnectionType=acceptor\nSocketAcceptPort=0\n";
  static final Duration PATIENCE = Duration.ofSeconds(30);

  final String readiness;

  private final CompletableFuture<Exception> end = new CompletableFuture<>();
  private final Thread thread;

  RunningFeed(Path folder, MemoryGateway gateway, String lines) throws IOException {
    FixFeed feed = feed(folder, lines);
    this.thread =
        new Thread(
            () -> {
              try {
                feed.run(gateway);
                end.complete(null);
              } catch (IOException | InterruptedException | RuntimeException e) {
                end.complete(e);
              }
            });
    thread.start();
    await(() -> end.isDone() || !gateway.readiness.isEmpty());
    this.readiness = gateway.readiness.poll();
  }

  static FixFeed feed(Path folder, String lines) throws IOException {
    Files.writeString(
        folder.resolve("fix.cfg"),
        "[DEFAULT]\nBeginString=FIX.4.4\n[SESSION]\nSenderCompID=FIRM\nTargetCompID=BROKER\n"
            + lines);
    Map<String, String> keys = Map.of("settings", "fix.cfg", "venue", "xnas");
    return new FixFeed(new FeedSettings("copy", keys, folder.resolve("tapelake.properties")));
  }

  static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
      LockSupport.parkNanos(2_000_000);
    }
  }

  int port() {
    assertThat(readiness).as("%s", end.getNow(null)).startsWith("accepts FIX on 127.0.0.1:");
    return Integer.parseInt(readiness.substring(readiness.indexOf(':') + 1));
  }

  /** Waits for the run to end by itself. */
  Exception failure() {
    return end.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  @Override
  public void close() {
    thread.interrupt();
    await(end::isDone);
  }
}
