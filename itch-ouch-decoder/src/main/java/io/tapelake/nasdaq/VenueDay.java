package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.FeedException;
import java.time.LocalDate;
import java.time.ZoneId;

/** One venue's trading day, which gives Nasdaq's messages the date and the place that they lack. */
final class VenueDay {
  static final ZoneId ZONE = ZoneId.of("America/New_York");
  static final long NANOS_PER_SECOND = 1_000_000_000L;

  // Epoch nanoseconds end in 2262.
  private static final int FIRST_YEAR = 1970;
  private static final int LAST_YEAR = 2261;

  private final String venue;
  private final LocalDate date;
  private final long epochDay;
  private final long midnightNanos;
  private final long lengthNanos;

  VenueDay(String venue, LocalDate date) {
    if (date.getYear() < FIRST_YEAR || date.getYear() > LAST_YEAR) {
      throw new FeedException(
          "the date " + date + " is outside the years " + FIRST_YEAR + " to " + LAST_YEAR);
    }

    this.venue = venue;
    this.date = date;
    this.epochDay = date.toEpochDay();
    this.midnightNanos = midnightNanos(date);
    this.lengthNanos = midnightNanos(date.plusDays(1)) - midnightNanos;
  }

  String venue() {
    return venue;
  }

  LocalDate date() {
    return date;
  }

  /** Sets what all of the day's events share. */
  void describe(Event event) {
    event.set(Column.TRADING_DATE, epochDay).set(Column.VENUE, venue).set(Column.CURRENCY, "USD");
  }

  /** Sets the event time. One outside the day is not believed: it would move watermarks. */
  void setTime(Event event, long nanosSinceMidnight) {
    if (nanosSinceMidnight >= 0 && nanosSinceMidnight < lengthNanos) {
      event.set(Column.TS_NS, midnightNanos + nanosSinceMidnight);
    } else {
      event
          .flag(Flags.TIME_OUT_OF_RANGE)
          .extra("timestamp", Long.toUnsignedString(nanosSinceMidnight));
    }
  }

  private static long midnightNanos(LocalDate date) {
    return date.atStartOfDay(ZONE).toEpochSecond() * NANOS_PER_SECOND;
  }
}
