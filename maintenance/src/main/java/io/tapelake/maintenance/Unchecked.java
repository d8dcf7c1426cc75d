package io.tapelake.maintenance;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The days that have gained or lost rows since they were last checked, as of a place in each table.
 * Any such record is true by itself: one that is stale or lost only makes days be checked again.
 *
 * <p>It is stored as JSON, so the components keep their names. Its maps are changed in place.
 *
 * @param places by table, and for the withdrawals
 * @param days by ISO date
 */
record Unchecked(Map<String, Place> places, Map<String, Day> days) {
  static final String KEY = "tapelake.unchecked";

  /**
   * How far a table has been looked through.
   *
   * @param sequence the sequence number of that snapshot; of withdrawals, how many had finished
   * @param offsets its progress in Kafka, in the stored form
   */
  record Place(String uuid, long sequence, String offsets) {}

  /** The checks that a day needs, and when the first and last of the changes were made. */
  record Day(List<String> checks, long firstMillis, long lastMillis) {}

  Unchecked {
    places = new TreeMap<>(places);
    days = new TreeMap<>(days);
  }

  static Unchecked of(RunsTable table) {
    return Objects.requireNonNullElse(
        table.get(KEY, Unchecked.class), new Unchecked(Map.of(), Map.of()));
  }

  @Nullable Day find(LocalDate day) {
    return days.get(day.toString());
  }

  void add(LocalDate day, List<String> checks, Instant changedAt) {
    long millis = changedAt.toEpochMilli();
    days.merge(
        day.toString(),
        new Day(checks, millis, millis),
        (known, more) ->
            new Day(
                Stream.concat(known.checks().stream(), checks.stream())
                    .distinct()
                    .sorted()
                    .toList(),
                Math.min(known.firstMillis(), millis),
                Math.max(known.lastMillis(), millis)));
  }

  void remove(LocalDate day, String check) {
    Day known = days.remove(day.toString());
    if (known != null && !known.checks().equals(List.of(check))) {
      List<String> left = known.checks().stream().filter(one -> !one.equals(check)).toList();
      days.put(day.toString(), new Day(left, known.firstMillis(), known.lastMillis()));
    }
  }
}
