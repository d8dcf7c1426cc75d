package io.tapelake.simulator;

import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;

/** Everyone outside the firm: anonymous makers and takers, who show only in ITCH. */
final class Crowd {
  // In thousandths of actions, set so that a whole day has the mix of Nasdaq's 2019-12-30.
  private static final int REPLACES = 68;
  private static final int TAKES = REPLACES + 8;
  private static final int REDUCTIONS = TAKES + 14;
  private static final int HIDDEN_TRADES = REDUCTIONS + 8;

  private static final int LARGEST_ORDER = 1500;
  private static final int LOWEST_FAIR_PRICE = 200;
  private static final long MEAN_WANDER_NANOS = 2 * Clock.MINUTE;
  private static final int DEEP_LEVELS = 5;

  private final Clock clock;
  private final MatchingEngine engine;
  private final SplittableRandom random;

  Crowd(Clock clock, MatchingEngine engine, SplittableRandom random) {
    this.clock = clock;
    this.engine = engine;
    this.random = random;
  }

  /** One instruction, which nearly always gives one message. */
  void act(OrderBook book) {
    Instrument instrument = book.instrument;
    if (instrument.halted) {
      return;
    }

    if (clock.now() >= instrument.nextWander && !instrument.pinned) {
      instrument.nextWander = clock.now() + (long) (MEAN_WANDER_NANOS * random.nextExponential());
      shift(instrument, side());
    }

    int side = side();
    List<Order> orders = book.side(side);
    int action = random.nextInt(1000);
    int usualDepth = 4 + 3000 / (instrument.rank + 100);
    if (orders.size() < 2
        || (action >= HIDDEN_TRADES && random.nextInt(orders.size() + usualDepth) < usualDepth)) {
      add(book, side);
      return;
    }

    Order order = orders.get(random.nextInt(orders.size()));
    if (action >= REPLACES && action < TAKES) {
      take(book, side);
    } else if (action >= REDUCTIONS && action < HIDDEN_TRADES) {
      tradeHidden(book, side);
    } else if (order.account != null || order.planted) {
      passOver(book, side);
    } else if (action < REPLACES) {
      engine.replace(order, drawPrice(instrument, side), order.leaves);
    } else if (action < REDUCTIONS && order.shown == order.leaves && order.leaves > 1) {
      engine.reduce(order, 1 + random.nextInt(order.leaves - 1));
    } else {
      engine.cancel(order, Ending.OWNER);
    }
  }

  Order rest(OrderBook book, int side, int shares, int price) {
    Order order = new Order(null, book, side, shares, price);
    engine.submit(order);
    return order;
  }

  void sweep(OrderBook book, int side, int shares, int price) {
    Order order = new Order(null, book, side, shares, price);
    order.validity = Order.Validity.IMMEDIATE;
    engine.submit(order);
  }

  /** Trades with whatever is ahead of this order, and then with so many of its shares. */
  void hit(Order order, int shares) {
    int wanted = order.filled + shares;
    while (order.isLive() && order.filled < wanted) {
      Order first = Objects.requireNonNull(order.book.first(order.side));
      int size = first == order ? wanted - order.filled : first.leaves;
      sweep(
          order.book,
          -order.side,
          first.shown > 0 ? Math.min(size, first.shown) : size,
          first.price);
    }
  }

  /** Moves the fair price, and with it whatever is then too near. */
  void shift(Instrument instrument, int ticks) {
    instrument.fair = Math.max(instrument.fair + ticks, LOWEST_FAIR_PRICE);
    for (OrderBook book : instrument.books) {
      clearSpread(book, Order.BUY);
      clearSpread(book, Order.SELL);
    }
  }

  /** Sees that the first few levels of each side hold something. */
  void deepen(Instrument instrument) {
    for (OrderBook book : instrument.books) {
      for (int side : new int[] {Order.BUY, Order.SELL}) {
        for (int level = 0; level < DEEP_LEVELS; level++) {
          int price = instrument.touch(side) - side * level;
          if (book.sharesThrough(side, price) - book.sharesThrough(side, price + side) < 100) {
            rest(book, side, 100 * random.nextInt(1, 4), price);
          }
        }
      }
    }
  }

  /** Orders for an auction, which leave a small imbalance. */
  void joinAuction(OrderBook book, Order.Validity auction) {
    int paired = 100 * random.nextInt(20, 120) * (auction == Order.Validity.AT_CLOSE ? 2 : 1);
    for (int side : new int[] {Order.BUY, Order.SELL}) {
      joinAuction(book, auction, side, paired + random.nextInt(300), Order.MARKET);
      joinAuction(
          book, auction, side, paired / 8, book.instrument.behind(side, random.nextInt(1, 4)));
      joinAuction(
          book, auction, side, 2 * paired, book.instrument.behind(side, random.nextInt(8, 16)));
    }
  }

  void joinAuction(OrderBook book, Order.Validity auction, int side, int shares, int price) {
    Order order = new Order(null, book, side, shares, price);
    order.validity = auction;
    engine.submit(order);
  }

  private void add(OrderBook book, int side) {
    Order order = new Order(null, book, side, drawShares(), drawPrice(book.instrument, side));
    if (order.shares >= 500 && random.nextInt(5) == 0) {
      order.display = random.nextInt(4) == 0 ? 0 : 100;
    }

    engine.submit(order);
  }

  /** The crowd cannot cancel the firm's order, so it cancels its own deepest. */
  private void passOver(OrderBook book, int side) {
    Order deepest = book.side(side).get(0);
    if (deepest.account == null && !deepest.planted) {
      engine.cancel(deepest, Ending.OWNER);
    }
  }

  /** During an episode takers are small, and leave planted orders to the script. */
  private void take(OrderBook book, int side) {
    Order first = Objects.requireNonNull(book.first(side));
    if (!book.instrument.isReserved()) {
      sweep(book, -side, drawShares(), first.price);
    } else if (!first.planted) {
      sweep(book, -side, Math.min(first.shown > 0 ? first.shown : first.leaves, 100), first.price);
    }
  }

  private void tradeHidden(OrderBook book, int side) {
    Order first = Objects.requireNonNull(book.first(side));
    Order opposite = book.first(-side);
    int price = first.price + side;
    if (opposite != null && !opposite.accepts(price) && !first.planted) {
      Order hidden = new Order(null, book, side, Math.min(drawShares(), 100), price);
      hidden.display = 0;
      engine.submit(hidden);
      hit(hidden, hidden.shares);
    }
  }

  /** The crowd gets out of the way in time, and the firm's slower orders are picked off. */
  private void clearSpread(OrderBook book, int side) {
    List<Order> orders = book.side(side);
    int inside = book.instrument.touch(side) + side;
    int planted = 0;
    while (orders.size() > planted && orders.get(orders.size() - 1 - planted).accepts(inside)) {
      Order order = orders.get(orders.size() - 1 - planted);
      if (order.planted) {
        planted++;
      } else if (order.account != null && !book.instrument.isReserved() && planted == 0) {
        hit(order, order.leaves);
      } else {
        engine.cancel(order, Ending.OWNER);
      }
    }
  }

  private int drawPrice(Instrument instrument, int side) {
    int away = (int) ((random.nextInt(6) == 0 ? 25 : 4) * random.nextExponential());
    return Math.max(instrument.touch(side) - side * away, 1);
  }

  private int drawShares() {
    return Math.min(Listings.drawShares(random), LARGEST_ORDER);
  }

  private int side() {
    return random.nextBoolean() ? Order.BUY : Order.SELL;
  }
}
