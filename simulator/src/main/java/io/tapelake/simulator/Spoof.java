package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.List;

/** The steps that spoofing, layering and their twins share: a real order and interest opposite. */
final class Spoof {
  final Play play;
  final int halfSpread;
  final int falseSide;
  final Order real;
  final List<Order> shown = new ArrayList<>();

  /** The real order is on this side. The stage must have been set. */
  Spoof(Play play, int side) {
    this.play = play;
    this.halfSpread = play.instrument.halfSpread;
    this.falseSide = -side;
    this.real = play.order(side, play.lots(1, 5));
  }

  static Spoof staged(Play play) {
    play.stage(play.between(3, 5));
    return new Spoof(play, play.side);
  }

  /** From 2.5 to 12 times the real order, and at least a third of the depth that it joins. */
  int largeSize() {
    int depth =
        play.book.sharesThrough(falseSide, play.instrument.behind(falseSide, halfSpread + 4));
    int shares =
        Math.max(real.shares * play.between(25, 120) / 10, depth * play.between(50, 150) / 100);
    return Math.max(shares, 800) / 100 * 100 + 100;
  }

  /** The real order becomes the best on its side. */
  Spoof placeReal() {
    play.place(play.between(20, 400), real, halfSpread - 1);
    return this;
  }

  /** Shows a large size in so many orders over so many prices, from the back to the front. */
  Spoof show(Account account, int orders, int prices) {
    int shares = Math.max(largeSize() / orders / 100 * 100, 100) + 100;
    int front = halfSpread + play.between(-1, 1);
    for (int i = 0; i < orders; i++) {
      int wait = play.manual ? play.between(400, 2500) : play.between(2, 250);
      shown.add(
          play.place(
              wait,
              play.order(account, falseSide, shares),
              front + prices - 1 - i * prices / orders));
    }

    return this;
  }

  Spoof show(int orders, int prices) {
    return show(play.account(), orders, prices);
  }

  /** Others may join the side that looks strong, and then someone fills the real order. */
  Spoof fill() {
    if (play.between(0, 2) > 0) {
      int shares = play.lots(1, 3);
      play.after(
          play.between(5, 200),
          () ->
              play.market
                  .crowd()
                  .rest(
                      play.book,
                      falseSide,
                      shares,
                      play.instrument.behind(falseSide, halfSpread - 1)));
    }

    play.hit(play.manual ? play.between(1000, 6000) : play.between(10, 1500), real);
    return untouched();
  }

  /** Calls the episode off before its deciding act if what is shown has traded or gone. */
  Spoof untouched() {
    List<Order> orders = List.copyOf(shown);
    play.require(
        "the large orders rest unfilled",
        () -> orders.stream().allMatch(order -> order.isLive() && order.filled == 0));
    return this;
  }

  /** How long the owner takes to react to the fill. */
  int reaction() {
    return play.manual ? play.between(2500, 7000) : play.between(3, 1400 >> play.between(0, 4));
  }

  void withdraw() {
    play.cancel(
        reaction(),
        shown,
        play.manual ? play.between(200, 2000) : play.between(1, 300),
        Ending.OWNER);
  }

  void lose(Ending ending) {
    play.lose(reaction(), shown, ending);
  }

  /** Shows the same on the real order's side, so that the owner's interest is balanced. */
  List<Order> balanced(int levels) {
    int shares = largeSize() / levels / 100 * 100 + 100;
    List<Order> quotes = new ArrayList<>();
    for (int level = 0; level < levels; level++) {
      quotes.add(
          play.place(play.between(2, 200), play.order(-falseSide, shares), halfSpread - 1 + level));
      quotes.add(play.place(0.05, play.order(falseSide, shares), halfSpread - 1 + level));
    }

    int filled = Math.min(real.shares, shares / 200 * 50);
    play.after(play.between(300, 5000), () -> play.market.crowd().hit(quotes.get(0), filled));
    play.require("one side was partly filled", () -> quotes.get(0).filled == filled);
    return quotes;
  }

  /** The whole market moves through the real order, and the owner pulls what is now stale. */
  void withdrawAfterMarketMove() {
    fill();
    int ticks = play.between(5, 8);
    play.after(play.between(1, 20), () -> play.shiftMarket(falseSide * ticks));
    play.after(10, () -> {});
    withdraw();
  }

  /** The crowd takes over half of what is shown. */
  void letTrade() {
    int percent = play.between(55, 100);
    for (int i = shown.size() - 1; i >= 0; i--) {
      Order order = shown.get(i);
      play.after(
          play.between(20, 300),
          () -> play.market.crowd().hit(order, order.shares * percent / 100));
    }

    play.require(
        "the large orders traded",
        () -> shown.stream().allMatch(order -> 2 * order.filled > order.shares));
  }
}
