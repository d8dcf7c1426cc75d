package io.tapelake.reference;

import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** One side of a load's change, with a line for each period of each key. */
final class ChangeText {
  private static final int MOST_KEYS = 200;

  private ChangeText() {}

  /** Keys that were {@code known} come first, since what was replaced matters most. */
  static String of(
      Set<String> keys, Map<String, List<Entry>> known, Map<String, List<Entry>> side) {
    StringJoiner lines = new StringJoiner("\n");
    keys.stream()
        .sorted(Comparator.comparing(key -> !known.containsKey(key)))
        .limit(MOST_KEYS)
        .flatMap(key -> side.getOrDefault(key, List.of()).stream())
        .forEach(entry -> lines.add(line(entry)));
    if (keys.size() > MOST_KEYS && lines.length() > 0) {
      lines.add("[the first %d of %d]".formatted(MOST_KEYS, keys.size()));
    }

    return lines.toString();
  }

  private static String line(Entry entry) {
    Map<String, Object> values = new TreeMap<>();
    entry.values().forEach((field, value) -> values.put(field.columnName(), value));
    return "%s from %s to %s: %s"
        .formatted(
            entry.key(),
            LocalDate.ofEpochDay(entry.from()),
            LocalDate.ofEpochDay(entry.to()),
            values);
  }
}
