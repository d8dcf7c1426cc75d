package io.tapelake.queries.export;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts what an export wrote, could not fill and left out. */
public final class Tally {
  /** Stands in a record for a field that does not apply to it. Null stands for one not known. */
  static final String NOT_APPLICABLE = "";

  /**
   * A field that the source could not always fill.
   *
   * @param applicable the records to which it applies or may apply
   */
  public record Unfilled(String field, long unfilled, long applicable) {}

  private final Map<String, long[]> fields = new TreeMap<>();
  private final SortedMap<String, Long> records = new TreeMap<>();
  private final SortedMap<String, Long> leftOut = new TreeMap<>();
  private long copies;

  Tally() {}

  public List<Unfilled> unfilled() {
    return fields.entrySet().stream()
        .filter(field -> field.getValue()[0] > 0)
        .map(field -> new Unfilled(field.getKey(), field.getValue()[0], field.getValue()[1]))
        .toList();
  }

  /** By the format's event code. */
  public SortedMap<String, Long> records() {
    return Collections.unmodifiableSortedMap(records);
  }

  /** The events that gave no record, by event type or other cause. */
  public SortedMap<String, Long> leftOut() {
    return Collections.unmodifiableSortedMap(leftOut);
  }

  /** The rows that only repeated another session's. */
  public long copies() {
    return copies;
  }

  void field(String name, @Nullable Object value) {
    if (!NOT_APPLICABLE.equals(value)) {
      long[] counts = fields.computeIfAbsent(name, unused -> new long[2]);
      counts[0] += value == null ? 1 : 0;
      counts[1]++;
    }
  }

  void wrote(String code) {
    records.merge(code, 1L, Long::sum);
  }

  void leaveOut(String cause) {
    leftOut.merge(cause, 1L, Long::sum);
  }

  void addCopies(int count) {
    copies += count;
  }
}
