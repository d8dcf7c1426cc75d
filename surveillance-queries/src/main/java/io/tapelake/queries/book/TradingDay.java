package io.tapelake.queries.book;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;

/** A day of {@code market_data}. ITCH counts its times from midnight in New York. */
public record TradingDay(LocalDate date) {
  public static final ZoneId ZONE = ZoneId.of("America/New_York");

  private static final long NANOS_PER_SECOND = 1_000_000_000L;

  public static TradingDay of(long tsNs) {
    return new TradingDay(LocalDate.ofInstant(Instant.ofEpochSecond(0, tsNs), ZONE));
  }

  public long firstNs() {
    return at(LocalTime.MIDNIGHT);
  }

  public long lastNs() {
    return new TradingDay(date.plusDays(1)).firstNs() - 1;
  }

  /** The nanosecond at which clocks in New York show this time. */
  public long at(LocalTime time) {
    Instant instant = date.atTime(time).atZone(ZONE).toInstant();
    return instant.getEpochSecond() * NANOS_PER_SECOND + instant.getNano();
  }

  /** A time for a sentence: ISO 8601, in New York. */
  static String describe(long tsNs) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
        Instant.ofEpochSecond(0, tsNs).atZone(ZONE));
  }
}
