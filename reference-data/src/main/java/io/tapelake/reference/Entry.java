package io.tapelake.reference;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What holds for an account, instrument or calendar over a period.
 *
 * @param from the first day, counted from 1970
 * @param to the last day
 * @param values lists are sorted and never empty, and numbers have a scale of 8, so that entries
 *     that say the same are equal
 */
record Entry(String key, long from, long to, Map<Field, Object> values) {
  // Real dates rather than nulls, so that SQL needs only BETWEEN.
  static final long EARLIEST = LocalDate.of(1900, 1, 1).toEpochDay();
  static final long LATEST = LocalDate.of(9999, 12, 31).toEpochDay();

  /** The entry that holds on a day, among entries in order of time that do not overlap. */
  static @Nullable Entry on(@Nullable List<Entry> timeline, long day) {
    for (int i = timeline == null ? -1 : timeline.size() - 1; timeline != null && i >= 0; i--) {
      Entry entry = timeline.get(i);
      if (entry.from <= day) {
        return day <= entry.to ? entry : null;
      }
    }

    return null;
  }

  boolean covers(long day) {
    return from <= day && day <= to;
  }

  Entry during(long first, long last) {
    return new Entry(key, first, last, values);
  }

  @Nullable String text(Field field) {
    return (String) values.get(field);
  }

  List<?> list(Field field) {
    return (List<?>) values.getOrDefault(field, List.of());
  }
}
