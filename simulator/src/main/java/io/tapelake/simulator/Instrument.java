package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A symbol with its books. Prices are in cents. Background orders rest on their own side of the
 * fair price, so only planted orders are ever inside the spread.
 */
final class Instrument {
  final String symbol;
  final int locate;

  /** 0 for the busiest. */
  final int rank;

  final int usualHalfSpread;
  final List<OrderBook> books = new ArrayList<>();
  int fair;
  int halfSpread;
  long nextWander;
  boolean halted;

  /** Whether only a planted episode moves the fair price. */
  boolean pinned;

  /** The owners of the episode that has this symbol to itself; empty if there is none. */
  List<Owner> cast = List.of();

  /** The client whose large background order is about to work, or is working. */
  @Nullable Owner client;

  Instrument(Listings.Listing listing, int rank, int venues) {
    this.symbol = listing.symbol();
    this.locate = listing.locate();
    this.rank = rank;
    this.fair = 500 + listing.openingPrice() / Listings.TICK;
    this.usualHalfSpread = Math.min(fair / 2500, 4);
    this.halfSpread = usualHalfSpread;
    for (int venue = 0; venue < venues; venue++) {
      books.add(new OrderBook(this, venue));
    }
  }

  OrderBook primary() {
    return books.get(0);
  }

  boolean isReserved() {
    return !cast.isEmpty();
  }

  /** The price so many ticks on the passive side of the fair price. */
  int behind(int side, int ticks) {
    return Math.max(fair - side * ticks, 1);
  }

  /** The best price at which background orders rest. */
  int touch(int side) {
    return behind(side, side == Order.BUY ? halfSpread : Math.max(halfSpread, 1));
  }
}
