package io.tapelake.simulator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The venues' ITCH 5.0 feeds. */
final class ItchFeed {
  private static final int ATTRIBUTED_EVERY = 73;

  private final Clock clock;
  private final List<ItchWriter> writers;
  private final long[] counts = new long[128];
  private final long[] countsByVenue = new long[Simulation.VENUES.size()];
  private final boolean live;

  ItchFeed(Clock clock, Wires wires) {
    this.live = wires.isLive();
    this.clock = clock;
    this.writers = wires.itch().stream().map(ItchWriter::new).toList();
  }

  long total() {
    return Arrays.stream(countsByVenue).sum();
  }

  List<Long> countsByVenue() {
    return Arrays.stream(countsByVenue).boxed().toList();
  }

  Map<String, Long> counts() {
    Map<String, Long> byType = new TreeMap<>();
    for (char type = 0; type < counts.length; type++) {
      if (counts[type] > 0) {
        byType.put(String.valueOf(type), counts[type]);
      }
    }

    return byType;
  }

  void systemEvent(char code) {
    for (int venue = 0; venue < writers.size(); venue++) {
      end(begin(venue, 'S', 0).code(code));
    }
  }

  void directory(OrderBook book) {
    end(
        begin(book, 'R')
            .stock(book.instrument.symbol)
            .text("QN")
            .u32(100)
            .text("NCZ PNN2N")
            .u32(0)
            .code('N'));
    tradingAction(book);
    end(begin(book, 'Y').stock(book.instrument.symbol).code('0'));
  }

  void tradingAction(OrderBook book) {
    end(
        begin(book, 'H')
            .stock(book.instrument.symbol)
            .text(book.instrument.halted ? "H T1  " : "T     "));
  }

  void add(Order order) {
    boolean attributed = order.account == null && order.reference % ATTRIBUTED_EVERY == 0;
    ItchWriter out =
        begin(order.book, attributed ? 'F' : 'A')
            .u64(order.reference)
            .code(order.side == Order.BUY ? 'B' : 'S')
            .u32(order.shown)
            .stock(order.book.instrument.symbol)
            .u32(order.price * Listings.TICK);
    end(attributed ? out.text("MM0" + (1 + order.reference % 4)) : out);
  }

  void replace(long previous, Order order) {
    end(
        begin(order.book, 'U')
            .u64(previous)
            .u64(order.reference)
            .u32(order.shown)
            .u32(order.price * Listings.TICK));
  }

  void reduce(Order order, int shares) {
    end(begin(order.book, 'X').u64(order.reference).u32(shares));
  }

  void delete(Order order) {
    end(begin(order.book, 'D').u64(order.reference));
  }

  void execute(Order order, int shares, long match) {
    end(begin(order.book, 'E').u64(order.reference).u32(shares).u64(match));
  }

  /** Not printable, since the cross message reports these shares. */
  void executeInAuction(Order order, int shares, int price, long match) {
    end(
        begin(order.book, 'C')
            .u64(order.reference)
            .u32(shares)
            .u64(match)
            .code('N')
            .u32(price * Listings.TICK));
  }

  void hiddenTrade(OrderBook book, int shares, int price, long match) {
    end(
        begin(book, 'P')
            .u64(0)
            .code('B')
            .u32(shares)
            .stock(book.instrument.symbol)
            .u32(price * Listings.TICK)
            .u64(match));
  }

  void cross(OrderBook book, int shares, int price, long match, char auction) {
    end(
        begin(book, 'Q')
            .u64(shares)
            .stock(book.instrument.symbol)
            .u32(price * Listings.TICK)
            .u64(match)
            .code(auction));
  }

  void bust(OrderBook book, long match) {
    end(begin(book, 'B').u64(match));
  }

  /** The excess is of buyers, so it is negative when sellers are left over. */
  void imbalance(OrderBook book, int paired, int excess, int price, char auction) {
    int reference = book.instrument.fair;
    int percent = 100 * Math.abs(price - reference) / reference;
    end(
        begin(book, 'I')
            .u64(paired)
            .u64(Math.abs(excess))
            .code("SNB".charAt(Integer.signum(excess) + 1))
            .stock(book.instrument.symbol)
            .u32(price * Listings.TICK)
            .u32(price * Listings.TICK)
            .u32(reference * Listings.TICK)
            .code(auction)
            .code("L123456789A".charAt(Math.min(percent, 10))));
  }

  void flush() {
    try {
      for (ItchWriter writer : writers) {
        writer.flush();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ItchWriter begin(OrderBook book, char type) {
    return begin(book.venue, type, book.instrument.locate);
  }

  private ItchWriter begin(int venue, char type, int locate) {
    counts[type]++;
    countsByVenue[venue]++;
    ItchWriter writer = writers.get(venue);
    writer.advanceTo(clock.now());
    return writer.begin(type, locate);
  }

  private void end(ItchWriter writer) {
    try {
      writer.end();
      if (live) {
        writer.flush();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
