package io.tapelake.simulator;

import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Runs one day: its timetable, the background flow and the planted episodes. */
final class TradingDay {
  static final long START = Clock.time("08:55");
  static final long END = Clock.time("16:20");

  private static final long FIRST_ORDER = Clock.time("09:00");
  private static final int MINUTES = 425;
  private static final double IMBALANCE_SHARE = 0.015;
  private static final double BURST_CHANCE = 0.6;
  private static final int FIRM_ACTS_EVERY = 20;
  private static final int LASTING_ORDERS = 12;

  private final Universe universe;
  private final Size size;
  private final SplittableRandom random;

  private final Clock clock;
  private final ItchFeed itch;
  private final OuchPort ouch;
  private final Market market;
  private final Auctions auctions;
  private final FirmFlow firmFlow;
  private long messagesOwed;

  TradingDay(Universe universe, Size size, LocalDate date, SplittableRandom random, Wires wires) {
    this.universe = universe;
    this.size = size;
    this.random = random;

    this.clock = new Clock(date);
    this.itch = new ItchFeed(clock, wires);
    this.ouch = new OuchPort(clock, wires);
    DropCopy dropCopy = new DropCopy(clock, wires);
    Ratios ratios = new Ratios();
    // The drop copy comes first because it gives orders their ids.
    MatchingEngine engine = new MatchingEngine(clock, itch, List.of(dropCopy, ouch, ratios));
    this.market =
        new Market(
            clock,
            engine,
            new Crowd(clock, engine, random.split()),
            dropCopy,
            ratios,
            universe.instruments());
    this.auctions = new Auctions(engine, itch);
    this.firmFlow = new FirmFlow(market, universe.firm(), random.split());
  }

  DayReport run() {
    begin();
    int rounds =
        (int) Math.min(Math.max(IMBALANCE_SHARE * size.events() / size.symbols() / 4, 1), 200);
    scheduleAuction(Order.Validity.AT_OPEN, Clock.OPEN, 5 * Clock.MINUTE, rounds);
    scheduleAuction(Order.Validity.AT_CLOSE, Clock.CLOSE, 10 * Clock.MINUTE, 3 * rounds);
    scheduleLastingOrders();
    clock.at(Clock.time("15:45"), universe::markPrices);
    Planner planner = new Planner(market, firmFlow, universe.firm(), random.split());
    planner.plant(size.episodes());
    flow();
    end();
    return new DayReport(
        clock.date(),
        itch.counts(),
        itch.countsByVenue(),
        market.dropCopy().reports(),
        ouch.messages(),
        planner.truth(),
        planner.dropped());
  }

  private void begin() {
    universe.reopen(random);
    clock.runUntil(START);
    itch.systemEvent('O');
    for (Instrument instrument : universe.alphabetical()) {
      clock.tick();
      instrument.books.forEach(itch::directory);
    }

    clock.runUntil(FIRST_ORDER);
    itch.systemEvent('S');
    for (Order order : universe.takeOvernightOrders()) {
      market.engine().renew(order);
      if (random.nextBoolean()) {
        clock.at(
            random.nextLong(Clock.OPEN, Clock.CLOSE),
            () -> market.engine().cancel(order, Ending.OWNER));
      }
    }
  }

  private void scheduleAuction(Order.Validity auction, long time, long notice, int rounds) {
    clock.at(
        time - notice - 4 * Clock.MINUTE,
        () -> eachPrimary(book -> market.crowd().joinAuction(book, auction)));
    messagesOwed += (long) rounds * size.symbols();
    for (int round = 0; round < rounds; round++) {
      // The last round is a second before the auction.
      clock.at(
          time - notice + (notice - Clock.SECOND) * round / Math.max(rounds - 1, 1),
          () -> {
            messagesOwed -= size.symbols();
            eachPrimary(book -> auctions.publish(book, auction));
          });
    }

    clock.at(
        time,
        () -> {
          itch.systemEvent(auction == Order.Validity.AT_OPEN ? 'Q' : 'M');
          eachPrimary(book -> auctions.uncross(book, auction));
          if (auction == Order.Validity.AT_CLOSE) {
            eachOrder(this::closeFirmOrder);
          }
        });
  }

  private void closeFirmOrder(Order order) {
    if (order.validity == Order.Validity.UNTIL_CANCELED) {
      market.engine().suspend(order);
      universe.keepOvernight(order);
    } else if (order.account != null) {
      market.engine().cancel(order, Ending.EXPIRY);
    }
  }

  private void scheduleLastingOrders() {
    List<Owner> brokers = universe.firm().owners(Account.Type.OMNIBUS);
    for (int i = 0; i < LASTING_ORDERS; i++) {
      Instrument instrument =
          market.instruments().get(random.nextInt(Math.min(size.symbols(), FirmFlow.SYMBOLS)));
      Account account = brokers.get(i % brokers.size()).account(0);
      clock.at(
          random.nextLong(Clock.OPEN, Clock.CLOSE),
          () -> firmFlow.leaveUntilCanceled(instrument, account));
    }
  }

  /** Each minute gets its part of the messages still to write, so planted ones are allowed for. */
  private void flow() {
    double weightLeft = 0;
    for (int minute = 0; minute < MINUTES; minute++) {
      weightLeft += weight(minute);
    }

    for (int minute = 0; minute < MINUTES; minute++) {
      long left = size.events() - itch.total() - messagesOwed - restingOrders();
      double actions =
          Math.max((double) left, size.events() / 4.0 * weightLeft / MINUTES)
              * weight(minute)
              / weightLeft;
      weightLeft -= weight(minute);
      flowUntil(FIRST_ORDER + (minute + 1) * Clock.MINUTE, Clock.MINUTE / Math.max(actions, 1));
    }
  }

  private void flowUntil(long end, double meanGap) {
    OrderBook book = universe.drawBook(random);
    for (long time = end - Clock.MINUTE; ; ) {
      if (random.nextDouble() < BURST_CHANCE) {
        time += (long) (meanGap / 100 * random.nextExponential());
      } else {
        time += (long) (meanGap / (1 - BURST_CHANCE) * random.nextExponential());
        book = universe.drawBook(random);
      }

      clock.runUntil(Math.min(time, end));

      if (time >= end) {
        return;
      } else if (book.instrument.rank < FirmFlow.SYMBOLS && random.nextInt(FIRM_ACTS_EVERY) == 0) {
        firmFlow.act(book);
      } else {
        market.crowd().act(book);
      }
    }
  }

  /** Thin outside market hours, and busiest at both ends of them. */
  private static double weight(int minute) {
    long time = FIRST_ORDER + minute * Clock.MINUTE;
    if (time < Clock.OPEN || time >= Clock.CLOSE) {
      return 0.4;
    }

    double sinceOpen = (time - Clock.OPEN) / (double) Clock.MINUTE;
    double untilClose = (Clock.CLOSE - time) / (double) Clock.MINUTE;
    return 0.7 + 2 * StrictMath.exp(-sinceOpen / 30) + 2 * StrictMath.exp(-untilClose / 20);
  }

  private long restingOrders() {
    long count = 0;
    for (Instrument instrument : market.instruments()) {
      for (OrderBook book : instrument.books) {
        count += book.side(Order.BUY).size() + book.side(Order.SELL).size();
      }
    }

    return count;
  }

  private void end() {
    clock.runUntil(Clock.time("16:15"));
    itch.systemEvent('E');
    eachOrder(order -> market.engine().cancel(order, Ending.EXPIRY));
    clock.runUntil(END);
    itch.systemEvent('C');
    itch.flush();
  }

  private void eachPrimary(Consumer<OrderBook> action) {
    universe.alphabetical().forEach(instrument -> action.accept(instrument.primary()));
  }

  private void eachOrder(Consumer<Order> action) {
    for (Instrument instrument : universe.alphabetical()) {
      instrument.books.forEach(book -> book.orders().forEach(action));
    }
  }
}
