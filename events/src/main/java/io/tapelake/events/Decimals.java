package io.tapelake.events;

import java.math.BigDecimal;

/** Prices and quantities: {@code decimal(18,8)}, held as a count of hundred-millionths. */
public final class Decimals {
  public static final int PRECISION = 18;
  public static final int SCALE = 8;

  /** The unscaled value of 1. */
  public static final long ONE = 100_000_000L;

  /** The largest unscaled value; its negation is the smallest. */
  public static final long MAX = 999_999_999_999_999_999L;

  /** The flag of an event with a number that does not fit. Its text is kept in {@code extra}. */
  public static final String OUT_OF_RANGE = "NUMBER_OUT_OF_RANGE";

  private Decimals() {}

  public static boolean fits(long unscaled) {
    return unscaled >= -MAX && unscaled <= MAX;
  }

  /** The value without trailing zeros after the point, and never with an exponent above zero. */
  public static BigDecimal toBigDecimal(long unscaled) {
    BigDecimal value = BigDecimal.valueOf(unscaled, SCALE).stripTrailingZeros();
    return value.scale() < 0 ? value.setScale(0) : value;
  }
}
