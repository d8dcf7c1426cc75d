package io.tapelake.simulator;

import java.util.List;
import java.util.function.Consumer;

/** Continuous price-time matching for all books. It alone changes orders and reports the change. */
final class MatchingEngine {
  private final Clock clock;
  private final ItchFeed itch;
  private final List<OrderListener> listeners;
  private List<Fill> lastTrade = List.of();
  private long references;
  private long matches;

  MatchingEngine(Clock clock, ItchFeed itch, List<OrderListener> listeners) {
    this.clock = clock;
    this.itch = itch;
    this.listeners = listeners;
  }

  void submit(Order order) {
    accept(order);
    if (order.isForAuction()) {
      order.book.auction.add(order);
    } else {
      matchThenRest(order);
    }
  }

  /** Puts a good-till-cancel order of an earlier day back in its book. */
  void renew(Order order) {
    clock.tick();
    order.reference = ++references;
    tell(order, listener -> listener.restated(order));
    matchThenRest(order);
  }

  /** Takes a good-till-cancel order off the book for the night. */
  void suspend(Order order) {
    clock.tick();
    withdraw(order);
  }

  /** Does nothing if the order is already finished. */
  void cancel(Order order, Ending ending) {
    if (order.isLive()) {
      clock.tick();
      withdraw(order);
      finish(order, ending);
    }
  }

  /** Cancels part of an anonymous order that shows in full. */
  void reduce(Order order, int shares) {
    clock.tick();
    order.leaves -= shares;
    order.shown -= shares;
    itch.reduce(order, shares);
  }

  /** The order loses its place and gets a new reference. A finished one stays as it is. */
  void replace(Order order, int price, int leaves) {
    if (!order.isLive()) {
      return;
    }

    clock.tick();
    Order opposite = order.book.first(-order.side);
    boolean inPlace = order.shown > 0 && (opposite == null || !opposite.accepts(price));
    if (inPlace) {
      order.book.remove(order);
    } else {
      withdraw(order);
    }

    long previous = order.reference;
    order.reference = ++references;
    order.price = price;
    order.leaves = leaves;
    order.shares = order.filled + leaves;
    tell(order, listener -> listener.replaced(order));
    if (inPlace) {
      order.shown = Math.min(leaves, order.display);
      order.book.insert(order);
      itch.replace(previous, order);
    } else {
      matchThenRest(order);
    }
  }

  /** Prints two orders of one size and price against each other, away from the book. */
  void cross(Order first, Order second) {
    accept(first);
    accept(second);
    trade(first, second, first.shares);
  }

  /** Both sides of the latest continuous match. */
  List<Fill> lastTrade() {
    return lastTrade;
  }

  /** The shares are not reopened. */
  void bust(List<Fill> trade) {
    clock.tick();
    itch.bust(trade.get(0).order().book, trade.get(0).match());
    for (Fill fill : trade) {
      fill.order().filled -= fill.shares();
      fill.order().filledCents -= (long) fill.shares() * fill.price();
      tell(fill.order(), listener -> listener.busted(fill));
    }
  }

  /** The firm's orders are cancelled, as its ports ask of the venue. */
  void halt(Instrument instrument) {
    instrument.halted = true;
    for (OrderBook book : instrument.books) {
      clock.tick();
      itch.tradingAction(book);
      for (Order order : book.orders()) {
        if (order.account != null) {
          cancel(order, Ending.HALT);
        }
      }
    }
  }

  void resume(Instrument instrument) {
    instrument.halted = false;
    instrument.books.forEach(itch::tradingAction);
  }

  long nextMatch() {
    clock.tick();
    return ++matches;
  }

  /** Gives an order its part of an auction. */
  void allot(Fill fill) {
    Order order = fill.order();
    int shown = Math.min(order.shown, fill.shares());
    if (shown > 0) {
      itch.executeInAuction(order, shown, fill.price(), fill.match());
    }

    apply(fill);
    afterFill(order, shown);
  }

  private void accept(Order order) {
    clock.tick();
    order.reference = ++references;
    order.leaves = order.shares;
    order.enteredAt = clock.now();
    if (order.account != null) {
      tell(order, listener -> listener.accepted(order));
    }
  }

  private void matchThenRest(Order order) {
    while (order.isLive()) {
      Order resting = order.book.first(-order.side);
      if (resting == null || !order.accepts(resting.price)) {
        break;
      }

      if (isSelfMatch(order, resting)) {
        cancel(resting, Ending.SELF_MATCH);
      } else {
        int shares = Math.min(order.leaves, resting.shown > 0 ? resting.shown : resting.leaves);
        trade(resting, order, shares);
        afterFill(resting, Math.min(resting.shown, shares));
      }
    }

    if (order.isLive() && order.validity == Order.Validity.IMMEDIATE) {
      finish(order, Ending.REMAINDER);
    } else if (order.isLive()) {
      rest(order);
    }
  }

  private static boolean isSelfMatch(Order order, Order resting) {
    return order.account != null
        && resting.account != null
        && !order.allowsSelfMatch
        && order.account.owner().equals(resting.account.owner());
  }

  private void trade(Order resting, Order taker, int shares) {
    long match = ++matches;
    if (resting.shown > 0) {
      itch.execute(resting, shares, match);
    } else {
      itch.hiddenTrade(resting.book, shares, resting.price, match);
    }

    this.lastTrade =
        List.of(
            new Fill(resting, shares, resting.price, match, Fill.Liquidity.ADDED),
            new Fill(taker, shares, resting.price, match, Fill.Liquidity.REMOVED));
    lastTrade.forEach(this::apply);
  }

  private void apply(Fill fill) {
    Order order = fill.order();
    order.leaves -= fill.shares();
    order.filled += fill.shares();
    order.filledCents += (long) fill.shares() * fill.price();
    tell(order, listener -> listener.filled(fill));
  }

  private void afterFill(Order order, int shownShares) {
    order.shown -= shownShares;
    if (!order.isLive()) {
      order.book.remove(order);
    } else if (shownShares > 0 && order.shown == 0) {
      // An iceberg's refill goes to the back of the queue, as a new order to the public.
      order.book.remove(order);
      order.reference = ++references;
      tell(order, listener -> listener.restated(order));
      rest(order);
    }
  }

  private void rest(Order order) {
    order.shown = Math.min(order.leaves, order.display);
    order.book.insert(order);
    if (order.shown > 0) {
      itch.add(order);
    }
  }

  private void withdraw(Order order) {
    order.book.remove(order);
    if (order.shown > 0) {
      itch.delete(order);
      order.shown = 0;
    }
  }

  private void finish(Order order, Ending ending) {
    int shares = order.leaves;
    order.leaves = 0;
    if (order.account != null) {
      tell(order, listener -> listener.ended(order, shares, ending));
    }
  }

  private void tell(Order order, Consumer<OrderListener> news) {
    if (order.account != null) {
      order.changedAt = clock.now();
      listeners.forEach(news);
    }
  }
}
