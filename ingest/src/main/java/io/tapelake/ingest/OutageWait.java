package io.tapelake.ingest;

import io.tapelake.catalog.Outages;
import io.tapelake.events.TapelakeException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Sits out an outage of the catalog, however long, and says so. Not thread-safe. */
final class OutageWait {
  private static final Duration POLL = Duration.ofMillis(500);

  private final Consumer<String> warnings;
  private int count;

  OutageWait(Consumer<String> warnings) {
    this.warnings = warnings;
  }

  /** Repeats a step for as long as it fails only because the catalog cannot be reached. */
  <T> T outlast(Supplier<T> step) {
    for (boolean isFirst = true; ; isFirst = false) {
      try {
        return step.get();
      } catch (RuntimeException e) {
        if (!Outages.explain(e)) {
          throw e;
        }
      }

      if (isFirst) {
        this.count++;
        warnings.accept(
            "The catalog is not answering. Waiting for it; what has been read is safe in Kafka.");
      }

      pause(POLL, "the catalog");
    }
  }

  /** How many outages there have been. */
  int count() {
    return count;
  }

  static void pause(Duration length, String awaited) {
    try {
      Thread.sleep(length.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot wait for " + awaited + ": interrupted.");
    }
  }
}
