package io.tapelake.detection;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/** What one beneficial owner is doing in one symbol today, over all accounts and venues. */
final class Owner implements Stored {
  private static final int MAX_PULLED = 64;
  private static final long PULLED_MEMORY_NS = 10 * Times.SECOND;
  private static final int HABIT_ORDERS = 20;
  private static final double HABIT_SHARE = 0.3;

  String name = "";
  final Set<Order> working = new LinkedHashSet<>();

  /** The latest cancelled orders, oldest first. */
  final Deque<Order> pulled = new ArrayDeque<>();

  /** Fills within the rules' longest window, oldest first. */
  final Deque<Fill> fills = new ArrayDeque<>();

  final Traffic traffic = new Traffic();
  private long shownBuy;
  private long shownSell;
  private long bought;
  private long sold;
  private long firstFillNs = Times.NEVER;
  private long displayedOrders;
  private long quotes;
  private long declared;

  long shown(Side side) {
    return side == Side.BUY ? shownBuy : shownSell;
  }

  long traded(Side side) {
    return side == Side.BUY ? bought : sold;
  }

  long firstFillNs() {
    return firstFillNs;
  }

  /** Whether today it mostly says so, or has a habit of showing like sizes on both sides. */
  boolean makesMarket() {
    return declared * 2 > displayedOrders
        || (displayedOrders >= HABIT_ORDERS && quotes >= HABIT_SHARE * displayedOrders);
  }

  /** Brings the totals into line with an order that has changed. */
  void recount(Order order) {
    long change = order.shown() - order.countedShown;
    order.countedShown += change;
    if (order.side == Side.BUY) {
      shownBuy += change;
    } else {
      shownSell += change;
    }

    if (order.hasEnded()) {
      working.remove(order);
    }
  }

  void entered(Order order) {
    working.add(order);
    if (order.shown() > 0) {
      long same = shown(order.side);
      long opposite = shown(order.side.opposite());
      order.quote = order.liquidityProvision || (opposite > same / 2 && same > opposite / 2);
      declared += order.liquidityProvision ? 1 : 0;
      displayedOrders++;
      quotes += order.quote ? 1 : 0;
    }
  }

  void cancelled(Order order) {
    pulled.add(order);
    if (pulled.size() > MAX_PULLED) {
      pulled.remove();
    }
  }

  void filled(Fill fill) {
    fills.add(fill);
    firstFillNs = Math.min(firstFillNs, fill.tsNs());
    if (fill.side() == Side.BUY) {
      bought += fill.quantity;
    } else {
      sold += fill.quantity;
    }
  }

  void forget(long nowNs, long memoryNs) {
    if (size() == 0) {
      return;
    }

    traffic.forget(nowNs);
    pulled.removeIf(order -> order.endedNs() < nowNs - PULLED_MEMORY_NS);
    fills.removeIf(fill -> fill.tsNs() < nowNs - memoryNs);
  }

  int size() {
    return traffic.size() + pulled.size() + fills.size();
  }

  @Override
  public void transfer(Archive archive) {
    name = archive.text(name);
    archive.all(working, Order::new);
    archive.all(pulled, Order::new);
    archive.all(fills, Fill::new);
    traffic.transfer(archive);
    shownBuy = archive.number(shownBuy);
    shownSell = archive.number(shownSell);
    bought = archive.number(bought);
    sold = archive.number(sold);
    firstFillNs = archive.number(firstFillNs);
    displayedOrders = archive.number(displayedOrders);
    quotes = archive.number(quotes);
    declared = archive.number(declared);
  }
}
