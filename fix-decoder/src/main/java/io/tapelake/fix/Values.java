package io.tapelake.fix;

import io.tapelake.events.Decimals;
import java.time.LocalDate;
import java.util.stream.IntStream;

/** Exact readings of FIX's numbers, dates and times. */
final class Values {
  static final long INVALID = Long.MIN_VALUE;
  static final long OUT_OF_RANGE = Long.MAX_VALUE;
  static final long SECOND = 1_000_000_000L;
  static final long DAY = 86_400 * SECOND;
  static final int DATE_LENGTH = "YYYYMMDD".length();
  static final int NANOSECOND_TIME_LENGTH = "YYYYMMDD-HH:MM:SS.sssssssss".length();

  private static final int TIME_LENGTH = "YYYYMMDD-HH:MM:SS".length();
  private static final int FIRST_YEAR = 1970;

  // Nanoseconds since 1970 fill a long in 2262.
  private static final int LAST_YEAR = 2261;

  /** In days since 1970, through the month after the last. */
  private static final int[] MONTH_STARTS =
      IntStream.rangeClosed(0, 12 * (LAST_YEAR + 1 - FIRST_YEAR))
          .map(months -> (int) LocalDate.EPOCH.plusMonths(months).toEpochDay())
          .toArray();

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
    long word = Words.of(in, from, to);
    int digits = Words.digits(word) == DATE_LENGTH ? Words.number(word, DATE_LENGTH) : 0;
    int year = digits / 10_000;
    int month = digits / 100 % 100;
    int day = digits % 100;
    if (year < FIRST_YEAR || year > LAST_YEAR || month < 1 || month > 12 || day < 1) {
      return INVALID;
    }

    int months = 12 * (year - FIRST_YEAR) + month - 1;
    int date = MONTH_STARTS[months] + day - 1;
    return date < MONTH_STARTS[months + 1] ? date : INVALID;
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
    long hour = twoDigits(in, from + 9);
    long minute = twoDigits(in, from + 12);
    long second = twoDigits(in, from + 15);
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

  private static int twoDigits(byte[] in, int at) {
    boolean digits = Syntax.isDigit(in[at]) && Syntax.isDigit(in[at + 1]);
    return digits ? 10 * (in[at] - '0') + (in[at + 1] - '0') : -1;
  }

  private static long fraction(byte[] in, int from, int to) {
    if (from < to && (in[from] != '.' || from + 1 == to)) {
      return -1;
    }

    long word = Words.of(in, from + 1, to);
    int digits = Words.digits(word);
    for (int i = from + 1 + digits; i < to; i++) {
      if (!Syntax.isDigit(in[i])) {
        return -1;
      }
    }

    // The first eight digits count tens of nanoseconds, once those that are absent read as zeros.
    long tens = Words.number(word | Words.ZEROS, Long.BYTES);
    return 10 * tens + (to - from > 9 ? in[from + 9] - '0' : 0);
  }
}
