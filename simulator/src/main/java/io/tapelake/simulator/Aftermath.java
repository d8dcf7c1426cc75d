package io.tapelake.simulator;

import java.util.List;

/** Clears up after an episode, slowly enough that doing so looks like no abuse. */
record Aftermath(Play play, FirmFlow firmFlow) {
  private static final long LAPSE_NANOS = 30 * Clock.SECOND;
  private static final long CLEARING_GAP_NANOS = 250 * Clock.MILLI;
  private static final double SAFE_LOAD = 0.4;

  void clear(List<Order> orders) {
    Clock clock = play.market.clock();
    long time = clock.now() + LAPSE_NANOS;
    for (Order order : orders) {
      if (order.isLive() && order.reference != 0) {
        time += CLEARING_GAP_NANOS;
        clock.at(time, () -> play.market.engine().cancel(order, Ending.OWNER));
      }
    }

    clock.at(time + 15 * Clock.SECOND, this::mendRatio);
  }

  /** An owner who is not meant to breach the order-to-trade ratio trades until it is safe. */
  private void mendRatio() {
    Clock clock = play.market.clock();
    for (OrderBook book : play.instrument.books) {
      Ratios.Tally tally = play.market.ratios().of(play.account().owner(), book);
      boolean meant = tally.settled && play.failure() == null;
      if (!meant && tally.load() > SAFE_LOAD && clock.now() < Clock.CLOSE) {
        if (!play.instrument.halted) {
          firmFlow.take(new Order(play.account(), book, play.side, 100, Order.MARKET));
        }

        clock.after(play.between(2000, 4000) * Clock.MILLI, this::mendRatio);
        return;
      }
    }
  }
}
