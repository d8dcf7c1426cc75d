package io.tapelake.queries.evidence;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers and times as people read them. */
final class Words {
  private Words() {}

  static String count(long count, String noun) {
    return number(BigDecimal.valueOf(count)) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Exact, with thousands apart. Empty for a null. */
  static String number(@Nullable BigDecimal number) {
    return number == null ? "" : fixed(number, 0);
  }

  /** The same with at least two decimals. */
  static String price(@Nullable BigDecimal price) {
    return price == null ? "" : fixed(price, 2);
  }

  /** The UTC time of day, to the nanosecond. */
  static String clock(long ns) {
    return Json.time(ns).substring(11, 29);
  }

  /** In seconds, to the millisecond. */
  static String duration(long ns) {
    return fixed(BigDecimal.valueOf(ns, 9).setScale(3, RoundingMode.HALF_UP), 3) + " s";
  }

  /** A code such as {@code wash_trade} or {@code CANCEL_REJECT} in lower-case words. */
  static String of(String code) {
    return code.toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static String fixed(BigDecimal number, int leastDecimals) {
    int decimals = Math.max(leastDecimals, number.stripTrailingZeros().scale());
    return String.format(Locale.ROOT, "%,." + decimals + "f", number);
  }
}
