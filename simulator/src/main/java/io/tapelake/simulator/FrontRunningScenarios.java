package io.tapelake.simulator;

import static io.tapelake.simulator.Rule.FRONT_RUNNING;

import io.tapelake.simulator.Scenario.Role;
import io.tapelake.simulator.Scenario.Slot;
import java.util.List;

/** The first owner trades around a large order of the second, who is a client. */
final class FrontRunningScenarios {
  static final List<Scenario> ALL =
      List.of(
          FRONT_RUNNING
              .abuse("after_receipt", play -> ahead(play, play.book))
              .by(Role.HOUSE, Role.CLIENT),
          FRONT_RUNNING.abuse("staff", play -> ahead(play, play.book)).by(Role.STAFF, Role.CLIENT),
          FRONT_RUNNING
              .abuse("before_booking", FrontRunningScenarios::beforeBooking)
              .by(Role.HOUSE, Role.CLIENT),
          FRONT_RUNNING
              .abuse("voice_order", FrontRunningScenarios::voiceOrder)
              .by(Role.HOUSE, Role.CLIENT),
          FRONT_RUNNING
              .abuse("other_venue", play -> ahead(play, play.secondBook()))
              .by(Role.HOUSE, Role.CLIENT)
              .in(Slot.TWO_VENUES),
          FRONT_RUNNING
              .twin("riskless_principal", FrontRunningScenarios::risklessPrincipal)
              .by(Role.HOUSE, Role.CLIENT),
          FRONT_RUNNING
              .twin("already_working", FrontRunningScenarios::alreadyWorking)
              .by(Role.HOUSE, Role.CLIENT)
              .lasting(6),
          FRONT_RUNNING
              .twin("market_making", FrontRunningScenarios::marketMaking)
              .by(Role.MAKER, Role.CLIENT),
          FRONT_RUNNING
              .twin("disclosed_pre_hedge", FrontRunningScenarios::preHedge)
              .by(Role.HOUSE, Role.CLIENT));

  private FrontRunningScenarios() {}

  private static Order parent(Play play) {
    play.stage(play.between(1, 2));
    int touch = play.book.sharesThrough(-play.side, play.instrument.touch(-play.side));
    return play.order(
        play.account(1, 0), play.side, Math.max(play.lots(100, 300), touch / 100 * 800));
  }

  private static void receive(Play play, int millis, Order parent) {
    play.after(millis, () -> play.market.dropCopy().received(parent));
  }

  private static Order own(Play play) {
    return play.order(play.side, play.lots(3, 25));
  }

  /** The client's slices move the price. They are too slow to be a burst. */
  private static void work(Play play, Order parent, Order own) {
    int slices = play.between(4, 8);
    for (int i = slices; i > 0; i--) {
      Order child = play.order(play.account(1, 0), play.side, 0);
      child.ticket().parent = parent;
      int left = i;
      play.after(
          play.between(3000, 8000),
          () ->
              child.shares =
                  parent.filled < parent.shares ? (parent.shares - parent.filled) / left : 0);
      play.take(0, child);
      play.after(1, () -> play.shift(play.side));
    }

    play.after(1, () -> play.market.dropCopy().completed(parent));
    play.require(
        "the client paid more",
        () -> own.filled > 0 && play.side * (parent.averagePrice() - own.averagePrice()) > 0);
  }

  private static void profit(Play play, Order parent, Order own) {
    work(play, parent, own);
    if (play.between(0, 2) > 0) {
      Order unwind = play.order(-play.side, own.shares);
      play.hit(play.between(200, 4000), play.place(play.between(1000, 20_000), unwind, 1));
    }
  }

  private static void ahead(Play play, OrderBook book) {
    Order parent = parent(play);
    receive(play, 0, parent);
    Order own = own(play);
    own.book = book;
    profit(play, parent, play.take(play.between(50, 15_000), own));
  }

  /** Only the receipt time on the client's order shows that the firm already had it. */
  private static void beforeBooking(Play play) {
    Order parent = parent(play);
    parent.ticket().receivedAt = play.cursor();
    Order own = play.take(play.between(500, 15_000), own(play));
    receive(play, play.between(1000, 20_000), parent);
    profit(play, parent, own);
  }

  private static void voiceOrder(Play play) {
    play.manual = true;
    Order parent = parent(play);
    Order own = play.take(0, own(play));
    receive(play, play.between(5000, 45_000), parent);
    profit(play, parent, own);
  }

  /** The house passes what it bought to the client at the same price. */
  private static void risklessPrincipal(Play play) {
    Order parent = parent(play);
    receive(play, 0, parent);
    Order own = play.take(play.between(50, 15_000), own(play));
    Order handOver = play.order(-play.side, own.shares);
    Order child = play.order(play.account(1, 0), play.side, own.shares);
    own.ticket().capacity = 'R';
    handOver.ticket().capacity = 'R';
    child.ticket().parent = parent;
    play.after(
        0,
        () -> {
          handOver.price = own.price;
          child.price = own.price;
        });
    play.cross(play.between(5, 500), handOver, child, "");
    work(play, parent, own);
  }

  private static void alreadyWorking(Play play) {
    Order parent = parent(play);
    Order own = play.place(0, own(play), 1);
    receive(play, play.between(75_000, 180_000), parent);
    play.hit(play.between(50, 10_000), own);
    work(play, parent, own);
  }

  private static void marketMaking(Play play) {
    Order parent = parent(play);
    receive(play, 0, parent);
    Order own = play.place(play.between(50, 5000), play.order(play.side, play.lots(2, 6)), 1);
    play.place(0.05, play.order(-play.side, own.shares), 2);
    play.hit(play.between(50, 5000), own);
    work(play, parent, own);
  }

  private static void preHedge(Play play) {
    Order parent = parent(play);
    receive(play, 0, parent);
    Order own = own(play);
    own.ticket().parent = parent;
    own.ticket().fields = "58=Pre-hedge disclosed to the client|";
    work(play, parent, play.take(play.between(50, 15_000), own));
  }
}
