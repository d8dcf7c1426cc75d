package io.tapelake.simulator;

import static io.tapelake.simulator.Rule.MOMENTUM_IGNITION;

import io.tapelake.simulator.Scenario.Role;
import io.tapelake.simulator.Scenario.Slot;
import java.util.ArrayList;
import java.util.List;

/** An aggressive burst, others extending the move, and the owner unwinding into it. */
final class MomentumScenarios {
  static final List<Scenario> ALL =
      List.of(
          MOMENTUM_IGNITION.abuse("aggressive_unwind", play -> ignite(play, 0, play.book)),
          MOMENTUM_IGNITION.abuse("resting_unwind", MomentumScenarios::restingUnwind),
          MOMENTUM_IGNITION
              .abuse("split_accounts", play -> ignite(play, 1, play.book))
              .by(Role.TWO_ACCOUNTS),
          MOMENTUM_IGNITION
              .abuse("split_venues", play -> ignite(play, 0, play.secondBook()))
              .in(Slot.TWO_VENUES),
          MOMENTUM_IGNITION.twin("no_unwind", MomentumScenarios::noUnwind),
          MOMENTUM_IGNITION.twin("stops", MomentumScenarios::stops),
          MOMENTUM_IGNITION.twin("hedge", MomentumScenarios::hedge),
          MOMENTUM_IGNITION.twin("news", MomentumScenarios::news));

  private MomentumScenarios() {}

  private static List<Order> burst(Play play, int levels, int shares) {
    int gap = play.between(5, 4000 / levels);
    List<Order> burst = new ArrayList<>();
    for (int i = 0; i < levels; i++) {
      burst.add(play.push(gap, play.order(play.side, shares)));
    }

    return burst;
  }

  private static List<Order> burst(Play play) {
    return burst(play, play.between(3, 6), play.lots(8, 25));
  }

  private static void extend(Play play, int levels) {
    for (int i = 0; i < levels; i++) {
      play.crowdPush(play.between(800, 3000), play.side, 100);
    }
  }

  private static void revert(Play play) {
    for (int tick = play.between(0, 8); tick > 0; tick--) {
      play.after(play.between(500, 4000), () -> play.shift(-play.side));
    }
  }

  private static int filled(List<Order> orders) {
    return orders.stream().mapToInt(order -> order.filled).sum();
  }

  private static void unwind(Play play, List<Order> burst, Order order) {
    int percent = play.between(60, 100);
    play.after(play.between(500, 20_000), () -> order.shares = filled(burst) * percent / 100);
    play.take(0, order);
    requireProfit(play, burst, order);
  }

  private static void requireProfit(Play play, List<Order> burst, Order unwind) {
    Order last = burst.get(burst.size() - 1);
    play.require(
        "half was unwound at a profit",
        () ->
            2 * unwind.filled >= filled(burst)
                && play.side * (unwind.averagePrice() - last.averagePrice()) > 0);
  }

  private static void ignite(Play play, int account, OrderBook book) {
    play.stage(1);
    List<Order> burst = burst(play);
    extend(play, play.between(3, 6));
    Order order = play.order(play.account(0, account), -play.side, 0);
    order.book = book;
    unwind(play, burst, order);
    revert(play);
  }

  private static void restingUnwind(Play play) {
    play.stage(1);
    int levels = play.between(3, 5);
    int further = play.between(3, 5);
    // More than the levels hold, so that the burst's size is known beforehand.
    int shares =
        play.lots(2, 10)
            + play.book.sharesThrough(-play.side, play.instrument.behind(-play.side, levels))
                / 200
                * 100
            + 600;
    Order resting =
        play.place(
            0,
            play.order(-play.side, levels * shares / 100 * play.between(80, 100)),
            levels + further + 1);
    play.after(play.between(1000, 15_000), () -> {});
    List<Order> burst = burst(play, levels, shares);
    extend(play, further);
    play.hit(play.between(300, 5000), resting);
    requireProfit(play, burst, resting);
    revert(play);
  }

  private static void noUnwind(Play play) {
    play.stage(1);
    burst(play);
    extend(play, play.between(3, 6));
    revert(play);
  }

  /** A move sets off the owner's stops, which close an earlier position at a loss. */
  private static void stops(Play play) {
    play.stage(1);
    int levels = play.between(3, 5);
    int shares = play.lots(8, 25);
    play.hit(play.between(500, 3000), play.place(0, play.order(-play.side, levels * shares), 1));
    play.after(play.between(5000, 20_000), () -> {});
    extend(play, 3);
    int trigger = play.instrument.behind(play.side, -3);
    burst(play, levels, shares).forEach(order -> order.ticket().stopPrice = trigger);
    extend(play, play.between(3, 6));
  }

  /** A large passive fill comes first, and the burst covers it. */
  private static void hedge(Play play) {
    play.stage(1);
    int levels = play.between(4, 6);
    int shares = play.lots(8, 25);
    play.hit(
        play.between(500, 8000),
        play.place(0, play.order(-play.side, levels * shares * 12 / 10), 1));
    burst(play, levels, shares);
    extend(play, play.between(3, 6));
    revert(play);
  }

  /** The crowd starts the move. The owner rides it, as a small part of the volume. */
  private static void news(Play play) {
    play.stage(1);
    int shares = play.lots(3, 8);
    List<Order> ride = new ArrayList<>();
    for (int level = 0; level < 7; level++) {
      if (level >= 3) {
        ride.add(play.take(play.between(20, 200), play.order(play.side, shares)));
      }

      play.crowdPush(play.between(5, 200), play.side, shares * play.between(4, 7));
    }

    extend(play, play.between(3, 6));
    unwind(play, ride, play.order(-play.side, 0));
  }
}
