package io.tapelake.simulator;

import java.io.IOException;
import java.time.LocalTime;
import java.util.List;
import java.util.SplittableRandom;

/** The timetable of an ITCH day: which messages come when, and how many. */
final class ItchDay {
  private static final int SYSTEM_EVENTS = 6;
  private static final int MESSAGES_TO_LIST_A_SYMBOL = 3;
  private static final int MESSAGES_FOR_EACH_CROSSED_SYMBOL = 1000;

  // How often a message follows at once, in the same symbol, on the one before.
  private static final double BURST_CHANCE = 0.3;
  private static final double BURST_GAP_NANOS = 9_000;

  // Activity is highest after the open and before the close. The shares add up to 1000.
  private static final List<Period> BEFORE_OPEN =
      List.of(period("07:00", 5, 0), period("09:25", 15, 0), period("09:30", 10, 0.5));
  private static final List<Period> MARKET_HOURS =
      List.of(
          period("09:35", 40, 0),
          period("10:00", 110, 0),
          period("11:00", 190, 0),
          period("12:00", 135, 0),
          period("14:00", 200, 0),
          period("15:00", 110, 0),
          period("15:50", 115, 0),
          period("16:00", 60, 0.167));
  private static final List<Period> AFTER_CLOSE =
      List.of(period("16:15", 6, 0), period("20:00", 4, 0));

  private final Listings listings;
  private final SplittableRandom random;
  private final ItchWriter out;
  private final Exchange exchange;
  private long flowMessages;
  private long flowWritten;
  private int thousandthsDone;

  private record Period(long endNanos, int thousandths, double imbalanceChance) {}

  ItchDay(Listings listings, SplittableRandom random, ItchWriter out) {
    this.listings = listings;
    this.random = random;
    this.out = out;
    this.exchange = new Exchange(listings, random, out);
  }

  static long fewestMessages(int symbols) {
    return SYSTEM_EVENTS + (long) MESSAGES_TO_LIST_A_SYMBOL * symbols;
  }

  void write(long messages) throws IOException {
    int symbols = listings.alphabetical().size();
    long spare = messages - fewestMessages(symbols);
    List<Listings.Listing> crossed =
        listings.busiest((int) Math.min(symbols, spare / MESSAGES_FOR_EACH_CROSSED_SYMBOL));
    this.flowMessages = spare - 2L * crossed.size();

    systemEvent("03:05", 'O');
    directory();
    systemEvent("04:00", 'S');
    trade(BEFORE_OPEN, 'O');
    systemEvent("09:30", 'Q');
    cross(crossed, 'O');
    trade(MARKET_HOURS, 'C');
    systemEvent("16:00", 'M');
    cross(crossed, 'C');
    trade(AFTER_CLOSE, 'C');
    systemEvent("20:00", 'E');
    systemEvent("20:05", 'C');
  }

  private void systemEvent(String time, char code) throws IOException {
    out.advanceTo(LocalTime.parse(time).toNanoOfDay() + random.nextInt(100_000));
    out.begin('S', 0).code(code).end();
  }

  private void directory() throws IOException {
    for (Listings.Listing listing : listings.alphabetical()) {
      pause();
      out.begin('R', listing.locate())
          .stock(listing.symbol())
          .code("QGSNNP".charAt(random.nextInt(6)))
          .code('N')
          .u32(100)
          .text("NCZ PNN")
          .code(random.nextInt(5) == 0 ? '1' : '2')
          .code('N')
          .u32(0)
          .code('N')
          .end();
    }

    for (Listings.Listing listing : listings.alphabetical()) {
      pause();
      out.begin('H', listing.locate()).stock(listing.symbol()).text("T     ").end();
      pause();
      out.begin('Y', listing.locate())
          .stock(listing.symbol())
          .code(random.nextInt(30) == 0 ? '2' : '0')
          .end();
    }
  }

  private void cross(List<Listings.Listing> crossed, char auction) throws IOException {
    for (Listings.Listing listing : crossed) {
      pause();
      exchange.cross(listing, auction);
    }
  }

  private void trade(List<Period> periods, char nextAuction) throws IOException {
    for (Period period : periods) {
      thousandthsDone += period.thousandths();
      long due =
          flowMessages / 1000 * thousandthsDone + flowMessages % 1000 * thousandthsDone / 1000;
      Listings.Listing listing = listings.draw(random);
      for (; flowWritten < due; flowWritten++) {
        long nanosLeft = Math.max(period.endNanos() - out.nanos(), 0);
        double gap = nanosLeft / ((due - flowWritten) * (1 - BURST_CHANCE) + 1);
        if (random.nextDouble() < BURST_CHANCE) {
          gap = Math.min(gap / 10, BURST_GAP_NANOS);
        } else {
          listing = listings.draw(random);
        }

        out.advanceTo(
            out.nanos() + Math.min((long) (gap * random.nextExponential()), nanosLeft / 2));
        if (random.nextDouble() < period.imbalanceChance()) {
          exchange.imbalance(listing, nextAuction);
        } else {
          exchange.act(listing);
        }
      }

      out.advanceTo(period.endNanos());
    }
  }

  private void pause() {
    out.advanceTo(out.nanos() + 500 + random.nextInt(40_000));
  }

  private static Period period(String end, int thousandths, double imbalanceChance) {
    return new Period(LocalTime.parse(end).toNanoOfDay(), thousandths, imbalanceChance);
  }
}
