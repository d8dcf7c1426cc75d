package io.tapelake.health;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.stream.Collectors;

/** Figures as they are written in sentences. */
final class Words {
  private Words() {}

  static String of(Duration duration) {
    if (duration.toSeconds() < 120) {
      return duration.toSeconds() + " s";
    } else if (duration.toMinutes() < 120) {
      return duration.toMinutes() + " min";
    }
    return duration.toHours() < 72 ? duration.toHours() + " h" : duration.toDays() + " days";
  }

  static String of(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  static String percent(double share) {
    return BigDecimal.valueOf(share * 100)
            .setScale(2, RoundingMode.HALF_UP)
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }

  /** The first few. */
  static String examples(Collection<String> all) {
    return all.stream().limit(5).collect(Collectors.joining(", "))
        + (all.size() > 5 ? ", ..." : "");
  }
}
