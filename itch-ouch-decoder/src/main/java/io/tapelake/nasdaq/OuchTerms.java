package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.Symbols;
import org.jspecify.annotations.Nullable;

/** What an order asks for. Numbers are in the wire's units, and {@link #UNKNOWN} until stated. */
final class OuchTerms {
  static final long UNKNOWN = -1;

  // The highest real limit is 199,999.99. Anything from here up stands for a market order.
  private static final long MARKET_PRICE = 2_000_000_000L;
  private static final long UNTIL_MARKET_CLOSE = 99_998;
  private static final long UNTIL_SYSTEM_CLOSE = 99_999;

  long quantity = UNKNOWN;

  private @Nullable String symbol;
  private @Nullable String side;
  private @Nullable String firm;
  private @Nullable String capacity;
  private @Nullable String timeInForce;
  private long price = UNKNOWN;
  private long maxFloor = UNKNOWN;
  private int display;
  private int cross;
  private boolean pegged;

  OuchTerms copy() {
    OuchTerms copy = new OuchTerms();
    copy.quantity = quantity;
    copy.symbol = symbol;
    copy.side = side;
    copy.firm = firm;
    copy.capacity = capacity;
    copy.timeInForce = timeInForce;
    copy.price = price;
    copy.maxFloor = maxFloor;
    copy.display = display;
    copy.cross = cross;
    copy.pegged = pegged;
    return copy;
  }

  /** Takes over whatever the message states. */
  void read(OuchMessage message, Event event) {
    if (message.has("symbol")) {
      symbol = message.takeText("symbol");
    }

    if (message.has("firm")) {
      firm = message.takeText("firm");
    }

    if (message.has("side")) {
      side = message.takeCode("side", OuchCodes.SIDES, event);
    }

    if (message.has("capacity")) {
      capacity = message.takeCode("capacity", OuchCodes.CAPACITIES, event);
    }

    if (message.has("time_in_force")) {
      timeInForce =
          message.version == OuchVersion.V5_0
              ? message.takeCode("time_in_force", OuchCodes.TIMES_IN_FORCE, event)
              : lifetime(message.takeNumber("time_in_force"), event);
    }

    if (message.has("price")) {
      long stated = message.takeNumber("price");
      price = stated < 0 ? MARKET_PRICE : stated;
    }

    if (message.has("price_type")) {
      pegged = message.number("price_type") != 'L';
    }

    quantity = message.has("quantity") ? message.takeNumber("quantity") : quantity;
    maxFloor = message.has("max_floor") ? message.number("max_floor") : maxFloor;
    display = message.has("display") ? (int) message.number("display") : display;
    cross = message.has("cross_type") ? (int) message.number("cross_type") : cross;
  }

  void describe(Event event) {
    if (symbol != null) {
      event.set(Column.SYMBOL, Symbols.canonical(symbol)).set(Column.SOURCE_SYMBOL, symbol);
      if (symbol.chars().anyMatch(letter -> letter < ' ' || letter > '~')) {
        event.flag(Flags.BAD_SYMBOL);
      }
    }

    event.set(Column.SIDE, side).set(Column.FIRM, firm).set(Column.CAPACITY, capacity);
    event.set(
        Column.TIME_IN_FORCE,
        switch (cross) {
          case 'O' -> "AT_OPEN";
          case 'C' -> "AT_CLOSE";
          default -> timeInForce;
        });
    if (price != UNKNOWN) {
      String type = price >= MARKET_PRICE ? "MARKET" : "LIMIT";
      event.set(Column.ORDER_TYPE, pegged || "MWmn".indexOf(display) >= 0 ? "PEGGED" : type);
      if (price < MARKET_PRICE) {
        Numbers.setPrice(event, Column.LIMIT_PRICE, price);
      }
    }

    if (quantity != UNKNOWN) {
      Numbers.setQuantity(event, Column.QUANTITY, quantity);
    }

    if ("NZMWmn".indexOf(display) >= 0) {
      event.set(Column.DISPLAYED_QUANTITY, 0);
    } else if (maxFloor > 0) {
      Numbers.setQuantity(event, Column.DISPLAYED_QUANTITY, maxFloor);
    }
  }

  private static String lifetime(long seconds, Event event) {
    if (seconds == 0) {
      return "IOC";
    } else if (seconds == UNTIL_MARKET_CLOSE) {
      return "DAY";
    } else if (seconds == UNTIL_SYSTEM_CLOSE) {
      return "GTX";
    }

    event.extra("lifetime_seconds", Long.toString(seconds));
    return "GTD";
  }
}
