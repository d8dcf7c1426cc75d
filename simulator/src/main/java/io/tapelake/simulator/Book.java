package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** One symbol's resting orders around a wandering fair price. No bid ever reaches an ask. */
final class Book {
  private static final int LOWEST_FAIR_PRICE = 20 * Listings.TICK;
  private static final int HIGHEST_FAIR_PRICE = 1_000_000 * Listings.TICK;

  // Each side has its best and oldest order last, where most changes happen.
  private final List<Order> bids = new ArrayList<>();
  private final List<Order> asks = new ArrayList<>();
  private final int openingPrice;
  private int fairPrice;

  static final class Order {
    final long reference;
    final int price;
    int shares;

    Order(long reference, int price, int shares) {
      this.reference = reference;
      this.price = price;
      this.shares = shares;
    }
  }

  Book(int openingPrice) {
    this.openingPrice = openingPrice;
    this.fairPrice = openingPrice;
  }

  List<Order> side(boolean buy) {
    return buy ? bids : asks;
  }

  int fairPrice() {
    return fairPrice;
  }

  /** Moves the fair price by a tick, with a pull toward the open that keeps a long day sane. */
  void wander(SplittableRandom random) {
    double upChance = 0.5 + (openingPrice - fairPrice) / (double) openingPrice;
    int moved = fairPrice + (random.nextDouble() < upChance ? Listings.TICK : -Listings.TICK);
    this.fairPrice = Math.min(Math.max(moved, LOWEST_FAIR_PRICE), HIGHEST_FAIR_PRICE);
  }

  /** Whether the fair price has moved through this side's best order. */
  boolean isStale(boolean buy) {
    return !side(buy).isEmpty() && (buy ? best(true) > fairPrice : best(false) < fairPrice);
  }

  /** A price for a new order: mostly near the touch, sometimes far from it. */
  int drawPrice(boolean buy, SplittableRandom random) {
    double scale = random.nextInt(8) == 0 ? fairPrice * 0.02 : Listings.TICK + fairPrice * 0.0004;
    int away = Listings.TICK * (int) (scale * random.nextExponential() / Listings.TICK);
    if (buy) {
      int ceiling = asks.isEmpty() ? fairPrice : Math.min(fairPrice, best(false) - Listings.TICK);
      return Math.max(ceiling - away, Listings.TICK);
    }

    return (bids.isEmpty() ? fairPrice : Math.max(fairPrice, best(true))) + Listings.TICK + away;
  }

  void insert(boolean buy, Order order) {
    List<Order> side = side(buy);
    int low = 0;
    int high = side.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int price = side.get(middle).price;
      if (buy ? price < order.price : price > order.price) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }

    side.add(low, order);
  }

  private int best(boolean buy) {
    return side(buy).get(side(buy).size() - 1).price;
  }
}
