package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The opening and closing auctions of the first venue. The continuous book takes part. */
final class Auctions {
  private static final int COLLAR_TICKS = 40;

  private final MatchingEngine engine;
  private final ItchFeed itch;

  Auctions(MatchingEngine engine, ItchFeed itch) {
    this.engine = engine;
    this.itch = itch;
  }

  /** The price nearest the fair price that pairs the most shares. */
  static int price(OrderBook book) {
    int price = book.instrument.fair;
    int direction = Integer.signum(excess(book, price));
    int best = price;
    int most = paired(book, price);
    for (int step = 0; step < COLLAR_TICKS && direction * excess(book, price) > 0; step++) {
      price += direction;
      int paired = paired(book, price);
      if (paired > most) {
        most = paired;
        best = price;
      }
    }

    return best;
  }

  static int paired(OrderBook book, int price) {
    return Math.min(interest(book, Order.BUY, price), interest(book, Order.SELL, price));
  }

  void publish(OrderBook book, Order.Validity auction) {
    int fair = book.instrument.fair;
    int buys = waiting(book, Order.BUY, fair);
    int sells = waiting(book, Order.SELL, fair);
    itch.imbalance(book, Math.min(buys, sells), buys - sells, price(book), auction.cross);
  }

  void uncross(OrderBook book, Order.Validity auction) {
    int price = price(book);
    int paired = paired(book, price);
    long match = engine.nextMatch();
    Fill.Liquidity liquidity =
        auction == Order.Validity.AT_OPEN ? Fill.Liquidity.OPENING : Fill.Liquidity.CLOSING;
    for (int side : new int[] {Order.BUY, Order.SELL}) {
      List<Order> queue = new ArrayList<>(book.side(side));
      Collections.reverse(queue);
      queue.addAll(book.auction);
      queue.removeIf(order -> order.side != side || !order.accepts(price));
      queue.sort(
          Comparator.comparingInt(
              order -> order.price == Order.MARKET ? Integer.MIN_VALUE : -side * order.price));
      int left = paired;
      for (Order order : queue) {
        int shares = Math.min(left, order.leaves);
        if (shares > 0) {
          engine.allot(new Fill(order, shares, price, match, liquidity));
          left -= shares;
        }
      }
    }

    itch.cross(book, paired, paired == 0 ? 0 : price, match, auction.cross);
    List.copyOf(book.auction).forEach(order -> engine.cancel(order, Ending.EXPIRY));
  }

  private static int excess(OrderBook book, int price) {
    return interest(book, Order.BUY, price) - interest(book, Order.SELL, price);
  }

  private static int interest(OrderBook book, int side, int price) {
    return waiting(book, side, price) + book.sharesThrough(side, price);
  }

  private static int waiting(OrderBook book, int side, int price) {
    int shares = 0;
    for (Order order : book.auction) {
      if (order.side == side && order.accepts(price)) {
        shares += order.leaves;
      }
    }

    return shares;
  }
}
