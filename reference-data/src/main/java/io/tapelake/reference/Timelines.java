package io.tapelake.reference;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How a load changes what is known of one key. */
final class Timelines {
  private Timelines() {}

  /**
   * A new entry holds over its whole period. An old one keeps its other days, unless it starts on
   * the same day: then it is the same row, restated, which is how a row is ended.
   */
  static List<Entry> overlay(List<Entry> known, List<Entry> loaded) {
    TreeMap<Long, Entry> byStart = new TreeMap<>();
    known.forEach(entry -> byStart.put(entry.from(), entry));
    loaded.forEach(entry -> byStart.remove(entry.from()));
    for (Entry entry : loaded) {
      split(byStart, entry.from());
      split(byStart, entry.to() + 1);
      byStart.subMap(entry.from(), entry.to() + 1).clear();
      byStart.put(entry.from(), entry);
    }

    return List.copyOf(byStart.values());
  }

  private static void split(NavigableMap<Long, Entry> byStart, long day) {
    Map.Entry<Long, Entry> before = byStart.lowerEntry(day);
    if (before != null && before.getValue().covers(day)) {
      Entry whole = before.getValue();
      byStart.put(whole.from(), whole.during(whole.from(), day - 1));
      byStart.put(day, whole.during(day, whole.to()));
    }
  }
}
