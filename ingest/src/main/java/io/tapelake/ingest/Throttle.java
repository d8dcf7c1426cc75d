package io.tapelake.ingest;

import io.tapelake.events.TapelakeException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Holds a thread to so many rows a second. Not thread-safe. */
final class Throttle {
  static final long UNLIMITED = Long.MAX_VALUE;

  // Time spent waiting for something else earns no more of a burst than this.
  private static final double CREDIT_NANOS = Duration.ofMillis(500).toNanos();
  private static final double SHORTEST_PAUSE_NANOS = Duration.ofMillis(5).toNanos();

  private final double nanosPerRow;
  private final LongSupplier clock;
  private final LongConsumer pause;
  private long last;
  private double owedNanos;

  Throttle(long rowsPerSecond) {
    this(rowsPerSecond, System::nanoTime, Throttle::sleep);
  }

  Throttle(long rowsPerSecond, LongSupplier clock, LongConsumer pause) {
    if (rowsPerSecond < 1) {
      throw new IllegalArgumentException("Cannot keep to " + rowsPerSecond + " rows a second");
    }

    this.nanosPerRow = rowsPerSecond == UNLIMITED ? 0 : 1e9 / rowsPerSecond;
    this.clock = clock;
    this.pause = pause;
    this.last = clock.getAsLong();
  }

  void pass(int rows) {
    owedNanos += rows * nanosPerRow;
    if (owedNanos >= SHORTEST_PAUSE_NANOS) {
      long now = clock.getAsLong();
      this.owedNanos = Math.max(owedNanos - (now - last), -CREDIT_NANOS);
      this.last = now;
      if (owedNanos > 0) {
        pause.accept((long) owedNanos);
      }
    }
  }

  private static void sleep(long nanos) {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot go on: interrupted.", e);
    }
  }
}
