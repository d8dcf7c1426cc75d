package io.tapelake.simulator;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Each owner's order-to-trade counts in each book, as RTS 9 counts them. */
final class Ratios implements OrderListener {
  private final Map<Key, Tally> tallies = new LinkedHashMap<>();

  record Key(String owner, OrderBook book) {}

  static final class Tally {
    long orders;
    long volume;
    long transactions;
    long traded;

    /** Whether an episode has set these counts, so that nothing else may add to them. */
    boolean settled;

    /** The larger ratio, as a part of the venue's maximum. Above 1 is a breach. */
    double load() {
      double byNumber = orders / (double) Math.max(transactions, 1) - 1;
      double byVolume = traded == 0 ? 0 : volume / (double) traded - 1;
      return Math.max(
          byNumber / Simulation.MAX_RATIO_BY_NUMBER, byVolume / Simulation.MAX_RATIO_BY_VOLUME);
    }

    private void count(int messages, int shares) {
      orders += messages;
      volume += (long) messages * shares;
    }
  }

  Tally of(String owner, OrderBook book) {
    return tallies.computeIfAbsent(new Key(owner, book), key -> new Tally());
  }

  List<Key> breaches() {
    return tallies.entrySet().stream()
        .filter(entry -> entry.getValue().load() > 1)
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public void accepted(Order order) {
    of(order).count(1, order.shares);
  }

  @Override
  public void replaced(Order order) {
    if (!order.ticket().pegged) {
      of(order).count(2, order.leaves);
    }
  }

  @Override
  public void restated(Order order) {}

  @Override
  public void filled(Fill fill) {
    count(fill, 1, fill.order().filled == fill.shares());
  }

  @Override
  public void busted(Fill fill) {
    count(fill, -1, fill.order().filled == 0);
  }

  @Override
  public void ended(Order order, int shares, Ending ending) {
    if (ending == Ending.OWNER || ending == Ending.REMAINDER) {
      of(order).count(1, shares);
    }
  }

  private void count(Fill fill, int sign, boolean onlyFill) {
    Tally tally = of(fill.order());
    tally.traded += (long) sign * fill.shares();
    tally.transactions += onlyFill ? sign : 0;
  }

  private Tally of(Order order) {
    return of(order.firmAccount().owner(), order.book);
  }
}
