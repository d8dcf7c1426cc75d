package io.tapelake.simulator;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;

/**
 * The firm's honest trading. It cannot be abuse by accident: an owner other than a market maker
 * keeps to one side of a symbol for a long while, the house stands back from clients' large orders,
 * nobody takes a colleague's fresh order or trades into the close, and all watch their ratios.
 */
final class FirmFlow {
  /** The firm trades only the busiest symbols, which bounds what is kept about it. */
  static final int SYMBOLS = 400;

  /** Longer than a background order lives, plus the minute that surveillance looks back. */
  static final long QUIET_NANOS = 2 * Clock.MINUTE;

  private static final long FIRST_TAKE = Clock.time("09:41");
  private static final long LAST_ORDER = Clock.time("15:47");
  private static final long STANCE_NANOS = 40 * Clock.MINUTE;
  private static final long FRESH_NANOS = 5 * Clock.SECOND;
  private static final double HIGHEST_LOAD = 0.2;

  private final Market market;
  private final Clock clock;
  private final MatchingEngine engine;
  private final SplittableRandom random;
  private final List<Owner> makers;
  private final List<Owner> clients;
  private final List<Owner> traders;
  private final Map<Instrument, Order[]> quotes = new HashMap<>();

  FirmFlow(Market market, Firm firm, SplittableRandom random) {
    this.market = market;
    this.clock = market.clock();
    this.engine = market.engine();
    this.random = random;
    this.makers = firm.owners(Account.Type.MAKER);
    this.clients = firm.owners(Account.Type.CLIENT);
    this.traders = firm.owners().stream().filter(owner -> !makers.contains(owner)).toList();
  }

  void act(OrderBook book) {
    if (book.instrument.halted || clock.now() < Clock.OPEN || clock.now() >= Clock.CLOSE) {
      return;
    }

    int action = random.nextInt(200);
    if (action < 60) {
      quote(book.instrument);
    } else if (clock.now() >= FIRST_TAKE && clock.now() < LAST_ORDER) {
      if (action < 62) {
        expectClientOrder(book.instrument);
      } else {
        trade(book, traders.get(random.nextInt(traders.size())));
      }
    }
  }

  /** Refreshes both sides of the symbol's market maker together. */
  void quote(Instrument instrument) {
    Owner maker = maker(instrument);
    if (instrument.cast.contains(maker)) {
      return;
    }

    OrderBook book = instrument.primary();
    int side = random.nextBoolean() ? Order.BUY : Order.SELL;
    if (market.ratios().of(maker.name(), book).load() > HIGHEST_LOAD) {
      if (!instrument.isReserved() && instrument.client == null && clock.now() < LAST_ORDER) {
        take(new Order(maker.account(0), book, side, 100, 0));
      }

      return;
    }

    Order[] pair = quotes.computeIfAbsent(instrument, key -> new Order[2]);
    int shares = 100 * random.nextInt(1, 3);
    int away = random.nextInt(3);
    for (int i = 0; i < pair.length; i++) {
      int quoted = i == 0 ? Order.BUY : Order.SELL;
      int price = instrument.touch(quoted) - quoted * away;
      if (pair[i] != null && pair[i].isLive()) {
        engine.replace(pair[i], price, shares);
      } else {
        pair[i] = new Order(maker.account(0), book, quoted, shares, price);
        engine.submit(pair[i]);
      }
    }
  }

  /** Pulls the quotes of a market maker who has a part in the symbol's next episode. */
  void makeWay(Instrument instrument) {
    if (instrument.cast.contains(maker(instrument)) && quotes.containsKey(instrument)) {
      for (Order order : quotes.remove(instrument)) {
        engine.cancel(order, Ending.OWNER);
      }
    }
  }

  /** Trades with the first order opposite, unless that could look arranged. */
  void take(Order order) {
    Order first = order.book.first(-order.side);
    if (first == null
        || first.planted
        || (first.account != null && clock.now() - first.changedAt < FRESH_NANOS)) {
      return;
    }

    order.price = first.price;
    order.validity = Order.Validity.IMMEDIATE;
    engine.submit(order);
  }

  /** A retail order far from the market, which may live for days. */
  void leaveUntilCanceled(Instrument instrument, Account account) {
    int side = random.nextBoolean() ? Order.BUY : Order.SELL;
    if (!instrument.halted) {
      Order order =
          new Order(
              account,
              instrument.primary(),
              side,
              100,
              instrument.behind(side, random.nextInt(40, 120)));
      order.validity = Order.Validity.UNTIL_CANCELED;
      engine.submit(order);
    }
  }

  private Owner maker(Instrument instrument) {
    return makers.get(instrument.rank % makers.size());
  }

  private void trade(OrderBook book, Owner owner) {
    Instrument instrument = book.instrument;
    Account account = owner.account(random.nextInt(owner.accounts().size()));
    long time = clock.now() + Math.floorMod(owner.name().hashCode(), 40) * Clock.MINUTE;
    boolean standsBack =
        !account.isAgency() && (instrument.isReserved() || instrument.client != null);
    if (standsBack || time % STANCE_NANOS < QUIET_NANOS || !isFree(owner, book)) {
      return;
    }

    long stance = Objects.hash(owner.name(), instrument.symbol, time / STANCE_NANOS);
    int side = new SplittableRandom(stance).nextBoolean() ? Order.BUY : Order.SELL;
    int shares = random.nextInt(4) == 0 ? random.nextInt(20, 200) : 100 * random.nextInt(1, 3);
    Order order = new Order(account, book, side, shares, 0);
    order.ticket().manual = random.nextInt(8) == 0;
    if (random.nextInt(12) == 0) {
      take(order);
      maybeBust(order);
    } else {
      work(order);
    }
  }

  private boolean isFree(Owner owner, OrderBook book) {
    Ratios.Tally tally = market.ratios().of(owner.name(), book);
    return !book.instrument.cast.contains(owner)
        && !owner.equals(book.instrument.client)
        && !tally.settled
        && tally.load() < HIGHEST_LOAD;
  }

  private void maybeBust(Order order) {
    List<Fill> trade = engine.lastTrade();
    if (order.filled > 0 && trade.get(0).order().account == null && random.nextInt(60) == 0) {
      clock.after(random.nextLong(5, 50) * Clock.SECOND, () -> engine.bust(trade));
    }
  }

  /** Rests near the touch for a while, perhaps follows the price once, and is then cancelled. */
  private void work(Order order) {
    Instrument instrument = order.book.instrument;
    order.price = instrument.touch(order.side) - order.side * random.nextInt(4);
    if (random.nextInt(12) == 0) {
      order.display = order.shares > 100 ? 100 : 0;
    }

    engine.submit(order);
    long life = random.nextLong(20 * Clock.MILLI, (40 * Clock.SECOND) >> random.nextInt(6));
    if (random.nextInt(6) == 0) {
      clock.after(
          life / 2, () -> engine.replace(order, instrument.touch(order.side), order.leaves));
    }

    clock.after(life, () -> engine.cancel(order, Ending.OWNER));
  }

  private void expectClientOrder(Instrument instrument) {
    Owner client = clients.get(random.nextInt(clients.size()));
    if (instrument.client != null
        || instrument.isReserved()
        || !isFree(client, instrument.primary())) {
      return;
    }

    instrument.client = client;
    int side = random.nextBoolean() ? Order.BUY : Order.SELL;
    int slices = random.nextInt(5, 25);
    Order parent =
        new Order(client.account(0), instrument.primary(), side, 200 * slices, Order.MARKET);
    clock.after(QUIET_NANOS, () -> slice(parent, slices, random.nextLong(8, 25) * Clock.SECOND));
  }

  /** A time-sliced execution algorithm, which gives up when an episode or the close is near. */
  private void slice(Order parent, int slices, long interval) {
    Instrument instrument = parent.book.instrument;
    if (slices == 0 || instrument.isReserved() || clock.now() >= LAST_ORDER) {
      if (parent.isLive()) {
        market.dropCopy().completed(parent);
      }

      clock.after(QUIET_NANOS, () -> instrument.client = null);
      return;
    }

    if (!parent.isLive()) {
      market.dropCopy().received(parent);
    }

    Order child =
        new Order(parent.account, parent.book, parent.side, 200, instrument.touch(parent.side));
    child.ticket().parent = parent;
    if (random.nextInt(3) == 0) {
      take(child);
    } else {
      engine.submit(child);
    }

    clock.after(
        interval,
        () -> {
          engine.cancel(child, Ending.OWNER);
          slice(parent, slices - 1, interval);
        });
  }
}
