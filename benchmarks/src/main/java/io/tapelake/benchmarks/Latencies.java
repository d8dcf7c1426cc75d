package io.tapelake.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Every sample is kept, so percentiles are exact. */
final class Latencies {
  private final List<Long> nanos = new ArrayList<>();

  void add(long sample) {
    nanos.add(sample);
  }

  void addAll(Latencies others) {
    nanos.addAll(others.nanos);
  }

  /** The count, then the median, the 99th percentile and the longest in milliseconds. */
  String cells() {
    if (nanos.isEmpty()) {
      return "0 | | |";
    }

    return String.format(
        Locale.ROOT, "%,d | %.0f | %.0f | %.0f", nanos.size(), millis(50), millis(99), millis(100));
  }

  double millis(int percent) {
    Collections.sort(nanos);
    return nanos.get((int) ((nanos.size() * (long) percent + 99) / 100) - 1) / 1e6;
  }
}
