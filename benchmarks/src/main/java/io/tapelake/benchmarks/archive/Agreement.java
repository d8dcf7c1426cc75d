package io.tapelake.benchmarks.archive;

import io.tapelake.events.TapelakeException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Fails a run unless every table that it is shown has one row for each event, and the same rows.
 */
final class Agreement {
  private final long events;
  private @Nullable String first;
  private long checksum;

  Agreement(long events) {
    this.events = events;
  }

  long events() {
    return events;
  }

  void checkCount(String contender, long rows) {
    if (rows != events) {
      throw new TapelakeException(
          "Cannot compare the jobs: '%s' stored %d rows for %d events."
              .formatted(contender, rows, events));
    }
  }

  void check(String contender, Output output) {
    checkCount(contender, output.rows());
    if (first == null) {
      this.first = contender;
      this.checksum = output.checksum();
    } else if (output.checksum() != checksum) {
      throw new TapelakeException(
          "Cannot compare the jobs: '%s' and '%s' stored different rows."
              .formatted(first, contender));
    }
  }

  String summary() {
    return String.format(
        Locale.ROOT, "Every table holds %,d rows. The checksum is %016x.", events, checksum);
  }
}
