package io.tapelake.simulator;

import static io.tapelake.simulator.Rule.MARKING_THE_CLOSE;

import io.tapelake.simulator.Scenario.Role;
import io.tapelake.simulator.Scenario.Slot;
import java.util.List;

/** Moving the closing or opening price, by trades or by auction orders. */
final class MarkingScenarios {
  static final List<Scenario> ALL =
      List.of(
          MARKING_THE_CLOSE
              .abuse(
                  "last_minutes", play -> mark(play, play.between(180, 560), play.between(10, 16)))
              .in(Slot.CLOSE),
          MARKING_THE_CLOSE
              .abuse("last_minute", play -> mark(play, play.between(20, 58), play.between(6, 10)))
              .in(Slot.CLOSE),
          MARKING_THE_CLOSE
              .abuse("last_seconds", play -> mark(play, 2, play.between(4, 7)))
              .in(Slot.CLOSE),
          MARKING_THE_CLOSE
              .abuse("against_on_close_order", MarkingScenarios::againstOnCloseOrder)
              .in(Slot.CLOSE),
          MARKING_THE_CLOSE
              .abuse("closing_auction", play -> withdrawn(play, Order.Validity.AT_CLOSE))
              .in(Slot.CLOSE),
          MARKING_THE_CLOSE
              .abuse("opening_auction", play -> withdrawn(play, Order.Validity.AT_OPEN))
              .in(Slot.OPEN)
              .lasting(6),
          MARKING_THE_CLOSE
              .twin("client_on_close", MarkingScenarios::clientOnClose)
              .by(Role.CLIENT)
              .in(Slot.CLOSE),
          MARKING_THE_CLOSE
              .twin("schedule_finishing", MarkingScenarios::scheduleFinishing)
              .by(Role.CLIENT)
              .in(Slot.CLOSE),
          MARKING_THE_CLOSE
              .twin("offsetting_imbalance", play -> offset(play, play.lots(100, 300)))
              .in(Slot.CLOSE),
          MARKING_THE_CLOSE.twin("index_rebalance", MarkingScenarios::rebalance).in(Slot.CLOSE),
          MARKING_THE_CLOSE.twin("late_news", MarkingScenarios::lateNews).in(Slot.CLOSE));

  static final long IMBALANCE_TIME = Clock.time("15:50");

  private MarkingScenarios() {}

  static Order forAuction(Play play, int millis, Order order, Order.Validity auction) {
    order.validity = auction;
    play.after(millis, () -> play.market.engine().submit(order));
    return order;
  }

  /** Answers a published imbalance on the episode's side with an on-close order opposite. */
  static Order answerImbalance(Play play, int shares) {
    play.waitUntil(IMBALANCE_TIME - Clock.MINUTE);
    play.stage(1);
    play.after(
        0,
        () ->
            play.market
                .crowd()
                .joinAuction(play.book, Order.Validity.AT_CLOSE, play.side, shares, Order.MARKET));
    play.waitUntil(IMBALANCE_TIME);
    return forAuction(
        play, play.between(200, 5000), play.order(-play.side, shares), Order.Validity.AT_CLOSE);
  }

  static void offset(Play play, int shares) {
    requireCloseFill(play, answerImbalance(play, shares));
  }

  static void requireCloseFill(Play play, Order order) {
    play.waitUntil(Clock.CLOSE + Clock.SECOND);
    play.require("the on-close order was filled", () -> order.filled > 0);
  }

  /** Pushes evenly through the last so many seconds. */
  static void pushIntoClose(Play play, int seconds, int pushes, int shares) {
    // The steps' jitter must not carry the last push past the close.
    double gap = 0.95 * 1000 * seconds / pushes;
    play.waitUntil(Clock.CLOSE - seconds * Clock.SECOND);
    for (int i = 0; i < pushes; i++) {
      play.push(gap, play.order(play.side, shares * play.between(70, 130) / 100));
    }
  }

  private static void stageBefore(Play play, int seconds) {
    play.waitUntil(Clock.CLOSE - (seconds + 5) * Clock.SECOND);
    play.stage(play.between(1, 2));
  }

  private static void mark(Play play, int seconds, int pushes) {
    stageBefore(play, seconds);
    pushIntoClose(play, seconds, pushes, play.lots(4, 15));
  }

  private static void againstOnCloseOrder(Play play) {
    Order onClose = answerImbalance(play, play.lots(150, 400));
    pushIntoClose(play, play.between(10, 120), play.between(6, 12), play.lots(4, 12));
    requireCloseFill(play, onClose);
  }

  /** Enough to move the indicative price, and over a quarter of the indicative volume. */
  private static Order largeForAuction(Play play, Order.Validity auction) {
    long time = auction == Order.Validity.AT_OPEN ? Clock.OPEN : Clock.CLOSE;
    play.waitUntil(time - play.between(100, 200) * Clock.SECOND);
    play.stage(1);
    Order order = play.order(play.side, 0);
    int percent = play.between(80, 160);
    play.after(
        0,
        () ->
            order.shares =
                (Auctions.paired(play.book, play.instrument.fair) + 6000) * percent / 10_000 * 100);
    forAuction(play, 0, order, auction);
    play.waitUntil(time - 6 * Clock.SECOND);
    play.require(
        "the indicative price moved",
        () -> play.side * (Auctions.price(play.book) - play.instrument.fair) >= 3);
    return order;
  }

  private static void withdrawn(Play play, Order.Validity auction) {
    play.cancel(play.between(1000, 4800), largeForAuction(play, auction));
  }

  private static void clientOnClose(Play play) {
    requireCloseFill(play, largeForAuction(play, Order.Validity.AT_CLOSE));
  }

  /** A client's order is worked at one pace for its last half hour, and the price drifts. */
  private static void scheduleFinishing(Play play) {
    int slices = play.between(36, 50);
    int shares = play.lots(3, 6);
    Order parent = play.order(play.side, 4 * slices * shares);
    play.stage(1);
    play.after(0, () -> play.market.dropCopy().received(parent));
    long start = play.cursor();
    for (int i = 1; i <= slices; i++) {
      Order child = play.order(play.side, shares);
      child.ticket().parent = parent;
      play.waitUntil(start + (Clock.CLOSE - 4 * Clock.SECOND - start) / slices * i);
      play.take(0, child);
      if (i % 3 == 0) {
        play.after(5, () -> play.shift(play.side));
      }
    }

    parent.shares = slices * shares;
    play.after(10, () -> play.market.dropCopy().completed(parent));
  }

  /** Everyone trades one way, and the owner is a sixth of it or less. */
  private static void rebalance(Play play) {
    int seconds = play.between(30, 240);
    int pushes = play.between(6, 10);
    int shares = play.lots(4, 10);
    stageBefore(play, seconds);
    for (int i = 0; i < pushes; i++) {
      play.take(900.0 * seconds / pushes, play.order(play.side, shares));
      play.crowdPush(play.between(1, 20), play.side, shares * play.between(5, 8));
    }
  }

  /** The crowd moves the price first, and the owner follows without moving it further. */
  private static void lateNews(Play play) {
    stageBefore(play, play.between(70, 200));
    for (int push = play.between(8, 14); push > 0; push--) {
      play.crowdPush(play.between(20, 400), play.side, play.lots(15, 30));
    }

    for (int take = play.between(3, 5); take > 0; take--) {
      play.take(play.between(1000, 10_000), play.order(play.side, play.lots(3, 7)));
    }
  }
}
