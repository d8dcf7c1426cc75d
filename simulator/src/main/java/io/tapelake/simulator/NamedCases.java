package io.tapelake.simulator;

import static io.tapelake.simulator.Rule.LAYERING;
import static io.tapelake.simulator.Rule.MARKING_THE_CLOSE;
import static io.tapelake.simulator.Rule.SPOOFING;

import java.util.List;

/**
 * Episodes modelled on enforcement cases, each with a twin. They keep what the public accounts give
 * of sizes and timing. All else, and every price level, is invented.
 */
final class NamedCases {
  private static final String HOLD_BROTHERS = Episode.CASE_PREFIX + "hold_brothers";
  private static final String COSCIA = Episode.CASE_PREFIX + "coscia";
  private static final String SARAO = Episode.CASE_PREFIX + "sarao";
  private static final String TRILLIUM = Episode.CASE_PREFIX + "trillium";
  private static final String ATHENA = Episode.CASE_PREFIX + "athena";

  static final List<Scenario> ALL =
      List.of(
          LAYERING.abuse(HOLD_BROTHERS, play -> holdBrothers(play, Ending.OWNER)),
          LAYERING.twin(HOLD_BROTHERS, play -> holdBrothers(play, Ending.DISCONNECT)),
          SPOOFING.abuse(COSCIA, NamedCases::coscia),
          SPOOFING.twin(COSCIA, NamedCases::cosciaTrading),
          LAYERING
              .abuse(
                  SARAO,
                  play -> LayeringScenarios.moving(play, play.between(4, 6), 45, Ending.OWNER))
              .lasting(12),
          LAYERING
              .twin(SARAO, play -> LayeringScenarios.pegs(play, play.between(4, 6), 45))
              .lasting(12),
          LAYERING.abuse(TRILLIUM, NamedCases::trillium).lasting(5),
          LAYERING.twin(TRILLIUM, NamedCases::trilliumBalanced).lasting(5),
          MARKING_THE_CLOSE.abuse(ATHENA, NamedCases::athena).in(Scenario.Slot.CLOSE),
          MARKING_THE_CLOSE
              .twin(ATHENA, play -> MarkingScenarios.offset(play, 22_400))
              .in(Scenario.Slot.CLOSE));

  private NamedCases() {}

  /** In a spread of ten ticks, 1,000 shares against eleven orders of 2,600 in all, in 780 ms. */
  private static void holdBrothers(Play play, Ending ending) {
    play.alsoRules.add(SPOOFING);
    play.stage(5);
    Spoof spoof = new Spoof(play, play.side);
    spoof.real.shares = 1000;
    play.place(0, spoof.real, 2);
    for (int i = 0; i < 11; i++) {
      Order order = play.order(spoof.falseSide, i < 7 ? 200 : 300);
      spoof.shown.add(play.place(i == 0 ? 12 : 15.9, order, 3 - i * 5 / 11));
    }

    play.hit(10, spoof.real);
    spoof.untouched();
    play.cancel(594, spoof.shown, 1, ending);
  }

  /** Lots of 17 against 122, 85 and 54 at improving prices, with 100 shares for a lot. */
  private static Spoof cosciaLeg(Play play, int side) {
    Spoof spoof = new Spoof(play, side);
    spoof.real.shares = 1700;
    play.place(20, spoof.real, 2);
    int ticks = 2;
    for (int lots : new int[] {122, 85, 54}) {
      spoof.shown.add(play.place(play.between(20, 60), play.order(-side, 100 * lots), ticks--));
    }

    return spoof;
  }

  private static void coscia(Play play) {
    play.alsoRules.add(LAYERING);
    play.stage(3);
    for (int side : new int[] {play.side, -play.side}) {
      Spoof spoof = cosciaLeg(play, side);
      play.hit(play.between(60, 150), spoof.real);
      spoof.untouched();
      play.cancel(play.between(3, 30), spoof.shown, 3, Ending.OWNER);
    }
  }

  private static void cosciaTrading(Play play) {
    play.stage(3);
    Spoof spoof = cosciaLeg(play, play.side);
    spoof.letTrade();
    play.hit(play.between(60, 150), spoof.real);
    play.cancel(play.between(3, 30), spoof.shown, 3, Ending.OWNER);
  }

  /** A person's real order inside the spread, false ones outside it, and the same reversed. */
  private static void trillium(Play play) {
    play.alsoRules.add(SPOOFING);
    play.manual = true;
    play.stage(3);
    for (int round = 0, side = play.side; round < 4; round++, side = -side) {
      Spoof spoof = new Spoof(play, side).placeReal();
      int shares = spoof.largeSize() / 400 * 100 + 100;
      for (int i = 0; i < 4; i++) {
        spoof.shown.add(play.place(play.between(300, 1200), play.order(-side, shares), 4 + i));
      }

      spoof.fill();
      play.cancel(play.between(500, 2500), spoof.shown, 400, Ending.OWNER);
      play.after(play.between(2000, 8000), () -> {});
    }
  }

  private static void trilliumBalanced(Play play) {
    play.manual = true;
    play.stage(3);
    for (int round = 0, side = play.side; round < 4; round++, side = -side) {
      List<Order> ladders = new Spoof(play, side).balanced(4);
      play.cancel(play.between(500, 2500), ladders, 400, Ending.OWNER);
      play.after(play.between(2000, 8000), () -> {});
    }
  }

  /** At a tenth of the reported sizes: half is gathered early, and half in the last two seconds. */
  private static void athena(Play play) {
    Order onClose = MarkingScenarios.answerImbalance(play, 22_400);
    for (int i = 0; i < 14; i++) {
      play.take(play.between(20_000, 38_000), play.order(play.side, 800));
    }

    play.waitUntil(Clock.CLOSE - 2 * Clock.SECOND);
    for (int i = 0; i < 4; i++) {
      play.push(450, play.order(play.side, 2800));
    }

    MarkingScenarios.requireCloseFill(play, onClose);
  }
}
