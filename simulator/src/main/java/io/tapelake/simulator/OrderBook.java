package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One symbol's orders on one venue, by price, then shown before hidden, then time. */
final class OrderBook {
  final Instrument instrument;
  final int venue;

  /** Orders that wait for the next auction, oldest first. */
  final List<Order> auction = new ArrayList<>();

  // Each side has its first order last, where most changes happen.
  private final List<Order> bids = new ArrayList<>();
  private final List<Order> asks = new ArrayList<>();

  OrderBook(Instrument instrument, int venue) {
    this.instrument = instrument;
    this.venue = venue;
  }

  List<Order> side(int side) {
    return side == Order.BUY ? bids : asks;
  }

  /** A copy of both sides. */
  List<Order> orders() {
    List<Order> orders = new ArrayList<>(bids);
    orders.addAll(asks);
    return orders;
  }

  @Nullable Order first(int side) {
    List<Order> orders = side(side);
    return orders.isEmpty() ? null : orders.get(orders.size() - 1);
  }

  /** The shares, hidden ones too, that rest on a side at this price or a better one. */
  int sharesThrough(int side, int price) {
    List<Order> orders = side(side);
    int shares = 0;
    for (int i = orders.size() - 1; i >= 0 && orders.get(i).accepts(price); i--) {
      shares += orders.get(i).leaves;
    }

    return shares;
  }

  void insert(Order order) {
    List<Order> orders = side(order.side);
    long rank = rank(order);
    int low = 0;
    int high = orders.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rank(orders.get(middle)) < rank) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }

    orders.add(low, order);
  }

  void remove(Order order) {
    List<Order> orders = order.isForAuction() ? auction : side(order.side);
    orders.remove(orders.lastIndexOf(order));
  }

  private static long rank(Order order) {
    return 2L * order.side * order.price + (order.display > 0 ? 1 : 0);
  }
}
