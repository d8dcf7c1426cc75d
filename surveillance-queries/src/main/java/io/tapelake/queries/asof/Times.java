package io.tapelake.queries.asof;

import io.tapelake.events.TapelakeException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times as people type them. */
public final class Times {
  private static final long NANOS = 1_000_000_000;
  private static final int LAST_YEAR = 2261;
  private static final int MAX_QUOTED = 60;

  // Trino prints a space for the T, and UTC for the Z.
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)[Tt ](\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)"
              + "(?: ?([Zz]|UTC|[+-]\\d\\d(?::?\\d\\d)?))?");

  private Times() {}

  /**
   * Reads ISO 8601, with up to 9 fraction digits, as nanoseconds since the epoch.
   *
   * @param zone that of a time with no offset, or null to refuse such a time
   * @throws TapelakeException also for a time that a change of the clocks skips or repeats
   */
  public static long nanos(String text, @Nullable ZoneId zone) {
    Matcher parts = TIME.matcher(text.strip());
    if (!parts.matches()) {
      throw refusal(text, "write it like 2020-01-30T09:30:00.5-05:00, with up to 9 decimals");
    }

    try {
      LocalDateTime local =
          LocalDateTime.parse(parts.group(1) + "T" + parts.group(2).replace(',', '.'));
      Instant time = local.toInstant(offset(text, local, parts.group(3), zone));
      if (time.isBefore(Instant.EPOCH) || local.getYear() > LAST_YEAR) {
        throw refusal(text, "it is not from 1970 to " + LAST_YEAR);
      }

      return nanos(time);
    } catch (DateTimeException e) {
      throw refusal(text, "there is no such date, time of day or offset");
    }
  }

  public static long nanos(Instant time) {
    return Math.addExact(Math.multiplyExact(time.getEpochSecond(), NANOS), time.getNano());
  }

  public static Instant instant(long nanos) {
    return Instant.ofEpochSecond(0, nanos);
  }

  private static ZoneOffset offset(
      String text, LocalDateTime local, @Nullable String stated, @Nullable ZoneId zone) {
    if (stated != null) {
      return Character.isLetter(stated.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(stated);
    }

    if (zone == null) {
      throw refusal(text, "it has no offset. Add Z or one such as -05:00, or set time.zone");
    }

    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.isEmpty()) {
      throw refusal(text, "the clocks of " + zone + " skip it");
    } else if (offsets.size() > 1) {
      throw refusal(
          text,
          "the clocks of %s show it twice. Add %s or %s"
              .formatted(zone, offsets.get(0), offsets.get(1)));
    }

    return offsets.get(0);
  }

  private static TapelakeException refusal(String text, String cause) {
    String shown = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    return new TapelakeException("Cannot read the time '" + shown + "': " + cause + ".");
  }
}
