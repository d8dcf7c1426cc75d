package io.tapelake.reference;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The trading day of an instant, by a loaded calendar, else by a built-in one, else in UTC. */
final class TradingDays {
  static final List<String> WEEKEND = List.of("SATURDAY", "SUNDAY");

  private static final Entry UTC =
      new Entry("", Entry.EARLIEST, Entry.LATEST, Map.of(Field.ZONE, "UTC"));
  private static final Map<String, Entry> BUILT_IN = readVenues();

  private final Map<String, List<Entry>> loaded;

  TradingDays(Map<String, List<Entry>> loaded) {
    this.loaded = loaded;
  }

  static @Nullable Entry builtIn(String venue) {
    return BUILT_IN.get(venue);
  }

  boolean knows(String calendar) {
    return BUILT_IN.containsKey(calendar) || loaded.containsKey(calendar);
  }

  /** What holds for a calendar on a day. */
  Entry entry(String calendar, LocalDate day) {
    return Objects.requireNonNullElse(
        Entry.on(loaded.get(calendar), day.toEpochDay()), BUILT_IN.getOrDefault(calendar, UTC));
  }

  LocalDate of(String calendar, long epochSecond) {
    Instant instant = Instant.ofEpochSecond(epochSecond);
    List<Entry> timeline = loaded.getOrDefault(calendar, List.of());
    Entry fallback = BUILT_IN.getOrDefault(calendar, UTC);
    Entry clock = fallback;
    for (Entry entry : timeline) {
      if (entry.covers(local(entry, instant).toLocalDate().toEpochDay())) {
        clock = entry;
      }
    }

    LocalDateTime local = local(clock, instant);
    LocalTime roll = (LocalTime) clock.values().get(Field.ROLL_TIME);
    boolean rolled = roll != null && !local.toLocalTime().isBefore(roll);
    LocalDate day = local.toLocalDate().plusDays(rolled ? 1 : 0);
    while (isClosed(entry(calendar, day), day)) {
      day = day.plusDays(1);
    }

    return day;
  }

  private static boolean isClosed(Entry calendar, LocalDate day) {
    return calendar.list(Field.WEEKEND).contains(day.getDayOfWeek().name())
        || calendar.list(Field.HOLIDAYS).contains(day);
  }

  private static LocalDateTime local(Entry calendar, Instant instant) {
    return LocalDateTime.ofInstant(
        instant, ZoneId.of(Objects.requireNonNull(calendar.text(Field.ZONE))));
  }

  private static Map<String, Entry> readVenues() {
    Properties venues = new Properties();
    try (InputStream in = TradingDays.class.getResourceAsStream("venues.properties")) {
      venues.load(Objects.requireNonNull(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    Map<String, Entry> calendars = new HashMap<>();
    for (String venue : venues.stringPropertyNames()) {
      String[] parts = venues.getProperty(venue).split(" ", 2);
      Map<Field, Object> values = new HashMap<>(Map.of(Field.ZONE, parts[0]));
      if (parts.length == 2) {
        values.put(Field.ROLL_TIME, LocalTime.parse(parts[1]));
        values.put(Field.WEEKEND, WEEKEND);
      }

      calendars.put(venue, new Entry(venue, Entry.EARLIEST, Entry.LATEST, values));
    }

    return calendars;
  }
}
