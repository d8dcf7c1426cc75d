package io.tapelake.queries.named;

import io.tapelake.events.Symbols;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Sql;
import io.tapelake.queries.asof.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One value that an investigation takes.
 *
 * @param literal the SQL that the file has for it: an example if it is required, else the default
 */
public record Parameter(
    String name, Kind kind, boolean isRequired, String literal, String meaning) {
  private static final int MAX_LENGTH = 1000;
  private static final DateTimeFormatter NANOS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** What a value may be. */
  public enum Kind {
    TEXT,
    SYMBOL,
    DATE,
    TIME,
    INTEGER,
    NUMBER,
    BOOLEAN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The default as one would type it, or null if there is none. */
  public @Nullable String fallback() {
    return isRequired || literal.contains("NULL") ? null : literal.replaceAll("^\\w* ?'|'$", "");
  }

  /**
   * Checks what was typed, and gives a {@code String}, {@code LocalDate}, {@code Instant} or the
   * like.
   */
  Object read(String text, @Nullable ZoneId zone) {
    if (text.length() > MAX_LENGTH) {
      throw new TapelakeException(
          "Cannot use " + name + ": it is longer than " + MAX_LENGTH + " characters.");
    }

    return switch (kind) {
      case TEXT -> text;
      case SYMBOL -> Symbols.canonical(text);
      case DATE -> date(text);
      case TIME -> Times.instant(Times.nanos(text, zone));
      case INTEGER -> Integer.valueOf(matching(text, "[0-9]{1,4}", "a whole number up to 9999"));
      case NUMBER ->
          new BigDecimal(matching(text, "-?[0-9]{1,10}(\\.[0-9]{1,8})?", "a number such as 0.25"));
      case BOOLEAN -> Boolean.valueOf(matching(text, "(?i)true|false", "true or false"));
    };
  }

  /** SQL for what {@link #read} gave. */
  static String literalOf(Object value) {
    return value instanceof Instant time
        ? "TIMESTAMP '" + NANOS.format(time) + " UTC'"
        : Sql.literal(value);
  }

  private LocalDate date(String text) {
    String expected = "a date such as 2020-01-30";
    try {
      return LocalDate.parse(matching(text, "(19[7-9]|2[01][0-9])[0-9]-..-..", expected));
    } catch (DateTimeParseException e) {
      throw refusal(text, expected);
    }
  }

  private String matching(String text, String pattern, String expected) {
    if (!text.matches(pattern)) {
      throw refusal(text, expected);
    }

    return text;
  }

  private TapelakeException refusal(String text, String expected) {
    return new TapelakeException("Cannot use %s: '%s' is not %s.".formatted(name, text, expected));
  }
}
