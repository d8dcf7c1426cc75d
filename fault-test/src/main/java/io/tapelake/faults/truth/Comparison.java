package io.tapelake.faults.truth;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds one table's rows, as they are read, against those that it must have. */
public final class Comparison {
  private static final int EXAMPLES = 4;

  private final Expected expected;
  private final Map<String, Expected.Entry> unseen;
  private final Set<String> seen = new HashSet<>();
  private final Map<String, Long> counts = new TreeMap<>();
  private final List<String> examples = new ArrayList<>();
  private long rows;

  Comparison(Expected expected) {
    this.expected = expected;
    this.unseen = expected.rows();
  }

  public String table() {
    return expected.table();
  }

  /** How many rows were read. */
  public long rows() {
    return rows;
  }

  /** How many rows were {@code lost}, {@code doubled}, {@code changed} or {@code unexpected}. */
  public long count(String difference) {
    return counts.getOrDefault(difference, 0L);
  }

  public boolean isClean() {
    return counts.isEmpty();
  }

  /** The first few differences of each kind. It is empty only if there are none. */
  public List<String> examples() {
    return List.copyOf(examples);
  }

  /** Takes a row, as its values by column. */
  void read(Function<String, @Nullable Object> row) {
    rows++;
    String key = expected.key(column -> Row.text(row.apply(column)));
    Expected.Entry entry = unseen.remove(key);
    if (entry == null) {
      note(seen.contains(key) ? "doubled" : "unexpected", key);
      return;
    }

    seen.add(key);
    String[] values = entry.values().split("\t", -1);
    List<String> changes = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      String column = entry.columns().get(i);
      String found = Row.text(row.apply(column));
      if (!found.equals(values[i])) {
        changes.add(column + " is " + found + " and not " + values[i]);
      }
    }

    if (!changes.isEmpty()) {
      note("changed", key + ": " + String.join("; ", changes));
    }
  }

  /** Says that every row has been read. */
  Comparison finish() {
    unseen.keySet().forEach(key -> note("lost", key));
    unseen.clear();
    seen.clear();
    return this;
  }

  void note(String difference, String row) {
    if (counts.merge(difference, 1L, Long::sum) <= EXAMPLES) {
      examples.add(table() + ", " + difference + ": " + row);
    }
  }
}
