package io.tapelake.queries.book;

import io.tapelake.detection.Levels;
import io.tapelake.detection.OrderBook;
import io.tapelake.detection.Side;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The displayed orders of one symbol at one venue, as the feed has told them. It never matches
 * orders itself, so it can be locked or crossed around a halt or an auction. Prices and quantities
 * count hundred-millionths. Not thread-safe.
 */
public final class Book {
  private final String venue;
  private final String symbol;
  private final OrderBook orders = new OrderBook();

  // By the order's slot.
  private long[] arrivals = new long[8];
  private long[] times = new long[8];
  private long arrived;

  // BookState stores all of these.
  final Tally unknown = new Tally();
  final Tally irregular = new Tally();
  final Tally unshared = new Tally();
  final SortedSet<String> channels = new TreeSet<>();
  long lastNs = BookEvent.NONE;
  long lastSequence = BookEvent.NONE;
  boolean isListed;
  @Nullable String tradingState;
  boolean isOperationallyHalted;

  Book(String venue, String symbol) {
    this.venue = venue;
    this.symbol = symbol;
  }

  public String venue() {
    return venue;
  }

  public String symbol() {
    return symbol;
  }

  public Levels bids() {
    return orders.bids();
  }

  public Levels asks() {
    return orders.asks();
  }

  public Levels levels(Side side) {
    return orders.levels(side);
  }

  public int orderCount() {
    return orders.orderCount();
  }

  /** One side's orders: the best price first, and within a price as they arrived on the feed. */
  public List<RestingOrder> orders(Side side) {
    List<RestingOrder> found = byArrival();
    found.removeIf(order -> order.side() != side);
    found.sort(Comparator.comparingLong(order -> -side.sign() * order.price()));
    return found;
  }

  public @Nullable RestingOrder order(long reference) {
    int slot = orders.slot(reference);
    return slot == OrderBook.ABSENT ? null : orderIn(slot);
  }

  /** The time of the symbol's last event so far, or {@link BookEvent#NONE}. */
  public long lastNs() {
    return lastNs;
  }

  public long lastSequence() {
    return lastSequence;
  }

  /** The channels that the symbol's events have come from so far. */
  public List<String> channels() {
    return List.copyOf(channels);
  }

  /** The {@code status} of the last {@code TRADING_ACTION}, such as {@code HALTED}, if any. */
  public @Nullable String tradingState() {
    return tradingState;
  }

  /** Whether the last {@code OPERATIONAL_HALT} was a halt. It is apart from the trading state. */
  public boolean isOperationallyHalted() {
    return isOperationallyHalted;
  }

  /** Whether the best bid is at or above the best offer. */
  public boolean isLockedOrCrossed() {
    return bids().size() > 0 && asks().size() > 0 && bids().price(0) >= asks().price(0);
  }

  /** Sentences on what would puzzle a reader, though nothing is missing. */
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    if (lastNs == BookEvent.NONE) {
      remarks.add("The day has no event of " + symbol + " up to that time.");
    }

    if (tradingState != null && !tradingState.equals("TRADING")) {
      remarks.add("The trading state is " + tradingState + ".");
    }

    if (isOperationallyHalted) {
      remarks.add("The feed has announced an operational halt.");
    }

    if (isLockedOrCrossed()) {
      remarks.add("The book is locked or crossed, as it can be around a halt or an auction.");
    }

    if (channels.size() > 1) {
      remarks.add(
          "Channels %s were merged, and a message that several have counts once."
              .formatted(String.join(", ", channels)));
    }

    return remarks;
  }

  List<RestingOrder> byArrival() {
    int[] slots = orders.slots();
    IntArrays.unstableSort(slots, (one, other) -> Long.compare(arrivals[one], arrivals[other]));
    List<RestingOrder> found = new ArrayList<>(slots.length);
    for (int slot : slots) {
      found.add(orderIn(slot));
    }

    return found;
  }

  /** Applies an event, and gives it back with what the book knew of its order. */
  BookEvent apply(BookEvent event) {
    this.lastNs = event.tsNs();
    this.lastSequence = event.sequence();
    switch (event.type()) {
      case "ADD" -> open(event);
      case "DELETE" -> {
        return reduce(event, event.reference(), Long.MAX_VALUE);
      }
      case "EXECUTE", "CANCEL" -> {
        return reduce(event, event.reference(), event.quantity());
      }
      case "REPLACE" -> {
        BookEvent known = reduce(event, event.previousReference(), Long.MAX_VALUE);
        if (known.side() != null) {
          open(known);
        }

        return known;
      }
      // The morning's directory comes before any order. A later one proves nothing.
      case "DIRECTORY" -> isListed |= arrived == 0 && unknown.count == 0;
      case "TRADING_ACTION" -> this.tradingState = event.status();
      case "OPERATIONAL_HALT" -> this.isOperationallyHalted = "HALTED".equals(event.status());
      default -> {}
    }

    return event;
  }

  /** Puts an order at the back of its queue. */
  void add(long reference, Side side, long price, long quantity, long sinceNs) {
    orders.add(reference, side, price, quantity);
    int slot = orders.slot(reference);
    if (slot == OrderBook.ABSENT) {
      return;
    }

    if (slot == arrivals.length) {
      this.arrivals = Arrays.copyOf(arrivals, 2 * slot);
      this.times = Arrays.copyOf(times, 2 * slot);
    }

    arrivals[slot] = arrived++;
    times[slot] = sinceNs;
  }

  long arrived() {
    return arrived;
  }

  void continueFrom(long count) {
    this.arrived = count;
  }

  private void open(BookEvent event) {
    Side side = event.side();
    long reference = event.reference();
    if (side == null || event.price() == BookEvent.NONE || reference == BookEvent.NONE) {
      irregular.add(event.tsNs());
      return;
    }

    if (orders.slot(reference) != OrderBook.ABSENT) {
      irregular.add(event.tsNs());
    }

    add(reference, side, event.price(), event.quantity(), event.tsNs());
  }

  private BookEvent reduce(BookEvent event, long reference, long quantity) {
    int slot = orders.slot(reference);
    if (slot == OrderBook.ABSENT) {
      unknown.add(event.tsNs());
      return event;
    }

    if (quantity != Long.MAX_VALUE && quantity > orders.quantity(slot)) {
      irregular.add(event.tsNs());
    }

    long price = event.price() == BookEvent.NONE ? orders.price(slot) : event.price();
    BookEvent known = event.side() == null ? event.with(orders.side(slot), price) : event;
    orders.reduce(reference, quantity);
    return known;
  }

  private RestingOrder orderIn(int slot) {
    return new RestingOrder(
        orders.reference(slot),
        orders.side(slot),
        orders.price(slot),
        orders.quantity(slot),
        times[slot]);
  }
}
