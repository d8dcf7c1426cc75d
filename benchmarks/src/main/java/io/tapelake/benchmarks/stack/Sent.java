package io.tapelake.benchmarks.stack;

import io.tapelake.events.EventTable;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The benchmark's own count of the events that Kafka has accepted, and when. Thread-safe. */
final class Sent {
  static final List<EventTable> TABLES = List.of(EventTable.MARKET_DATA, EventTable.ORDERS);

  private final Map<EventTable, Long> rows = new EnumMap<>(EventTable.class);
  private final Map<EventTable, NavigableMap<Long, Long>> nanosByRows =
      new EnumMap<>(EventTable.class);
  private long longestDelayNanos;

  /** Takes a transaction, with when its first event was due and when Kafka had it. */
  synchronized void add(EventTable table, long events, long dueNanos, long acceptedNanos) {
    history(table).put(rows.merge(table, events, Long::sum), acceptedNanos);
    this.longestDelayNanos = Math.max(longestDelayNanos, acceptedNanos - dueNanos);
  }

  synchronized long rows(EventTable table) {
    return rows.getOrDefault(table, 0L);
  }

  synchronized long events() {
    return TABLES.stream().mapToLong(this::rows).sum();
  }

  /** How long ago Kafka accepted the first row beyond so many. Earlier ones are forgotten. */
  synchronized double lagSeconds(EventTable table, long storedRows, long nowNanos) {
    NavigableMap<Long, Long> waiting = history(table);
    waiting.headMap(storedRows, true).clear();
    return waiting.isEmpty() ? 0 : Math.max(0, nowNanos - waiting.firstEntry().getValue()) / 1e9;
  }

  /** The longest that an event took from being due to being in Kafka, since the last call. */
  synchronized double takeDelaySeconds() {
    double seconds = longestDelayNanos / 1e9;
    this.longestDelayNanos = 0;
    return seconds;
  }

  private NavigableMap<Long, Long> history(EventTable table) {
    return nanosByRows.computeIfAbsent(table, unused -> new TreeMap<>());
  }
}
