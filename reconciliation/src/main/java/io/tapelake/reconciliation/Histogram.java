package io.tapelake.reconciliation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts times in a bounded number of slices, which widen as they need to. */
final class Histogram {
  private static final int MAX_SLICES = 1 << 16;

  private TreeMap<Long, Long> counts = new TreeMap<>();
  private int shift;

  void add(long time) {
    counts.merge(time >> shift, 1L, Long::sum);
    while (counts.size() > MAX_SLICES) {
      TreeMap<Long, Long> wider = new TreeMap<>();
      counts.forEach((slice, count) -> wider.merge(slice >> 1, count, Long::sum));
      this.counts = wider;
      shift++;
    }
  }

  /** The times, in order, that divide all into parts of about this many. */
  List<Long> boundaries(long size) {
    List<Long> boundaries = new ArrayList<>();
    long filled = 0;
    for (Map.Entry<Long, Long> slice : counts.entrySet()) {
      if (filled >= size) {
        boundaries.add(slice.getKey() << shift);
        filled = 0;
      }

      filled += slice.getValue();
    }

    return boundaries;
  }
}
