package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import org.jspecify.annotations.Nullable;

/** What a replace can change. A number that is not known is {@link Values#INVALID}. */
record Terms(
    @Nullable String orderType,
    @Nullable String timeInForce,
    long limit,
    long stop,
    long quantity) {

  static final Terms UNKNOWN =
      new Terms(null, null, Values.INVALID, Values.INVALID, Values.INVALID);

  static Terms of(Event event) {
    return new Terms(
        event.string(Column.ORDER_TYPE),
        event.string(Column.TIME_IN_FORCE),
        number(event, Column.LIMIT_PRICE),
        number(event, Column.STOP_PRICE),
        number(event, Column.QUANTITY));
  }

  static boolean isUnpriced(@Nullable String orderType) {
    return "MARKET".equals(orderType) || "MARKET_ON_CLOSE".equals(orderType);
  }

  boolean outlivesDay() {
    return "GTC".equals(timeInForce) || "GTD".equals(timeInForce);
  }

  /** Fills in what the event leaves out. */
  void lend(Event event) {
    if (!event.has(Column.ORDER_TYPE)) {
      event.set(Column.ORDER_TYPE, orderType);
    }

    if (!event.has(Column.TIME_IN_FORCE)) {
      event.set(Column.TIME_IN_FORCE, timeInForce);
    }

    if (!isUnpriced(event.string(Column.ORDER_TYPE))) {
      lend(event, Column.LIMIT_PRICE, limit);
      lend(event, Column.STOP_PRICE, stop);
    }

    lend(event, Column.QUANTITY, quantity);
  }

  private static void lend(Event event, Column column, long value) {
    if (value != Values.INVALID && !event.has(column)) {
      event.set(column, value);
    }
  }

  private static long number(Event event, Column column) {
    return event.has(column) ? event.number(column) : Values.INVALID;
  }
}
