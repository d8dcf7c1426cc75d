package io.tapelake.http;

import io.tapelake.events.channels.SequenceRange;
import java.util.ArrayList;
import java.util.List;

/** The numbers that a channel has, as ranges in order. */
record Position(List<SequenceRange> ranges) {
  boolean isEmpty() {
    return ranges.isEmpty();
  }

  long first() {
    return ranges.get(0).first();
  }

  long last() {
    return ranges.get(ranges.size() - 1).last();
  }

  long next() {
    return isEmpty() ? 1 : last() + 1;
  }

  boolean has(long sequence) {
    int low = 0;
    int high = ranges.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      if (sequence < ranges.get(middle).first()) {
        high = middle - 1;
      } else if (sequence > ranges.get(middle).last()) {
        low = middle + 1;
      } else {
        return true;
      }
    }

    return false;
  }

  long missing() {
    long had = ranges.stream().mapToLong(range -> range.last() - range.first() + 1).sum();
    return isEmpty() ? 0 : last() - first() + 1 - had;
  }

  /** The earliest gaps, up to {@link Limits#LISTED}. */
  List<SequenceRange> gaps() {
    List<SequenceRange> gaps = new ArrayList<>();
    for (int i = 1; i < ranges.size() && i <= Limits.LISTED; i++) {
      gaps.add(new SequenceRange(ranges.get(i - 1).last() + 1, ranges.get(i).first() - 1));
    }

    return gaps;
  }
}
