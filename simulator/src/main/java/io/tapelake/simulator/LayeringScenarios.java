package io.tapelake.simulator;

import static io.tapelake.simulator.Rule.LAYERING;

import java.util.List;

/** Spoofing with three or more orders over several prices. */
final class LayeringScenarios {
  static final List<Scenario> ALL =
      List.of(
          LAYERING.abuse("layers", play -> layered(play).fill().withdraw()),
          LAYERING.abuse("manual", LayeringScenarios::manual),
          LAYERING
              .abuse("split_accounts", LayeringScenarios::splitAccounts)
              .by(Scenario.Role.TWO_ACCOUNTS),
          LAYERING
              .abuse("split_venues", LayeringScenarios::splitVenues)
              .in(Scenario.Slot.TWO_VENUES),
          LAYERING.abuse("replace_chains", LayeringScenarios::replaceChains),
          LAYERING
              .abuse(
                  "moving_layers",
                  play -> moving(play, play.between(3, 5), play.between(8, 16), Ending.OWNER))
              .lasting(6),
          LAYERING.abuse("layers_first", LayeringScenarios::layersFirst),
          LAYERING
              .twin("standing_ladders", LayeringScenarios::standingLadders)
              .by(Scenario.Role.MAKER),
          LAYERING.twin("scale_in", LayeringScenarios::scaleIn),
          LAYERING
              .twin("pegs", play -> pegs(play, play.between(3, 5), play.between(8, 16)))
              .lasting(6),
          LAYERING.twin("kill_switch", play -> layered(play).fill().lose(Ending.KILL_SWITCH)),
          LAYERING.twin("market_move", play -> layered(play).withdrawAfterMarketMove()),
          LAYERING.twin("disconnect", play -> layered(play).fill().lose(Ending.DISCONNECT)));

  private LayeringScenarios() {}

  /** Layers that stay a few levels from the touch for minutes, while the owner trades opposite. */
  static Spoof moving(Play play, int layers, int moves, Ending ending) {
    play.alsoRules.add(Rule.SPOOFING);
    play.stage(play.between(1, 2));
    Spoof spoof = new Spoof(play, play.side);
    int shares = spoof.largeSize();
    int front = spoof.halfSpread + play.between(2, 3);
    for (int i = 0; i < layers; i++) {
      spoof.shown.add(
          play.place(play.between(2, 100), play.order(spoof.falseSide, shares), front + i));
    }

    for (int move = 0; move < moves; move++) {
      int tick = play.between(0, 2) == 0 ? -spoof.falseSide : spoof.falseSide;
      play.after(play.between(3000, 12_000), () -> play.shift(tick));
      for (int i = 0; i < layers; i++) {
        play.move(i == 0 ? play.between(2, 60) : 0.1, spoof.shown.get(i), front + i);
      }

      if (move % 4 == 2) {
        spoof.untouched();
        play.hit(
            play.between(200, 2000),
            play.place(
                play.between(300, 1500), play.order(play.side, play.lots(1, 5)), spoof.halfSpread));
      }
    }

    play.cancel(play.between(15_000, 30_000), spoof.shown, play.between(1, 200), ending);
    return spoof;
  }

  /** The same orders, but it is the venue that moves them, and they expire. */
  static void pegs(Play play, int layers, int moves) {
    for (Order order : moving(play, layers, moves, Ending.EXPIRY).shown) {
      order.ticket().pegged = true;
      order.validity = Order.Validity.TIMED;
      order.ticket().expiresAt = play.cursor() - 300 * Clock.MILLI;
    }
  }

  private static Spoof staged(Play play) {
    play.alsoRules.add(Rule.SPOOFING);
    return Spoof.staged(play);
  }

  private static Spoof layered(Play play) {
    return layers(staged(play).placeReal(), play.account());
  }

  private static Spoof layers(Spoof spoof, Account account) {
    int orders = spoof.play.between(3, 8);
    return spoof.show(account, orders, spoof.play.between(orders > 4 ? 2 : 3, Math.min(orders, 4)));
  }

  private static void manual(Play play) {
    play.manual = true;
    layered(play).fill().withdraw();
  }

  private static void layersFirst(Play play) {
    layers(staged(play), play.account()).placeReal().fill().withdraw();
  }

  private static void splitAccounts(Play play) {
    layers(staged(play).placeReal(), play.account(0, 1)).fill().withdraw();
  }

  private static void splitVenues(Play play) {
    Spoof spoof = staged(play);
    spoof.real.book = play.secondBook();
    layers(spoof.placeReal(), play.account()).fill().withdraw();
  }

  /** The layers creep towards the real order. */
  private static void replaceChains(Play play) {
    Spoof spoof = layered(play);
    for (int round = play.between(1, 2); round > 0; round--) {
      for (int i = 0; i < spoof.shown.size(); i++) {
        play.move(play.between(5, 200), spoof.shown.get(i), spoof.halfSpread - 2 + round + i % 3);
      }
    }

    spoof.fill().withdraw();
  }

  private static void standingLadders(Play play) {
    Spoof spoof = Spoof.staged(play);
    play.cancel(spoof.reaction(), spoof.balanced(play.between(3, 5)), 1, Ending.OWNER);
  }

  private static void scaleIn(Play play) {
    Spoof spoof = layered(play).fill();
    play.after(play.between(3000, 15_000), () -> {});
    for (int i = spoof.shown.size() - 1; i >= 0; i--) {
      play.hit(play.between(500, 6000), spoof.shown.get(i));
    }
  }
}
