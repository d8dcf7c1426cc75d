package io.tapelake.simulator;

import static io.tapelake.simulator.Rule.ORDER_TO_TRADE;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Many orders for few trades over half an hour. Each script trades first, and then sends as many
 * messages as bring the owner's ratio for the day to a chosen part of the venue's maximum.
 */
final class RatioScenarios {
  private static final int MINUTES = 30;
  private static final double WORKING_MILLIS = (MINUTES - 6) * 60_000.0;

  static final List<Scenario> ALL =
      Stream.of(
              ORDER_TO_TRADE.abuse("adds_and_cancels", play -> churn(play, 1, over(play))),
              ORDER_TO_TRADE.abuse(
                  "modifications", play -> modify(play, play.between(115, 190), false)),
              ORDER_TO_TRADE.abuse("unfilled_ioc", RatioScenarios::unfilledImmediates),
              ORDER_TO_TRADE.abuse("by_volume", play -> byVolume(play, over(play))),
              ORDER_TO_TRADE.twin("just_under", play -> churn(play, 1, under(play))),
              ORDER_TO_TRADE.twin(
                  "many_trades", play -> churn(play, play.between(4, 6), play.between(40, 60))),
              ORDER_TO_TRADE.twin("excluded_cancels", RatioScenarios::excludedCancels),
              ORDER_TO_TRADE.twin("peg_updates", play -> modify(play, over(play), true)),
              ORDER_TO_TRADE.twin("volume_just_under", play -> byVolume(play, under(play))))
          .map(scenario -> scenario.lasting(MINUTES))
          .toList();

  private RatioScenarios() {}

  private static int over(Play play) {
    return play.between(115, 250);
  }

  private static int under(Play play) {
    return play.between(70, 90);
  }

  /** Makes the trades, and returns how many more messages give that percentage of the maximum. */
  private static int begin(Play play, int trades, int percent) {
    play.stage(play.between(1, 2));
    Ratios.Tally tally = play.tally();
    tally.settled = true;
    for (int i = 0; i < trades; i++) {
      play.take(play.between(6000, 12_000), play.order(play.side, 100));
    }

    // The price wanders as usual meanwhile, so the orders keep well away from it.
    play.after(15_000, () -> play.instrument.pinned = false);
    long messages =
        (tally.transactions + trades) * (Simulation.MAX_RATIO_BY_NUMBER * percent / 100 + 1);
    return (int) Math.max(messages - tally.orders - trades, 2);
  }

  private static void end(Play play) {
    boolean abuse = play.scenario.kind() == Episode.Kind.ABUSE;
    play.require("the ratio came out as meant", () -> (play.tally().load() > 1) == abuse);
  }

  private static int away(Play play) {
    return play.between(22, 35);
  }

  private static void churn(Play play, int trades, int percent) {
    int orders = begin(play, trades, percent) / 2;
    flicker(play, orders, 100);
  }

  private static void flicker(Play play, int orders, int shares) {
    double gap = Math.min(WORKING_MILLIS / orders, play.between(1000, 4000));
    for (int i = 0; i < orders; i++) {
      double life = gap * play.between(20, 80) / 100;
      play.cancel(life, play.place(gap - life, play.order(play.side, shares), away(play)));
    }

    end(play);
  }

  /** A modification counts twice, unless the venue makes it. */
  private static void modify(Play play, int percent, boolean pegged) {
    int moves = begin(play, 1, percent) / 2;
    Order order = play.place(0, play.order(play.side, 100), away(play));
    order.ticket().pegged = pegged;
    double gap = Math.min(WORKING_MILLIS / moves, play.between(1000, 4000));
    for (int i = 0; i < moves; i++) {
      play.move(gap, order, 25 + i % 2);
    }

    play.cancel(gap, order);
    end(play);
  }

  private static void unfilledImmediates(Play play) {
    int orders = begin(play, 1, play.between(115, 190)) / 2;
    double gap = Math.min(WORKING_MILLIS / orders, play.between(1000, 4000));
    for (int i = 0; i < orders; i++) {
      play.place(gap, play.order(play.side, 100), 1).validity = Order.Validity.IMMEDIATE;
    }

    end(play);
  }

  private static void byVolume(Play play, int percent) {
    begin(play, 1, 0);
    int orders = play.between(20, 35);
    long volume = (play.tally().traded + 100) * Simulation.MAX_RATIO_BY_VOLUME * percent / 100;
    flicker(play, orders, (int) ((volume - play.tally().volume) / (2L * orders)));
  }

  /** It would be a breach if cancels on disconnect or by the kill switch counted. */
  private static void excludedCancels(Play play) {
    int batches = begin(play, 1, under(play)) / 10;
    double gap = Math.min(WORKING_MILLIS / batches / 11, 1500);
    for (int batch = 0; batch < batches; batch++) {
      List<Order> orders = new ArrayList<>();
      for (int i = 0; i < 10; i++) {
        orders.add(play.place(gap, play.order(play.side, 100), away(play)));
      }

      play.lose(gap, orders, batch % 4 == 3 ? Ending.KILL_SWITCH : Ending.DISCONNECT);
    }

    end(play);
  }
}
