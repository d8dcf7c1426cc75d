package io.tapelake.benchmarks.detectors;

import io.tapelake.detection.OrderBook;
import io.tapelake.detection.Side;
import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/**
 * Writes the drop copy that 50 owners would have had if a feed's orders were theirs. It names no
 * algorithm, so the rules allow every order a manual trader's longer time.
 */
final class Dealer {
  static final String FEED = "XNAS.itch";
  static final String CULPRIT = "culprit";
  private static final int OWNERS = 50;
  private static final long CENT = Decimals.ONE / 100;
  private static final long MILLISECOND = 1_000_000;
  private static final int LAYERS = 11;

  final Tape tape = new Tape();
  private final Random random;
  private final Map<Long, Event> working = new HashMap<>();
  private long sequence;

  Dealer(long seed) {
    this.random = new Random(seed);
  }

  void deal(Event message) {
    deal(message, "owner" + random.nextInt(OWNERS));
  }

  /**
   * Adds a case with the sizes and times of Hold Brothers: 1,000 shares against eleven orders of
   * 2,600 in all over five prices, filled after 181 ms and pulled after 780.
   */
  void plant(Event at, OrderBook book, Side real) {
    Side bait = real.opposite();
    long price = book.levels(real).price(0);
    deal(planted(at, "ADD", 0, 0, real, 1_000, price), CULPRIT);
    for (int i = 1; i <= LAYERS; i++) {
      long level = book.levels(bait).price(0) - bait.sign() * CENT * (4 - (i - 1) * 5 / LAYERS);
      deal(planted(at, "ADD", i * 15L, i, bait, i > 7 ? 300 : 200, level), CULPRIT);
    }

    deal(planted(at, "EXECUTE", 181, 0, real, 1_000, price), CULPRIT);
    for (int i = 1; i <= LAYERS; i++) {
      deal(planted(at, "DELETE", 780, i, bait, 0, 0), CULPRIT);
    }
  }

  private void deal(Event message, String owner) {
    tape.add(message, FEED);
    if (!message.has(Column.ORDER_REFERENCE) || !message.has(Column.QUANTITY)) {
      return;
    }

    String type = Objects.requireNonNull(message.string(Column.EVENT_TYPE));
    long reference = message.number(Column.ORDER_REFERENCE);
    long quantity = message.number(Column.QUANTITY);
    Event order =
        switch (type) {
          case "ADD" ->
              new Event(EventTable.ORDERS)
                  .set(Column.ORDER_ID, "order" + sequence)
                  .set(Column.ACCOUNT, owner)
                  .set(Column.SYMBOL, message.string(Column.SYMBOL))
                  .set(Column.VENUE, message.string(Column.VENUE))
                  .set(Column.SIDE, message.string(Column.SIDE));
          case "REPLACE" -> working.remove(message.number(Column.PREVIOUS_ORDER_REFERENCE));
          case "CANCEL", "DELETE", "EXECUTE" -> working.remove(reference);
          default -> null;
        };
    if (order == null) {
      return;
    }

    long leaves = quantity;
    if (type.equals("ADD") || type.equals("REPLACE")) {
      order.set(Column.LIMIT_PRICE, message.number(Column.PRICE)).set(Column.QUANTITY, quantity);
    } else {
      leaves = type.equals("DELETE") ? 0 : order.number(Column.LEAVES_QUANTITY) - quantity;
    }

    order.set(Column.LEAVES_QUANTITY, leaves);
    if (leaves > 0) {
      working.put(reference, order);
    }

    Event report =
        order
            .copy()
            .set(Column.TS_NS, message.number(Column.TS_NS))
            .set(Column.TRADING_DATE, message.number(Column.TRADING_DATE))
            .set(Column.SEQUENCE, ++sequence);
    switch (type) {
      case "ADD" -> report.set(Column.EVENT_TYPE, "NEW");
      case "EXECUTE" ->
          report
              .set(Column.EVENT_TYPE, "FILL")
              .set(Column.LIQUIDITY, "ADDED")
              .set(Column.LAST_PRICE, message.number(Column.PRICE))
              .set(Column.LAST_QUANTITY, quantity);
      default -> report.set(Column.EVENT_TYPE, leaves > 0 ? "REPLACE" : "CANCEL");
    }

    tape.add(report, "dealt");
  }

  private static Event planted(
      Event at, String type, long afterMs, long number, Side side, long shares, long price) {
    return new Event(EventTable.MARKET_DATA)
        .set(Column.TS_NS, at.number(Column.TS_NS) + afterMs * MILLISECOND + 1)
        .set(Column.TRADING_DATE, at.number(Column.TRADING_DATE))
        .set(Column.SYMBOL, at.string(Column.SYMBOL))
        .set(Column.VENUE, at.string(Column.VENUE))
        .set(Column.EVENT_TYPE, type)
        .set(Column.ORDER_REFERENCE, -1 - number)
        .set(Column.SIDE, side.name())
        .set(Column.QUANTITY, shares * Decimals.ONE)
        .set(Column.PRICE, price);
  }
}
