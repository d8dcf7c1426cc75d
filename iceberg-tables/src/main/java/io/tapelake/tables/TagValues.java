package io.tapelake.tables;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Converts between a tag's text and a typed value, and never rounds. */
final class TagValues {
  private static final int MAX_LENGTH = 64;
  private static final int NANO_DIGITS = 9;
  private static final Pattern NUMBER = Pattern.compile("[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)");
  private static final Pattern DATE = Pattern.compile("([0-9]{4})(-?)([0-9]{2})\\2([0-9]{2})");
  private static final Pattern FIX_TIME =
      Pattern.compile("([0-9]{8})-([0-9]{2}:[0-9]{2}:[0-9]{2})(?:\\.([0-9]{1,6})0*)?");
  private static final Pattern ISO_TIME = Pattern.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}T.*");
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss.SSS", Locale.ROOT);
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss.SSSSSS", Locale.ROOT);

  /**
   * A converted value.
   *
   * @param number as Parquet stores it
   * @param isUsual whether {@link #usualText} gives the text back
   */
  record Value(long number, boolean isUsual) {}

  private TagValues() {}

  /** Null unless the type, which is not text, holds exactly what the text says. */
  static @Nullable Value convert(Type type, String text) {
    if (text.length() > MAX_LENGTH) {
      return null;
    }

    try {
      return switch (type.typeId()) {
        case BOOLEAN -> truth(text);
        case DATE -> date(text);
        case TIMESTAMP -> time(text);
        default -> number(type, text);
      };
    } catch (ArithmeticException | DateTimeException e) {
      return null;
    }
  }

  /**
   * How FIX usually writes a value of Iceberg's generic reader. This is a stored format: a tag
   * leaves {@code extra} only because its text is this.
   */
  static String usualText(Object value) {
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    } else if (value instanceof Boolean truth) {
      return truth ? "Y" : "N";
    } else if (value instanceof LocalDate date) {
      return date.format(DateTimeFormatter.BASIC_ISO_DATE);
    } else if (value instanceof OffsetDateTime time) {
      return time.withOffsetSameInstant(ZoneOffset.UTC)
          .format(time.getNano() % 1_000_000 == 0 ? MILLIS : MICROS);
    }

    return value.toString();
  }

  private static @Nullable Value truth(String text) {
    return switch (text) {
      case "Y", "true" -> value(1, true, text);
      case "N", "false" -> value(0, false, text);
      default -> null;
    };
  }

  private static @Nullable Value number(Type type, String text) {
    if (!NUMBER.matcher(text).matches()) {
      return null;
    }

    BigDecimal number = new BigDecimal(text);
    if (type instanceof Types.DecimalType decimal) {
      BigDecimal scaled = number.setScale(decimal.scale());
      return scaled.precision() > decimal.precision()
          ? null
          : value(scaled.unscaledValue().longValueExact(), scaled, text);
    }

    boolean isInt = type.typeId() == Type.TypeID.INTEGER;
    long whole = isInt ? number.intValueExact() : number.longValueExact();
    return value(whole, whole, text);
  }

  private static @Nullable Value date(String text) {
    Matcher parts = DATE.matcher(text);
    if (!parts.matches()) {
      return null;
    }

    LocalDate date =
        LocalDate.of(
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(3)),
            Integer.parseInt(parts.group(4)));
    return value(date.toEpochDay(), date, text);
  }

  private static @Nullable Value time(String text) {
    Matcher fix = FIX_TIME.matcher(text);
    OffsetDateTime time;
    if (fix.matches()) {
      String fraction = fix.group(3) == null ? "" : fix.group(3);
      int nanos = Integer.parseInt(fraction + "0".repeat(NANO_DIGITS - fraction.length()));
      time =
          OffsetDateTime.of(
              LocalDate.parse(fix.group(1), DateTimeFormatter.BASIC_ISO_DATE),
              LocalTime.parse(fix.group(2)).withNano(nanos),
              ZoneOffset.UTC);
    } else if (ISO_TIME.matcher(text).matches()) {
      time = OffsetDateTime.parse(text);
    } else {
      return null;
    }

    return time.getNano() % 1000 == 0
        ? value(DateTimeUtil.microsFromTimestamptz(time), time, text)
        : null;
  }

  private static Value value(long number, Object generic, String text) {
    return new Value(number, usualText(generic).equals(text));
  }
}
