package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** What lasts from day to day: the firm, the symbols, their prices and good-till-cancel orders. */
final class Universe {
  private static final int DUAL_LISTED_PART = 4;

  private final Firm firm;
  private final Listings listings;
  private final List<Instrument> instruments = new ArrayList<>();
  private final List<Instrument> alphabetical;
  private final List<Order> overnight = new ArrayList<>();
  private final int[] marks;

  Universe(SplittableRandom random, int symbols) {
    this.firm = new Firm(random.split());
    this.listings = new Listings(random.split(), symbols);
    for (Listings.Listing listing : listings.busiest(symbols)) {
      int rank = instruments.size();
      instruments.add(new Instrument(listing, rank, rank * DUAL_LISTED_PART < symbols ? 2 : 1));
    }

    this.alphabetical =
        instruments.stream()
            .sorted(Comparator.comparingInt(instrument -> instrument.locate))
            .toList();
    this.marks = instruments.stream().mapToInt(instrument -> instrument.fair).toArray();
  }

  Firm firm() {
    return firm;
  }

  /** The busiest first. */
  List<Instrument> instruments() {
    return instruments;
  }

  List<Instrument> alphabetical() {
    return alphabetical;
  }

  OrderBook drawBook(SplittableRandom random) {
    List<OrderBook> books = alphabetical.get(listings.draw(random).locate() - 1).books;
    return books.get(books.size() > 1 && random.nextInt(4) == 0 ? 1 : 0);
  }

  /** Notes the prices from which the next day starts, so that a marked close is undone by then. */
  void markPrices() {
    instruments.forEach(instrument -> marks[instrument.rank] = instrument.fair);
  }

  void reopen(SplittableRandom random) {
    for (Instrument instrument : instruments) {
      instrument.fair = marks[instrument.rank] + random.nextInt(-2, 3);
      instrument.halfSpread = instrument.usualHalfSpread;
      instrument.nextWander = 0;
      instrument.pinned = false;
      instrument.cast = List.of();
      instrument.client = null;
    }
  }

  void keepOvernight(Order order) {
    overnight.add(order);
  }

  List<Order> takeOvernightOrders() {
    List<Order> orders = List.copyOf(overnight);
    overnight.clear();
    return orders;
  }

  String instrumentsCsv() {
    return alphabetical.stream()
        .map(instrument -> instrument.symbol + ",USD,0.01\n")
        .collect(Collectors.joining("", "symbol,currency,tick_size\n", ""));
  }
}
