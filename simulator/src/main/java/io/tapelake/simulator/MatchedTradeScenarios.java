package io.tapelake.simulator;

import static io.tapelake.simulator.Rule.PREARRANGED_TRADE;
import static io.tapelake.simulator.Rule.WASH_TRADE;

import io.tapelake.simulator.Scenario.Role;
import io.tapelake.simulator.Scenario.Slot;
import java.util.ArrayList;
import java.util.List;

/** Trades whose two sides are one owner's, or were agreed between owners. */
final class MatchedTradeScenarios {
  static final List<Scenario> ALL =
      List.of(
          WASH_TRADE.abuse("same_account", play -> wash(play, 0, play.between(3, 6))),
          WASH_TRADE
              .abuse("same_desk", play -> wash(play, 1, play.between(3, 6)))
              .by(Role.TWO_ACCOUNTS),
          WASH_TRADE.abuse("indirect", play -> roundTrips(play, 0, play.book)).lasting(5),
          WASH_TRADE.abuse("one_large", MatchedTradeScenarios::oneLarge),
          WASH_TRADE
              .abuse("indirect_accounts", play -> roundTrips(play, 1, play.book))
              .by(Role.TWO_ACCOUNTS)
              .lasting(5),
          WASH_TRADE
              .abuse("indirect_venues", play -> roundTrips(play, 0, play.secondBook()))
              .in(Slot.TWO_VENUES)
              .lasting(5),
          WASH_TRADE
              .twin("independent_strategies", MatchedTradeScenarios::independent)
              .by(Role.TWO_DESKS),
          WASH_TRADE
              .twin("different_clients", play -> unhurried(play, play.account(1, 0)))
              .by(Role.CLIENT, Role.CLIENT),
          WASH_TRADE.twin("omnibus", play -> unhurried(play, play.account())).by(Role.OMNIBUS),
          WASH_TRADE
              .twin("flagged_cross", play -> crosses(play, play.account(0, 1), ""))
              .by(Role.TWO_ACCOUNTS),
          WASH_TRADE
              .twin("auction_match", MatchedTradeScenarios::auctionMatch)
              .by(Role.TWO_ACCOUNTS)
              .in(Slot.OPEN)
              .lasting(6),
          WASH_TRADE.twin("market_maker_flat", MatchedTradeScenarios::makerEndsFlat).by(Role.MAKER),
          WASH_TRADE.twin("busted", MatchedTradeScenarios::busted),
          PREARRANGED_TRADE
              .abuse("one_way", play -> oneWay(play, 20))
              .by(Role.CLIENT, Role.CLIENT)
              .lasting(4),
          PREARRANGED_TRADE
              .abuse("profit_transfer", MatchedTradeScenarios::profitTransfer)
              .by(Role.CLIENT, Role.CLIENT)
              .lasting(4),
          PREARRANGED_TRADE
              .abuse("ring", MatchedTradeScenarios::ring)
              .by(Role.CLIENT, Role.CLIENT, Role.CLIENT)
              .lasting(4),
          PREARRANGED_TRADE
              .abuse("house_to_staff", MatchedTradeScenarios::profitTransfer)
              .by(Role.STAFF, Role.HOUSE)
              .lasting(4),
          PREARRANGED_TRADE
              .abuse("minutes_apart", play -> oneWay(play, 120))
              .by(Role.HOUSE, Role.HOUSE)
              .lasting(12),
          PREARRANGED_TRADE
              .twin("reported_block", play -> crosses(play, play.account(1, 0), "828=1|"))
              .by(Role.CLIENT, Role.CLIENT),
          PREARRANGED_TRADE
              .twin("exposed_cross", MatchedTradeScenarios::exposedCross)
              .by(Role.CLIENT, Role.CLIENT)
              .lasting(4),
          PREARRANGED_TRADE
              .twin("lone_market_maker", MatchedTradeScenarios::loneMaker)
              .by(Role.MAKER, Role.CLIENT));

  private MatchedTradeScenarios() {}

  /** The first order rests inside the spread, and the second takes it. */
  private static void meet(
      Play play, int waitMillis, Order first, int ticksBehind, int gapMillis, Order second) {
    second.allowsSelfMatch = true;
    second.validity = Order.Validity.IMMEDIATE;
    play.place(waitMillis, first, ticksBehind);
    play.after(gapMillis, () -> {});
    play.require("the first order is at the front", () -> first.book.first(first.side) == first);
    play.place(0, second, -ticksBehind);
    play.require("the orders met", () -> second.filled == Math.min(first.shares, second.shares));
  }

  private static void wash(Play play, int otherAccount, int trades) {
    play.stage(play.between(2, 4));
    for (int i = 0; i < trades; i++) {
      int side = i % 2 == 0 ? play.side : -play.side;
      int shares = play.lots(3, 25);
      meet(
          play,
          play.between(1000, 18_000),
          play.order(side, shares),
          play.between(0, 1),
          play.between(5, 3000),
          play.order(play.account(0, otherAccount), -side, shares));
    }
  }

  private static void oneLarge(Play play) {
    play.stage(play.between(2, 4));
    int shares = play.lots(150, 400);
    meet(
        play,
        0,
        play.order(play.side, shares),
        0,
        play.between(5, 1500),
        play.order(-play.side, shares));
  }

  /** Buys from the crowd and sells to it again, at one price and nearly one size. */
  private static void roundTrips(Play play, int otherAccount, OrderBook otherBook) {
    play.stage(play.between(2, 3));
    for (int trip = play.between(3, 5); trip > 0; trip--) {
      int shares = play.lots(8, 30);
      play.hit(
          play.between(100, 3000),
          play.place(play.between(2000, 12_000), play.order(play.side, shares), 0));
      Order back =
          play.order(
              play.account(0, otherAccount),
              -play.side,
              shares - shares * play.between(0, 3) / 100);
      back.book = otherBook;
      play.hit(
          play.between(100, 3000),
          play.place(play.between(500, 20_000), back, play.between(-1, 0)));
    }
  }

  /** Another desk's algorithm happens once upon an order that has rested for a while. */
  private static void independent(Play play) {
    play.stage(play.between(2, 4));
    meet(
        play,
        0,
        play.order(play.side, play.lots(5, 12)),
        1,
        play.between(15_000, 60_000),
        play.order(play.account(0, 2), -play.side, play.lots(1, 2)));
  }

  private static void unhurried(Play play, Account other) {
    play.stage(play.between(2, 4));
    for (int trade = play.between(3, 5); trade > 0; trade--) {
      int shares = play.lots(3, 25);
      meet(
          play,
          play.between(1000, 12_000),
          play.order(play.side, shares),
          play.between(0, 1),
          play.between(4000, 12_000),
          play.order(other, -play.side, shares));
    }
  }

  private static void crosses(Play play, Account other, String fields) {
    play.stage(play.between(3, 8));
    for (int trade = play.between(3, 4); trade > 0; trade--) {
      int shares = fields.isEmpty() ? play.lots(3, 25) : play.lots(100, 250);
      play.cross(
          play.between(2000, 25_000),
          play.order(play.side, shares),
          play.order(other, -play.side, shares),
          fields);
    }
  }

  private static void auctionMatch(Play play) {
    int shares = play.lots(3, 15);
    Order first =
        MarkingScenarios.forAuction(
            play,
            play.between(1000, 60_000),
            play.order(play.side, shares),
            Order.Validity.AT_OPEN);
    Order second =
        MarkingScenarios.forAuction(
            play,
            play.between(3000, 60_000),
            play.order(play.account(0, 1), -play.side, shares),
            Order.Validity.AT_OPEN);
    play.waitUntil(Clock.OPEN + Clock.SECOND);
    play.require("both orders traded in the auction", () -> first.filled > 0 && second.filled > 0);
  }

  /** Quotes a tick wide, and is hit on both sides. */
  private static void makerEndsFlat(Play play) {
    play.stage(2);
    for (int trip = play.between(3, 5); trip > 0; trip--) {
      int shares = play.lots(5, 20);
      Order first = play.place(play.between(1000, 8000), play.order(play.side, shares), 0);
      Order second = play.place(0.05, play.order(-play.side, shares), 1);
      play.hit(play.between(100, 3000), first);
      play.hit(play.between(500, 12_000), second);
    }
  }

  private static void busted(Play play) {
    wash(play, 0, 1);
    List<Fill> trade = new ArrayList<>();
    play.after(0, () -> trade.addAll(play.market.engine().lastTrade()));
    play.after(play.between(2000, 40_000), () -> play.market.engine().bust(trade));
  }

  private static int unusualSize(Play play) {
    return play.between(1100, 6000);
  }

  private static void arrange(
      Play play, int waitMillis, int from, int to, int side, int ticksBehind, int shares) {
    int more = play.between(0, 1) * shares * play.between(0, 4) / 100;
    meet(
        play,
        waitMillis,
        play.order(play.account(from, 0), side, shares),
        ticksBehind,
        play.between(5, 1800),
        play.order(play.account(to, 0), -side, shares + more));
  }

  private static void oneWay(Play play, int longestWaitSeconds) {
    play.stage(play.between(4, 8));
    for (int trade = play.between(3, 5); trade > 0; trade--) {
      arrange(
          play,
          play.between(150, 1000) * longestWaitSeconds,
          0,
          1,
          play.side,
          play.between(-2, 2),
          unusualSize(play));
    }
  }

  /** The first owner buys low from the second and sells back high. */
  private static void profitTransfer(Play play) {
    int halfSpread = play.between(4, 8);
    play.stage(halfSpread);
    for (int trip = play.between(2, 3); trip > 0; trip--) {
      int shares = unusualSize(play);
      arrange(play, play.between(3000, 25_000), 0, 1, play.side, halfSpread - 1, shares);
      arrange(play, play.between(3000, 25_000), 0, 1, -play.side, halfSpread - 1, shares);
    }
  }

  /** Each owner ends flat at one price, which is a wash trade too. */
  private static void ring(Play play) {
    play.alsoRules.add(Rule.WASH_TRADE);
    play.stage(play.between(4, 8));
    for (int lap = play.between(2, 3); lap > 0; lap--) {
      int shares = unusualSize(play);
      for (int owner = 0; owner < 3; owner++) {
        arrange(play, play.between(2000, 15_000), owner, (owner + 1) % 3, play.side, 0, shares);
      }
    }
  }

  /** The first order is shown to the market for some seconds before its other side is sent. */
  private static void exposedCross(Play play) {
    play.stage(play.between(4, 8));
    for (int trade = play.between(3, 4); trade > 0; trade--) {
      int shares = unusualSize(play);
      Order first = play.order(play.side, shares);
      Order second = play.order(play.account(1, 0), -play.side, shares);
      first.ticket().fields = "548=X" + play.cursor() + "|549=2|";
      second.ticket().fields = first.ticket().fields;
      meet(
          play,
          play.between(3000, 20_000),
          first,
          play.between(-2, 2),
          play.between(5000, 15_000),
          second);
    }
  }

  /** The only quotes inside a wide spread are the maker's, and a client keeps taking them. */
  private static void loneMaker(Play play) {
    play.stage(play.between(8, 12));
    int shares = play.lots(2, 10);
    for (int trade = play.between(3, 5); trade > 0; trade--) {
      Order other = play.place(play.between(3000, 15_000), play.order(-play.side, shares), 4);
      meet(
          play,
          0,
          play.order(play.side, shares),
          4,
          play.between(200, 1800),
          play.order(play.account(1, 0), -play.side, shares));
      play.cancel(play.between(4000, 8000), other);
    }
  }
}
