package io.tapelake.fix;

import io.tapelake.events.Decimals;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Exact readings of FIX's numbers, dates and times. */
final class Values {
  static final long INVALID = Long.MIN_VALUE;
  static final long OUT_OF_RANGE = Long.MAX_VALUE;
  static final long SECOND = 1_000_000_000L;
  static final long DAY = 86_400 * SECOND;
  static final int DATE_LENGTH = "YYYYMMDD".length();
  static final int NANOSECOND_TIME_LENGTH = "YYYYMMDD-HH:MM:SS.sssssssss".length();

  private static final int TIME_LENGTH = "YYYYMMDD-HH:MM:SS".length();

  // Nanoseconds since 1970 fill a long in 2262.
  private static final int LAST_YEAR = 2261;

  private Values() {}

  /** The unscaled {@link Decimals} value, {@link #INVALID} or {@link #OUT_OF_RANGE}. */
  static long decimal(byte[] in, int from, int to) {
    boolean negative = from < to && in[from] == '-';
    boolean signed = negative || (from < to && in[from] == '+');
    boolean hasDigit = false;
    boolean fits = true;
    long value = 0;
    long unit = -1;
    for (int i = signed ? from + 1 : from; i < to; i++) {
      if (in[i] == '.' && unit < 0) {
        unit = Decimals.ONE;
      } else if (!Syntax.isDigit(in[i])) {
        return INVALID;
      } else if (unit < 0) {
        hasDigit = true;
        fits &= value <= Decimals.MAX / 10;
        value = fits ? 10 * value + (in[i] - '0') * Decimals.ONE : 0;
      } else {
        hasDigit = true;
        unit /= 10;
        fits &= unit > 0 || in[i] == '0';
        value += unit * (in[i] - '0');
      }
    }

    if (!hasDigit) {
      return INVALID;
    }

    if (!fits) {
      return OUT_OF_RANGE;
    }

    return negative ? -value : value;
  }

  /** Days since 1970 of the date that the value starts with, or {@link #INVALID}. */
  static long date(byte[] in, int from, int to) {
    long digits = to - from < DATE_LENGTH ? -1 : Syntax.number(in, from, from + DATE_LENGTH);
    int year = (int) (digits / 10_000);
    int month = (int) (digits / 100 % 100);
    int day = (int) (digits % 100);
    if (year < 1970 || year > LAST_YEAR || month < 1 || month > 12 || day < 1) {
      return INVALID;
    }

    if (day > Month.of(month).length(Year.isLeap(year))) {
      return INVALID;
    }

    return LocalDate.of(year, month, day).toEpochDay();
  }

  /** Nanoseconds since 1970 of a UTCTimestamp with any fraction, or {@link #INVALID}. */
  static long time(byte[] in, int from, int to) {
    int end = to > from && in[to - 1] == 'Z' ? to - 1 : to;
    if (end - from < TIME_LENGTH
        || in[from + 8] != '-'
        || in[from + 11] != ':'
        || in[from + 14] != ':') {
      return INVALID;
    }

    long day = date(in, from, end);
    long hour = Syntax.number(in, from + 9, from + 11);
    long minute = Syntax.number(in, from + 12, from + 14);
    long second = Syntax.number(in, from + 15, from + 17);
    long nanos = fraction(in, from + TIME_LENGTH, end);
    if (day == INVALID || (hour | minute | second | nanos) < 0) {
      return INVALID;
    }

    if (hour > 23 || minute > 59 || second > 60) {
      return INVALID;
    }

    // A leap second stays in its own minute, and so in its own day.
    long inMinute = Math.min(second * SECOND + nanos, 60 * SECOND - 1);
    return day * DAY + (hour * 60 + minute) * 60 * SECOND + inMinute;
  }

  private static long fraction(byte[] in, int from, int to) {
    if (from < to && (in[from] != '.' || from + 1 == to)) {
      return -1;
    }

    long nanos = 0;
    long unit = SECOND;
    for (int i = from + 1; i < to; i++) {
      if (!Syntax.isDigit(in[i])) {
        return -1;
      }

      unit /= 10;
      nanos += unit * (in[i] - '0');
    }

    return nanos;
  }
}
