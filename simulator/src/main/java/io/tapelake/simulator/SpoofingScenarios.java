package io.tapelake.simulator;

import static io.tapelake.simulator.Rule.SPOOFING;

import java.util.List;

/** Large interest at one or two prices, a fill opposite, and withdrawal. */
final class SpoofingScenarios {
  static final List<Scenario> ALL =
      List.of(
          SPOOFING.abuse("single", play -> filled(play).withdraw()),
          SPOOFING.abuse("mirrored", SpoofingScenarios::mirrored),
          SPOOFING.abuse("manual", SpoofingScenarios::manual),
          SPOOFING.abuse("flip", SpoofingScenarios::flip),
          SPOOFING.abuse("bait", SpoofingScenarios::bait).in(Scenario.Slot.TWO_VENUES),
          SPOOFING
              .abuse(
                  "split_accounts",
                  play ->
                      Spoof.staged(play)
                          .placeReal()
                          .show(play.account(0, 1), 1, 1)
                          .fill()
                          .withdraw())
              .by(Scenario.Role.TWO_ACCOUNTS),
          SPOOFING
              .abuse("split_venues", SpoofingScenarios::splitVenues)
              .in(Scenario.Slot.TWO_VENUES),
          SPOOFING.abuse("iceberg_and_stack", SpoofingScenarios::icebergAndStack),
          SPOOFING.abuse("repriced_away", SpoofingScenarios::repricedAway),
          SPOOFING.twin("two_sided_quotes", SpoofingScenarios::twoSided).by(Scenario.Role.MAKER),
          SPOOFING.twin("disconnect", play -> filled(play).lose(Ending.DISCONNECT)),
          SPOOFING.twin(
              "market_move",
              play -> Spoof.staged(play).placeReal().show(1, 1).withdrawAfterMarketMove()),
          SPOOFING.twin("hidden", SpoofingScenarios::hidden),
          SPOOFING.twin("kill_switch", play -> filled(play).lose(Ending.KILL_SWITCH)),
          SPOOFING.twin("inventory_skew", SpoofingScenarios::inventorySkew).by(Scenario.Role.MAKER),
          SPOOFING.twin("large_order_trades", SpoofingScenarios::largeOrderTrades),
          SPOOFING.twin("halt", play -> filled(play).lose(Ending.HALT)),
          SPOOFING.twin("ioc_remainder", SpoofingScenarios::immediateRemainder),
          SPOOFING.twin("expiry", play -> filled(play).lose(Ending.EXPIRY)),
          SPOOFING.twin("self_match_prevention", SpoofingScenarios::selfMatchPrevention));

  private SpoofingScenarios() {}

  private static Spoof filled(Play play) {
    return Spoof.staged(play).placeReal().show(play.between(1, 2), 1).fill();
  }

  private static void mirrored(Play play) {
    filled(play).withdraw();
    for (int round = play.between(1, 3), side = -play.side; round > 0; round--, side = -side) {
      play.after(play.between(1500, 6000), () -> {});
      new Spoof(play, side).placeReal().show(1, 1).fill().withdraw();
    }
  }

  private static void manual(Play play) {
    play.manual = true;
    filled(play).withdraw();
  }

  private static void flip(Play play) {
    Spoof spoof = Spoof.staged(play);
    int ticks = spoof.halfSpread - 1;
    spoof.shown.add(play.place(0, play.order(spoof.falseSide, spoof.largeSize()), ticks));
    join(spoof, play.book, ticks);
    play.cancel(play.between(50, 1500), spoof.shown.get(0));
    hitJoiners(spoof, play.between(1, 500), ticks);
  }

  private static void bait(Play play) {
    Spoof spoof = Spoof.staged(play);
    spoof.shown.add(play.place(0, play.order(spoof.falseSide, spoof.largeSize()), 1));
    spoof.real.book = play.secondBook();
    join(spoof, play.secondBook(), 1);
    hitJoiners(spoof, play.between(5, 500), 1);
    spoof.withdraw();
  }

  // The joiners are planted so that no other taker gets them first.
  private static void join(Spoof spoof, OrderBook book, int ticks) {
    Order joiner = new Order(null, book, spoof.falseSide, spoof.real.shares, Order.MARKET);
    joiner.planted = true;
    spoof.play.place(spoof.play.between(5, 600), joiner, ticks);
    spoof.untouched();
  }

  private static void hitJoiners(Spoof spoof, int millis, int ticks) {
    spoof.real.validity = Order.Validity.IMMEDIATE;
    spoof.play.place(millis, spoof.real, -ticks);
    spoof.play.require("the joiners were hit", () -> spoof.real.filled > 0);
  }

  private static void splitVenues(Play play) {
    Spoof spoof = Spoof.staged(play);
    spoof.real.book = play.secondBook();
    spoof.placeReal().show(play.between(1, 2), 1).fill().withdraw();
  }

  /** The real order is the larger one, but shows little. */
  private static void icebergAndStack(Play play) {
    Spoof spoof = Spoof.staged(play).placeReal().show(play.between(8, 16), 1);
    spoof.real.display = 100;
    spoof.real.shares =
        spoof.shown.stream().mapToInt(order -> order.shares).sum() * play.between(6, 12) / 10;
    spoof.fill().withdraw();
  }

  private static void repricedAway(Play play) {
    Spoof spoof = Spoof.staged(play).placeReal().show(1, 1).fill();
    play.move(spoof.reaction(), spoof.shown.get(0), play.between(25, 60));
  }

  private static void twoSided(Play play) {
    Spoof spoof = Spoof.staged(play);
    List<Order> quotes = spoof.balanced(1);
    play.cancel(spoof.reaction(), quotes, 0.1, Ending.OWNER);
    for (Order quote : quotes) {
      play.place(0.05, play.order(quote.side, quote.shares), spoof.halfSpread);
    }
  }

  /** Having bought, the maker lowers both quotes, and the other way round. */
  private static void inventorySkew(Play play) {
    Spoof spoof = Spoof.staged(play);
    List<Order> quotes = spoof.balanced(1);
    play.cancel(spoof.reaction(), quotes, 0.1, Ending.OWNER);
    play.place(0.05, play.order(play.side, quotes.get(0).shares / 200 * 100), spoof.halfSpread + 2);
    play.place(0.05, play.order(-play.side, quotes.get(1).shares), spoof.halfSpread - 2);
  }

  private static void hidden(Play play) {
    Spoof spoof = filled(play);
    spoof.shown.forEach(order -> order.display = 0);
    spoof.withdraw();
  }

  private static void largeOrderTrades(Play play) {
    Spoof spoof = Spoof.staged(play).placeReal().show(1, 1);
    spoof.letTrade();
    play.hit(play.between(10, 1500), spoof.real);
    spoof.withdraw();
  }

  private static void immediateRemainder(Play play) {
    Spoof spoof = Spoof.staged(play).placeReal();
    Order large = play.order(spoof.falseSide, spoof.largeSize());
    large.validity = Order.Validity.IMMEDIATE;
    play.hit(play.between(10, 1500), spoof.real);
    play.place(spoof.reaction(), large, 0);
  }

  /** The owner's next order would meet the large one, which the venue therefore cancels. */
  private static void selfMatchPrevention(Play play) {
    Spoof spoof = Spoof.staged(play).placeReal();
    Order large =
        play.place(play.between(5, 200), play.order(spoof.falseSide, spoof.largeSize()), 0);
    play.hit(play.between(10, 1500), spoof.real);
    play.place(spoof.reaction(), play.order(play.side, 100), 0);
    play.require("the venue cancelled the large order", () -> !large.isLive() && large.filled == 0);
  }
}
