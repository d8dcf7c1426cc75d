package io.tapelake.simulator;

import static io.tapelake.simulator.Rule.CANCEL_BURST;
import static io.tapelake.simulator.Rule.QUOTE_STUFFING;

import io.tapelake.simulator.Scenario.Role;
import io.tapelake.simulator.Scenario.Slot;
import java.util.ArrayList;
import java.util.List;

/** Floods of messages: orders that flicker, and resting orders that are pulled all at once. */
final class BurstScenarios {
  static final List<Scenario> ALL =
      List.of(
          QUOTE_STUFFING.abuse("one_side", play -> stuff(play, 1, 1, 1)),
          QUOTE_STUFFING.abuse("both_sides", play -> stuff(play, 1, 2, 1)),
          QUOTE_STUFFING.abuse("sustained", play -> stuff(play, play.between(2, 3), 2, 1)),
          QUOTE_STUFFING
              .abuse("split_accounts", play -> stuff(play, 1, 1, 2))
              .by(Role.TWO_ACCOUNTS),
          QUOTE_STUFFING
              .abuse("trading_elsewhere", BurstScenarios::tradingElsewhere)
              .in(Slot.TWO_VENUES),
          QUOTE_STUFFING
              .twin("everyone_requoting", play -> requote(play, play.between(260, 300)))
              .lasting(7),
          QUOTE_STUFFING
              .twin("the_open", BurstScenarios::theOpen)
              .by(Role.MAKER)
              .in(Slot.OPEN)
              .lasting(9),
          QUOTE_STUFFING.twin("reconnect", BurstScenarios::reconnect).lasting(7),
          QUOTE_STUFFING
              .twin("mass_cancel", play -> lose(play, play.between(510, 600), Ending.KILL_SWITCH))
              .lasting(5),
          CANCEL_BURST.abuse("one_side", play -> pull(play, build(play, mass(play), 1))).lasting(4),
          CANCEL_BURST
              .abuse("both_sides", play -> pull(play, build(play, mass(play), 2)))
              .lasting(4),
          CANCEL_BURST
              .abuse("split_accounts", BurstScenarios::splitAccounts)
              .by(Role.TWO_ACCOUNTS)
              .lasting(4),
          CANCEL_BURST
              .abuse("split_venues", BurstScenarios::splitVenues)
              .in(Slot.TWO_VENUES)
              .lasting(4),
          CANCEL_BURST
              .twin("disconnect", play -> lose(play, mass(play), Ending.DISCONNECT))
              .lasting(4),
          CANCEL_BURST
              .twin("kill_switch", play -> lose(play, mass(play), Ending.KILL_SWITCH))
              .lasting(4),
          CANCEL_BURST.twin("halt", play -> lose(play, mass(play), Ending.HALT)).lasting(4),
          CANCEL_BURST.twin("expiry", play -> lose(play, mass(play), Ending.EXPIRY)).lasting(4),
          CANCEL_BURST
              .twin("market_requote", play -> requote(play, play.between(100, 200)))
              .lasting(6));

  private BurstScenarios() {}

  private static int mass(Play play) {
    return play.between(100, 250);
  }

  /** From 620 to 1,000 messages a second, of orders that live for a millisecond or two. */
  private static void stuff(Play play, int seconds, int sides, int accounts) {
    play.alsoRules.add(Rule.CANCEL_BURST);
    play.stage(play.between(1, 3));
    play.tally().settled = true;
    int perSecond = play.between(310, 500);
    double gap = (seconds == 1 ? play.between(400, 950) : 980.0) / perSecond;
    List<Order> orders = new ArrayList<>();
    for (int i = 0; i < seconds * perSecond; i++) {
      Order order =
          play.order(play.account(0, i % accounts), i % sides == 0 ? play.side : -play.side, 100);
      double life = gap * play.between(10, 90) / 100;
      play.cancel(
          life, play.place(gap - life, order, play.instrument.halfSpread + play.between(0, 3)));
      orders.add(order);
    }

    play.require("nothing traded", () -> orders.stream().allMatch(order -> order.filled == 0));
  }

  private static void tradingElsewhere(Play play) {
    stuff(play, 1, 1, 1);
    // On the stuffed side, so that the flicker is no spoof for it.
    Order order = play.order(play.side, play.lots(2, 10));
    order.book = play.secondBook();
    play.take(1, order);
  }

  private static List<Order> ladder(Play play, int count, int sides, double overMillis) {
    List<Order> orders = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Order order = play.order(i % sides == 0 ? play.side : -play.side, play.lots(1, 2));
      orders.add(play.place(overMillis / count, order, play.between(10, 40)));
    }

    return orders;
  }

  /** Orders entered at an ordinary pace, which then rest for a while. */
  private static List<Order> build(Play play, int count, int sides) {
    play.stage(play.between(1, 3));
    List<Order> orders = ladder(play, count, sides, play.between(30_000, 80_000));
    play.after(play.between(5000, 30_000), () -> {});
    play.require("the orders still rest", () -> orders.stream().allMatch(Order::isLive));
    return orders;
  }

  private static void pull(Play play, List<Order> orders) {
    play.cancel(0, orders, play.between(20, 950), Ending.OWNER);
  }

  private static void splitAccounts(Play play) {
    List<Order> orders = new ArrayList<>(build(play, mass(play) / 2, 1));
    for (int i = orders.size(); i >= 0; i--) {
      orders.add(
          2 * i % orders.size(),
          play.place(200, play.order(play.account(0, 1), play.side, 100), play.between(10, 40)));
    }

    play.after(play.between(3000, 10_000), () -> {});
    pull(play, orders);
  }

  private static void splitVenues(Play play) {
    List<Order> orders = build(play, mass(play), 1);
    for (int i = 0; i < orders.size(); i += 2) {
      orders.get(i).book = play.secondBook();
    }

    pull(play, orders);
  }

  private static void lose(Play play, int count, Ending ending) {
    play.lose(0, build(play, count, play.between(1, 2)), ending);
  }

  /** The whole market moves, and the owner renews each order while the crowd does twice as much. */
  private static void requote(Play play, int count) {
    List<Order> orders = build(play, count, 2);
    int ticks = play.side * play.between(5, 8);
    play.after(0, () -> play.shiftMarket(ticks));
    play.after(play.between(5, 50), () -> {});
    double gap = play.between(300, 900) / (double) count;
    for (Order order : orders) {
      play.cancel(gap, order);
      play.place(0.02, play.order(order.side, order.shares), play.between(10, 40));
      play.after(
          0,
          () -> {
            for (int i = 0; i < 4; i++) {
              play.market.crowd().act(play.book);
            }
          });
    }
  }

  private static void theOpen(Play play) {
    play.waitUntil(Clock.OPEN - 4 * Clock.SECOND);
    play.stage(play.between(1, 3));
    play.waitUntil(Clock.OPEN + 20 * Clock.MILLI);
    ladder(play, play.between(510, 600), 2, play.between(300, 900));
  }

  private static void reconnect(Play play) {
    int count = play.between(260, 320);
    play.lose(0, build(play, count, 2), Ending.DISCONNECT);
    play.after(play.between(100, 400), () -> {});
    ladder(play, count, 2, play.between(100, 500));
  }
}
