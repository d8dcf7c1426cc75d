package io.tapelake.reference;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** When a market trades, by a loaded calendar, else by a built-in one. */
final class MarketHours {
  private static final Properties BUILT_IN = readHours();

  /** One that does not end after it starts began on the day before its trading day. */
  private record Session(LocalTime open, LocalTime close) {}

  private MarketHours() {}

  /** When the session that is under way opened, or null if there is none. */
  static @Nullable Instant openSince(TradingDays days, String calendar, Instant now) {
    LocalDate utcDay = LocalDate.ofInstant(now, ZoneOffset.UTC);
    for (int shift = -1; shift <= 2; shift++) {
      LocalDate day = utcDay.plusDays(shift);
      Entry entry = days.entry(calendar, day);
      ZoneId zone = ZoneId.of(Objects.requireNonNull(entry.text(Field.ZONE)));
      for (Session session : sessions(calendar, entry, day)) {
        LocalDate first = session.open().isBefore(session.close()) ? day : day.minusDays(1);
        // A session that closes at midnight belongs to the day that ends then.
        int late = session.close().equals(LocalTime.MIDNIGHT) ? 1 : 0;
        Instant open = ZonedDateTime.of(first.plusDays(late), session.open(), zone).toInstant();
        Instant close = ZonedDateTime.of(day.plusDays(late), session.close(), zone).toInstant();
        if (!now.isBefore(open)
            && now.isBefore(close)
            && now.isBefore(earlyClose(entry, day, zone))) {
          return open;
        }
      }
    }
    return null;
  }

  /** When the day's last session ends, or null if the calendar gives it no closing time. */
  static @Nullable Instant close(TradingDays days, String calendar, LocalDate day) {
    Entry entry = days.entry(calendar, day);
    ZoneId zone = ZoneId.of(Objects.requireNonNull(entry.text(Field.ZONE)));
    Instant early = earlyClose(entry, day, zone);
    List<Session> sessions = sessions(calendar, entry, day);
    if (sessions.isEmpty() || !early.equals(Instant.MAX)) {
      return sessions.isEmpty() ? null : early;
    }

    LocalTime close = sessions.get(sessions.size() - 1).close();
    return close.equals(LocalTime.MIDNIGHT) ? null : ZonedDateTime.of(day, close, zone).toInstant();
  }

  private static List<Session> sessions(String calendar, Entry entry, LocalDate day) {
    // The built-in entries name no weekend, so that a weekend's events keep their own date.
    List<?> weekend =
        entry.equals(TradingDays.builtIn(calendar))
            ? TradingDays.WEEKEND
            : entry.list(Field.WEEKEND);
    if (weekend.contains(day.getDayOfWeek().name()) || entry.list(Field.HOLIDAYS).contains(day)) {
      return List.of();
    }

    LocalTime open = (LocalTime) entry.values().get(Field.OPEN_TIME);
    LocalTime close = (LocalTime) entry.values().get(Field.CLOSE_TIME);
    List<Session> usual =
        Arrays.stream(BUILT_IN.getProperty(calendar, "00:00-00:00").split(" "))
            .map(
                text ->
                    new Session(
                        LocalTime.parse(text.substring(0, 5)), LocalTime.parse(text.substring(6))))
            .toList();
    if (open == null && close == null) {
      return usual;
    }
    return List.of(
        new Session(
            Objects.requireNonNullElse(open, usual.get(0).open()),
            Objects.requireNonNullElse(close, usual.get(usual.size() - 1).close())));
  }

  private static Instant earlyClose(Entry entry, LocalDate day, ZoneId zone) {
    LocalTime close = (LocalTime) entry.values().get(Field.HALF_DAY_CLOSE);
    return close != null && entry.list(Field.HALF_DAYS).contains(day)
        ? ZonedDateTime.of(day, close, zone).toInstant()
        : Instant.MAX;
  }

  private static Properties readHours() {
    Properties hours = new Properties();
    try (InputStream in = MarketHours.class.getResourceAsStream("hours.properties")) {
      hours.load(Objects.requireNonNull(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return hours;
  }
}
