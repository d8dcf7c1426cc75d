package io.tapelake.detection;

import io.tapelake.detection.Script.Row;
import io.tapelake.detection.Script.Ticket;
import io.tapelake.events.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Disorderly trading around the close of two days, which trips every rule at low thresholds. */
final class RandomFlow {
  static final String THRESHOLDS =
      """
      market.crowd-ratio = 1000
      spoofing.median-ratio = 1
      prearranged_trade.median-ratio = 1
      marking_the_close.volume-share = 0.05
      marking_the_close.direction-share = 0.5
      marking_the_close.move-ticks = 0
      marking_the_close.move-deviations = 0
      marking_the_close.pace-ratio = 0
      marking_the_close.median-ratio = 0
      quote_stuffing.messages = 4
      quote_stuffing.baseline-ratio = 1
      quote_stuffing.traffic-share = 0.1
      quote_stuffing.median-life-seconds = 0.2
      momentum_ignition.levels = 2
      momentum_ignition.volume-share = 0.1
      momentum_ignition.median-ratio = 1
      front_running.median-ratio = 2
      front_running.house-median-ratio = 0
      cancel_burst.orders = 3
      cancel_burst.baseline-ratio = 1
      order_to_trade.orders = 10
      order_to_trade.max-by-number = 3
      """;
  private static final String[] ACCOUNTS = {"HOUSE.1", "HOUSE.2", "CLIENT", "OMNIBUS", "A", null};

  private RandomFlow() {}

  static List<Row> rows(long seed, List<String> symbols, int steps) {
    Random random = new Random(seed);
    List<Row> rows = new ArrayList<>();
    for (String symbol : symbols) {
      Script script = new Script(symbol);
      List<Ticket> orders = new ArrayList<>();
      for (int day = 0; day < 2; day++) {
        script.at(Script.CLOSE_NS + day * Times.DAY).after(-steps * 60L);
        for (int step = 0; step < steps; step++) {
          script.after((long) random.nextInt(3) * random.nextInt(150));
          act(script, orders, random, symbol.equals(symbols.get(0)));
        }
      }

      rows.addAll(script.rows);
    }

    rows.sort((a, b) -> EventOrder.compare(a.event(), a.channel(), b.event(), b.channel()));
    return rows;
  }

  private static void act(Script script, List<Ticket> orders, Random random, boolean feed) {
    Side side = random.nextBoolean() ? Side.BUY : Side.SELL;
    String account = ACCOUNTS[random.nextInt(ACCOUNTS.length)];
    long size = random.nextInt(4) == 0 ? 1_000 : 100;
    long cents = 10_000L + random.nextInt(6);
    Ticket recent =
        orders.isEmpty() ? null : orders.get(Math.max(0, orders.size() - 1 - random.nextInt(6)));
    boolean open = recent != null && recent.leaves() > 0;
    switch (random.nextInt(12)) {
      case 0, 1 -> {
        String timeInForce = List.of("DAY", "DAY", "GTC", "AT_CLOSE").get(random.nextInt(4));
        Ticket order = script.order(account, side, size, cents);
        orders.add(order.with(Column.TIME_IN_FORCE, timeInForce).enter());
      }
      case 2 -> orders.add(script.take(account, side, size, cents));
      case 3 -> {
        Ticket first = script.order(account, side, size, cents).enter().after(20);
        String other = ACCOUNTS[random.nextInt(ACCOUNTS.length)];
        script.match(first, script.order(other, side.opposite(), size, cents).enter(), size);
        orders.add(first);
      }
      case 4 -> {
        List<Ticket> layers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
          layers.add(script.order(account, side, size, cents + i).enter());
        }

        script.after(random.nextInt(400));
        layers.forEach(Ticket::cancel);
      }
      case 5, 6 -> {
        if (open) {
          recent.cancel();
        }
      }
      case 7 -> {
        if (open) {
          recent.move(cents);
        }
      }
      case 8 -> {
        if (open) {
          recent.fill(Math.min(size, recent.leaves()));
        } else if (recent != null && recent.hasFill()) {
          recent.amend(random.nextBoolean() ? "BUST" : "CORRECTION");
        }
      }
      default -> {
        if (feed) {
          String type = List.of("ADD", "ADD", "DELETE", "EXECUTE").get(random.nextInt(4));
          script.feed(type, random.nextInt(20), side, size, cents - side.sign() * 3L);
        }
      }
    }
  }
}
