package io.tapelake.faults.truth;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows that one table must hold, each known by its key. Thread-safe. */
public final class Expected {
  record Entry(List<String> columns, String values) {}

  private final String table;
  private final List<String> keyColumns;
  private final Map<String, Entry> rows = new LinkedHashMap<>();
  // A long run has a million rows and a dozen lists of columns.
  private final Map<List<String>, List<String>> shapes = new HashMap<>();

  Expected(String table, String... keyColumns) {
    this.table = table;
    this.keyColumns = List.of(keyColumns);
  }

  public String table() {
    return table;
  }

  public synchronized int size() {
    return rows.size();
  }

  /** Replaces any row with the same key. */
  synchronized void put(Row row) {
    List<String> columns = shapes.computeIfAbsent(row.columns(), Function.identity());
    rows.put(key(row::value), new Entry(columns, row.values()));
  }

  synchronized void remove(Row row) {
    rows.remove(key(row::value));
  }

  /** A copy, in the order in which the rows were made. */
  synchronized Map<String, Entry> rows() {
    return new LinkedHashMap<>(rows);
  }

  String key(Function<String, @Nullable String> values) {
    return keyColumns.stream().map(values).collect(Collectors.joining(" "));
  }
}
