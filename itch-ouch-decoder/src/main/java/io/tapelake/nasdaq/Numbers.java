package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import java.math.BigDecimal;

/** Unsigned wire numbers as decimal columns. */
final class Numbers {
  /** What turns a price with four implied decimals into a decimal column's unit. */
  static final long PRICE_UNIT = Decimals.ONE / 10_000;

  private Numbers() {}

  static void setQuantity(Event event, Column column, long shares) {
    set(event, column, shares, Decimals.ONE, 0);
  }

  static void setPrice(Event event, Column column, long price) {
    set(event, column, price, PRICE_UNIT, 4);
  }

  /** An unsigned number with implied decimals, without trailing zeros after the point. */
  static String text(long unsigned, int decimals) {
    return new BigDecimal(Long.toUnsignedString(unsigned))
        .movePointLeft(decimals)
        .stripTrailingZeros()
        .toPlainString();
  }

  private static void set(Event event, Column column, long value, long unit, int decimals) {
    if (value >= 0 && value <= Decimals.MAX / unit) {
      event.set(column, value * unit);
    } else {
      event
          .unset(column)
          .flag(Decimals.OUT_OF_RANGE)
          .extra(column.columnName(), text(value, decimals));
    }
  }
}
