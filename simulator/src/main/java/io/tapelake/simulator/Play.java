package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One performance of a scenario. The script runs once, at the start, and lays out steps that the
 * clock then runs amid the background flow. Each step waits so many milliseconds after the last. If
 * a {@link #require} fails, the later steps are skipped and the orders are left to lapse.
 */
final class Play {
  private static final int CROWD_ACTIONS = 120;

  final Market market;
  final Scenario scenario;
  final Instrument instrument;
  final OrderBook book;
  final List<Owner> cast;
  final int side;
  final Set<Rule> alsoRules = EnumSet.noneOf(Rule.class);

  /** Whether the orders made from now on are a person's and not an algorithm's. */
  boolean manual;

  private final FirmFlow firmFlow;
  private final Clock clock;
  private final SplittableRandom random;
  private final List<Order> orders = new ArrayList<>();
  private final List<Long> steps = new ArrayList<>();
  private long cursor;
  private long start;
  private long end;
  private @Nullable String failure;

  Play(
      Market market,
      FirmFlow firmFlow,
      Scenario scenario,
      Instrument instrument,
      List<Owner> cast,
      int side,
      SplittableRandom random) {
    this.market = market;
    this.firmFlow = firmFlow;
    this.clock = market.clock();
    this.scenario = scenario;
    this.instrument = instrument;
    this.book = instrument.primary();
    this.cast = cast;
    this.side = side;
    this.random = random;
  }

  void reserve() {
    instrument.cast = cast;
    firmFlow.makeWay(instrument);
  }

  void perform() {
    this.cursor = clock.now();
    scenario.script().accept(this);
    clock.at(cursor, this::conclude);
    stir(CROWD_ACTIONS, 600);
  }

  void release() {
    instrument.cast = List.of();
    instrument.pinned = false;
    instrument.halfSpread = instrument.usualHalfSpread;
  }

  long start() {
    return start;
  }

  long end() {
    return end;
  }

  @Nullable String failure() {
    return failure;
  }

  /** From the least to the most, both included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  int lots(int least, int most) {
    return 100 * between(least, most);
  }

  /** The first account of the first owner. */
  Account account() {
    return account(0, 0);
  }

  Account account(int owner, int account) {
    return cast.get(owner).account(account);
  }

  OrderBook secondBook() {
    return instrument.books.get(1);
  }

  /** The time of the latest step. */
  long cursor() {
    return cursor;
  }

  void waitUntil(long time) {
    this.cursor = Math.max(cursor, time);
  }

  void after(double millis, Runnable step) {
    cursor += (long) (millis * Clock.MILLI * (1 + random.nextDouble() / 50));
    steps.add(cursor);
    clock.at(
        cursor,
        () -> {
          if (failure == null) {
            step.run();
          }
        });
  }

  void require(String what, BooleanSupplier condition) {
    after(0, () -> this.failure = condition.getAsBoolean() ? null : "it is not so that " + what);
  }

  /** Holds the price, with the touch so many ticks from it and some depth behind. */
  void stage(int halfSpread) {
    Runnable setUp =
        () -> {
          instrument.pinned = true;
          instrument.halfSpread = halfSpread;
          shift(0);
        };
    if (steps.isEmpty() && cursor <= clock.now()) {
      setUp.run();
    } else {
      after(0, setUp);
    }

    after(between(800, 3000), () -> {});
  }

  /** Moves the price at once. For use within a step. */
  void shift(int ticks) {
    market.crowd().shift(instrument, ticks);
    market.crowd().deepen(instrument);
  }

  /** Moves this symbol and the other busy ones at once, and their market makers requote. */
  void shiftMarket(int ticks) {
    for (Instrument other :
        market.instruments().subList(0, Math.min(market.instruments().size(), 40))) {
      if (other == instrument || !other.isReserved()) {
        market.crowd().shift(other, ticks);
        market.crowd().deepen(other);
        firmFlow.quote(other);
      }
    }
  }

  /** Adds background actions in this symbol, each within so many milliseconds of a step so far. */
  void stir(int actions, int millis) {
    for (int i = 0; i < actions; i++) {
      long time =
          steps.get(random.nextInt(steps.size()))
              + random.nextLong(-millis * Clock.MILLI, millis * Clock.MILLI);
      boolean firm = random.nextInt(20) == 0;
      clock.at(time, firm ? () -> firmFlow.act(book) : () -> market.crowd().act(book));
    }
  }

  Order order(int side, int shares) {
    return order(account(), side, shares);
  }

  /** An order for the first venue, which is not yet sent. */
  Order order(Account account, int side, int shares) {
    Order order = new Order(account, book, side, shares, Order.MARKET);
    order.planted = true;
    order.ticket().manual = manual;
    orders.add(order);
    return order;
  }

  /** Sends an order, priced so many ticks on the passive side of the fair price. */
  Order place(double millis, Order order, int ticksBehind) {
    after(
        millis,
        () -> {
          order.price = instrument.behind(order.side, ticksBehind);
          market.engine().submit(order);
        });
    return order;
  }

  void move(double millis, Order order, int ticksBehind) {
    after(
        millis,
        () ->
            market
                .engine()
                .replace(order, instrument.behind(order.side, ticksBehind), order.leaves));
  }

  /** Someone in the crowd fills the order. */
  void hit(double millis, Order order) {
    after(millis, () -> market.crowd().hit(order, order.leaves));
    require("the order was filled", () -> order.filled == order.shares);
  }

  /** Fills the order at the far touch, where the crowd is made to offer enough. */
  Order take(double millis, Order order) {
    after(millis, () -> takeNow(order));
    require("the order was filled", () -> order.filled == order.shares);
    return order;
  }

  /** The order, made larger if need be, clears the far touch, and the price follows by a tick. */
  Order push(double millis, Order order) {
    after(
        millis,
        () -> {
          order.shares =
              Math.max(
                  order.shares,
                  order.book.sharesThrough(-order.side, instrument.touch(-order.side)));
          takeNow(order);
          shift(order.side);
        });
    require("the order was filled", () -> order.filled == order.shares);
    return order;
  }

  /** As {@link #push}, by someone in the crowd. */
  void crowdPush(double millis, int side, int shares) {
    push(millis, new Order(null, book, side, shares, Order.MARKET));
  }

  /** Ends the orders one after another, over so many milliseconds. */
  void cancel(double millis, List<Order> orders, double overMillis, Ending ending) {
    after(millis, () -> {});
    for (Order order : orders) {
      after(overMillis / orders.size(), () -> market.engine().cancel(order, ending));
    }
  }

  void cancel(double millis, Order order) {
    after(millis, () -> market.engine().cancel(order, Ending.OWNER));
  }

  /** The venue ends the orders. Those that expire must not have been sent yet. */
  void lose(double millis, List<Order> orders, Ending ending) {
    if (ending == Ending.HALT) {
      after(millis, () -> market.engine().halt(instrument));
      clock.at(cursor + between(20, 40) * Clock.SECOND, () -> market.engine().resume(instrument));
      return;
    }

    after(millis, () -> orders.forEach(order -> market.engine().cancel(order, ending)));
    if (ending == Ending.EXPIRY) {
      for (Order order : orders) {
        order.validity = Order.Validity.TIMED;
        order.ticket().expiresAt = cursor;
      }
    }
  }

  /** Prints two orders against each other at the fair price, as a flagged cross. */
  void cross(double millis, Order first, Order second, String fields) {
    after(
        millis,
        () -> {
          for (Order order : List.of(first, second)) {
            order.price = order.price == Order.MARKET ? instrument.fair : order.price;
            order.display = 0;
            order.ticket().crossed = true;
            order.ticket().fields = "548=X" + clock.now() + "|549=1|" + fields;
          }

          market.engine().cross(first, second);
        });
  }

  Ratios.Tally tally() {
    return market.ratios().of(cast.get(0).name(), book);
  }

  private void takeNow(Order order) {
    order.price = instrument.touch(-order.side);
    order.validity = Order.Validity.IMMEDIATE;
    int missing = order.shares - order.book.sharesThrough(-order.side, order.price);
    if (missing > 0) {
      market.crowd().rest(order.book, -order.side, missing, order.price);
    }

    market.engine().submit(order);
  }

  private void conclude() {
    List<Order> sent = orders.stream().filter(order -> order.changedAt != 0).toList();
    this.start =
        sent.stream()
            .mapToLong(order -> order.enteredAt == 0 ? order.changedAt : order.enteredAt)
            .min()
            .orElse(0);
    this.end = sent.stream().mapToLong(order -> order.changedAt).max().orElse(0);
    new Aftermath(this, firmFlow).clear(sent);
  }
}
