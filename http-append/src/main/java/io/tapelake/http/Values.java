package io.tapelake.http;

import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Reads numbers and times from text, exactly or not at all. */
final class Values {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?+(?:[0-9]++\\.?+[0-9]*+|\\.[0-9]++)(?:[eE][+-]?+[0-9]++)?+");
  private static final Pattern DIGITS = Pattern.compile("[0-9]{1,19}");
  private static final int LONGEST_NUMBER = 100;
  private static final long SEQUENCE_LIMIT = 1_000_000_000_000_000_000L;

  // March 1973. A count of seconds, milliseconds or microseconds is always below it.
  private static final long EARLIEST_NS = 100_000_000_000_000_000L;

  private Values() {}

  static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  /** The unscaled value of a {@linkplain #isNumber number}, if it fits without rounding. */
  static OptionalLong decimal(String text) {
    if (text.length() > LONGEST_NUMBER) {
      return OptionalLong.empty();
    }

    try {
      BigDecimal value = new BigDecimal(text).stripTrailingZeros();
      // Checked first, since scaling by a huge exponent would take minutes.
      long wholeDigits = (long) value.precision() - value.scale();
      return value.scale() > Decimals.SCALE || wholeDigits > Decimals.PRECISION - Decimals.SCALE
          ? OptionalLong.empty()
          : OptionalLong.of(value.movePointRight(Decimals.SCALE).longValueExact());
    } catch (NumberFormatException | ArithmeticException e) {
      return OptionalLong.empty();
    }
  }

  static OptionalLong sequence(String text) {
    long number = whole(text);
    return number < 0 || number >= SEQUENCE_LIMIT ? OptionalLong.empty() : OptionalLong.of(number);
  }

  /** Reads epoch nanoseconds, or ISO 8601 with an offset. */
  static OptionalLong time(String text) {
    long nanos = whole(text);
    if (nanos < 0) {
      try {
        nanos = nanos(OffsetDateTime.parse(text).toInstant());
      } catch (DateTimeException | ArithmeticException e) {
        return OptionalLong.empty();
      }
    }

    return nanos < EARLIEST_NS ? OptionalLong.empty() : OptionalLong.of(nanos);
  }

  /** Days since the epoch. */
  static OptionalLong date(String text) {
    try {
      return text.length() == "2026-03-02".length()
          ? OptionalLong.of(LocalDate.parse(text).toEpochDay())
          : OptionalLong.empty();
    } catch (DateTimeException e) {
      return OptionalLong.empty();
    }
  }

  static long nanos(Instant instant) {
    return ChronoUnit.NANOS.between(Instant.EPOCH, instant);
  }

  /** Negative unless the text is a whole number that a long holds. */
  private static long whole(String text) {
    return DIGITS.matcher(text).matches() ? Long.parseUnsignedLong(text) : -1;
  }
}
