package io.tapelake.queries;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes names and values in Trino's SQL, so that no text can be taken for code. */
public final class Sql {
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Sql() {}

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Takes null, text, a whole or decimal number, a boolean, a date, a time or a list of those. */
  public static String literal(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof CharSequence text) {
      return "'" + text.toString().replace("'", "''") + "'";
    } else if (value instanceof Long || value instanceof Integer || value instanceof Boolean) {
      return value.toString();
    } else if (value instanceof BigDecimal decimal) {
      return "DECIMAL '" + decimal.toPlainString() + "'";
    } else if (value instanceof LocalDate date) {
      return "DATE '" + date + "'";
    } else if (value instanceof Instant time) {
      return "TIMESTAMP '" + MICROS.format(time) + " UTC'";
    } else if (value instanceof OffsetDateTime time) {
      return literal(time.toInstant());
    } else if (value instanceof List<?> list) {
      return list.stream().map(Sql::literal).collect(Collectors.joining(", ", "ARRAY[", "]"));
    }

    throw new IllegalArgumentException("No literal for a " + value.getClass().getName());
  }
}
