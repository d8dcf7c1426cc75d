package io.tapelake.detection;

import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Where one account stands in one symbol and currency, after an event. It replaces the measure
 * before it with the same three keys. Quantities and prices of type {@code long} count
 * hundred-millionths, as in events, and prices are as the feed sent them.
 *
 * @param account null for fills that name none
 * @param currency null where neither the event nor the reference data gives one
 * @param position bought less sold, on all days
 * @param bought on this trading date, as are {@code sold} and both values
 * @param boughtValue the sum of price times quantity
 * @param openBuy what is left of working buy orders
 * @param markPrice the latest trade price in this currency on this date, or null before any
 * @param pointValue the instrument's multiplier times its price scale
 */
public record Measure(
    @Nullable String account,
    String symbol,
    @Nullable String currency,
    @Nullable String desk,
    LocalDate tradingDate,
    long tsNs,
    long position,
    long bought,
    long sold,
    BigDecimal boughtValue,
    BigDecimal soldValue,
    long openBuy,
    long openSell,
    @Nullable Long markPrice,
    BigDecimal pointValue) {

  /** The average price of the day's fills on both sides, or null without any. */
  public @Nullable BigDecimal vwap() {
    return average(boughtValue.add(soldValue), bought + sold);
  }

  public @Nullable BigDecimal buyVwap() {
    return average(boughtValue, bought);
  }

  public @Nullable BigDecimal sellVwap() {
    return average(soldValue, sold);
  }

  /** The position's signed value at the mark price, or null without one. */
  public @Nullable BigDecimal exposure() {
    return value(position);
  }

  /** The exposure if all working orders of one side filled, for the side that makes it larger. */
  public @Nullable BigDecimal worstExposure() {
    long longest = position + openBuy;
    long shortest = position - openSell;
    return value(Math.abs(longest) >= Math.abs(shortest) ? longest : shortest);
  }

  private @Nullable BigDecimal value(long quantity) {
    if (markPrice == null) {
      return null;
    }

    return Decimals.toBigDecimal(quantity)
        .multiply(Decimals.toBigDecimal(markPrice))
        .multiply(pointValue)
        .setScale(Decimals.SCALE, RoundingMode.HALF_EVEN);
  }

  private static @Nullable BigDecimal average(BigDecimal value, long quantity) {
    if (quantity == 0) {
      return null;
    }

    return value.divide(Decimals.toBigDecimal(quantity), Decimals.SCALE, RoundingMode.HALF_EVEN);
  }
}
