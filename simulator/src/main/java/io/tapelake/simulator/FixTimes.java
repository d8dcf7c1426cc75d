package io.tapelake.simulator;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Writes UTC times with nine fraction digits, formatting each second once. */
final class FixTimes {
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss.", Locale.ROOT).withZone(ZoneOffset.UTC);

  private long second = Long.MIN_VALUE;
  private String text = "";

  StringBuilder append(StringBuilder out, long epochNanos) {
    if (epochNanos / Clock.SECOND != second) {
      this.second = epochNanos / Clock.SECOND;
      this.text = SECONDS.format(Instant.ofEpochSecond(second));
    }

    return out.append(text).append(Long.toString(Clock.SECOND + epochNanos % Clock.SECOND), 1, 10);
  }
}
