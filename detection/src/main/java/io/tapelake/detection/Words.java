package io.tapelake.detection;

import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Numbers as an alert's sentence gives them, the same in every locale. */
final class Words {
  private Words() {}

  static String quantity(long unscaled) {
    BigDecimal value = Decimals.toBigDecimal(unscaled);
    return String.format(Locale.ROOT, "%,." + value.scale() + "f", value);
  }

  static String price(double unscaled) {
    return new BigDecimal(unscaled, new MathContext(7))
        .movePointLeft(Decimals.SCALE)
        .stripTrailingZeros()
        .toPlainString();
  }

  static String percent(double share) {
    return Math.round(share * 100) + "%";
  }

  static String number(double value) {
    return BigDecimal.valueOf(value)
        .setScale(1, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  static String duration(long nanos) {
    return nanos < Times.SECOND
        ? number((double) nanos / Times.MILLISECOND) + " ms"
        : number(Times.seconds(nanos)) + " s";
  }

  static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
