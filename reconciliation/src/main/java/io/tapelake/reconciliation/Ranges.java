package io.tapelake.reconciliation;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** A set of sequence numbers. */
final class Ranges {
  private static final int LISTED = 20;

  private final TreeMap<Long, Long> lastByFirst = new TreeMap<>();

  /** Passes over {@link Origin#UNKNOWN} and ranges that are empty. */
  Ranges add(long first, long last) {
    if (first < 0 || last < first) {
      return this;
    }

    Map.Entry<Long, Long> before = lastByFirst.floorEntry(first);
    long from = before != null && before.getValue() >= first - 1 ? before.getKey() : first;
    long to = last;
    for (Map.Entry<Long, Long> next = lastByFirst.ceilingEntry(from);
        next != null && next.getKey() - 1 <= to;
        next = lastByFirst.ceilingEntry(from)) {
      to = Math.max(to, next.getValue());
      lastByFirst.remove(next.getKey());
    }

    lastByFirst.put(from, to);
    return this;
  }

  void remove(long first, long last) {
    for (Map.Entry<Long, Long> range = lastByFirst.floorEntry(last);
        range != null && range.getValue() >= first;
        range = lastByFirst.floorEntry(last)) {
      lastByFirst.remove(range.getKey());
      if (range.getValue() > last) {
        lastByFirst.put(last + 1, range.getValue());
      }

      if (range.getKey() < first) {
        lastByFirst.put(range.getKey(), first - 1);
      }
    }
  }

  boolean overlaps(long first, long last) {
    Map.Entry<Long, Long> range = lastByFirst.floorEntry(last);
    return range != null && range.getValue() >= first;
  }

  boolean contains(long first, long last) {
    Map.Entry<Long, Long> range = lastByFirst.floorEntry(first);
    return range != null && range.getValue() >= last;
  }

  /** The numbers between the lowest and the highest that are not in the set. */
  Ranges holes() {
    Ranges holes = new Ranges();
    if (!isEmpty()) {
      holes.add(lastByFirst.firstKey(), lastByFirst.lastKey());
      lastByFirst.forEach(holes::remove);
    }

    return holes;
  }

  void forEach(BiConsumer<Long, Long> firstAndLast) {
    lastByFirst.forEach(firstAndLast);
  }

  boolean isEmpty() {
    return lastByFirst.isEmpty();
  }

  int pieces() {
    return lastByFirst.size();
  }

  long size() {
    return lastByFirst.entrySet().stream().mapToLong(r -> r.getValue() - r.getKey() + 1).sum();
  }

  /** Such as {@code messages 3, 7 to 9}. */
  @Override
  public String toString() {
    String listed =
        lastByFirst.entrySet().stream()
            .limit(LISTED)
            .map(r -> r.getKey() + (r.getKey().equals(r.getValue()) ? "" : " to " + r.getValue()))
            .collect(Collectors.joining(", "));
    int more = lastByFirst.size() - LISTED;
    return (size() == 1 ? "message " : "messages ")
        + listed
        + (more > 0 ? " and " + Words.count(more, "more range") : "");
  }
}
