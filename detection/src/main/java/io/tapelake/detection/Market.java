package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one symbol's market today: from public feeds where there are any, and otherwise
 * from the firm's own orders. A feed already holds the firm's orders and trades at its venue, so
 * the two are never added for one venue.
 */
final class Market implements Stored {
  private static final long PRICE_GRAIN_NS = 5 * Times.MILLISECOND;
  private static final long STEP_NS = 10 * Times.SECOND;
  private static final int MIN_SIZES = 10;

  final Traffic feed = new Traffic();
  final Traffic firm = new Traffic();

  /** Of continuous trading. */
  final Series volume = new Series(Times.MILLISECOND, 0);

  final Series trades = new Series(Times.MILLISECOND, Rows.NONE);
  final Series mids = new Series(PRICE_GRAIN_NS, Rows.NONE);
  private final List<Venue> venues = new ArrayList<>(1);
  private final Map<String, Mark> marks = new TreeMap<>();

  /** The auction's size, and the side that it lacks a match for, as last published. */
  long pairedQuantity;

  long imbalance;
  long haltChangedNs = Long.MIN_VALUE;

  // Squared changes of the price, and the time over which they were summed.
  private double squaredChanges;
  private long sampledNs;
  private long lastSampleNs;
  private long lastSample = Rows.NONE;

  private static final class Venue implements Stored {
    String name = "";
    boolean halted;
    final OrderBook book = new OrderBook();

    @Override
    public void transfer(Archive archive) {
      name = archive.text(name);
      halted = archive.flag(halted);
      book.transfer(archive);
    }
  }

  private static final class Mark implements Stored {
    long price;

    @Override
    public void transfer(Archive archive) {
      price = archive.number(price);
    }
  }

  /** Applies a late row to its book alone. */
  void applyLate(Event event) {
    // An order that is added after its own deletion would rest for ever.
    if (!Rows.isFlagged(event, "OUT_OF_ORDER") || !"ADD".equals(event.string(Column.EVENT_TYPE))) {
      venue(event).book.apply(event);
    }
  }

  void apply(Event event, String type, long nowNs, @Nullable String currency) {
    Venue venue = venue(event);
    long quantity = Rows.number(event, Column.QUANTITY, 0);
    switch (type) {
      case "ADD" -> feed.entered(nowNs, quantity);
      case "DELETE", "CANCEL", "REPLACE" -> feed.withdrew(nowNs);
      case "EXECUTE", "TRADE" -> {
        if (event.has(Column.PRICE) && Rows.number(event, Column.PRINTABLE, 1) != 0) {
          trade(nowNs, event.number(Column.PRICE), quantity, currency);
        }
      }
      case "CROSS" -> {
        if (event.has(Column.PRICE) && quantity > 0) {
          mark(event.number(Column.PRICE), currency);
        }
      }
      case "IMBALANCE" -> {
        Side side = Side.of(event.string(Column.SIDE));
        pairedQuantity = Rows.number(event, Column.PAIRED_QUANTITY, 0);
        imbalance = side == null ? 0 : side.sign() * quantity;
      }
      case "TRADING_ACTION", "OPERATIONAL_HALT" -> {
        boolean halted = !"TRADING".equals(event.string(Column.STATUS));
        haltChangedNs = halted == venue.halted ? haltChangedNs : nowNs;
        venue.halted = halted;
      }
      default -> {}
    }

    venue.book.apply(event);
    long bid = best(Side.BUY);
    long ask = best(Side.SELL);
    if (bid != Rows.NONE && ask != Rows.NONE && bid <= ask && (bid + ask) / 2 != mids.latest()) {
      mids.set(nowNs, (bid + ask) / 2);
    }
  }

  /** Takes one of the firm's fills. Of a trade between two of them, only one is the first side. */
  void filled(Fill fill, boolean firstSide) {
    if (fill.auction || fill.negotiated || hasFeed(fill.venue)) {
      mark(fill.price, fill.currency);
    } else if (firstSide) {
      trade(fill.tsNs(), fill.price, fill.quantity, fill.currency);
    }
  }

  boolean hasBook() {
    return feed.messages.latest() > 0;
  }

  boolean isHalted() {
    for (int i = 0; i < venues.size(); i++) {
      if (venues.get(i).halted) {
        return true;
      }
    }

    return false;
  }

  /** The best price over all venues, or {@link Rows#NONE}. */
  long best(Side side) {
    long best = Rows.NONE;
    for (int i = 0; i < venues.size(); i++) {
      Levels levels = venues.get(i).book.levels(side);
      if (levels.size() > 0 && (best == Rows.NONE || side.sign() * (levels.price(0) - best) > 0)) {
        best = levels.price(0);
      }
    }

    return best;
  }

  /** What all venues show at this price or better. */
  long depthThrough(Side side, long price) {
    long depth = 0;
    for (Venue venue : venues) {
      depth += venue.book.levels(side).quantityThrough(price);
    }

    return depth;
  }

  /** The mid just before a time, else the last trade's price, else {@link Rows#NONE}. */
  long priceBefore(long timeNs) {
    long mid = mids.before(timeNs);
    return mid == Rows.NONE ? trades.before(timeNs) : mid;
  }

  @Nullable Long mark(@Nullable String currency) {
    Mark mark = marks.get(Objects.requireNonNullElse(currency, ""));
    return mark == null ? null : mark.price;
  }

  /** The median size of others' orders today, or 0 if too few were seen. */
  long medianOrder(@Nullable Owner owner) {
    if (feed.sizes.total() > Math.max(firm.sizes.total(), MIN_SIZES)) {
      return feed.sizes.median();
    }

    Sizes own = owner == null ? new Sizes() : owner.traffic.sizes;
    return firm.sizes.total() - own.total() < MIN_SIZES ? 0 : firm.sizes.medianWithout(own);
  }

  /** Everyone's messages, this owner's included, from a time on. */
  long messagesSince(long timeNs) {
    return Math.max(feed.messages.since(timeNs), firm.messages.since(timeNs));
  }

  /**
   * How many times their usual number of orders the others withdrew in a span. One order is added
   * to the usual number, so that a quiet symbol needs more than a stray cancel.
   */
  double crowding(Owner owner, long fromNs, long toNs) {
    Traffic all = widest();
    Series own = owner.traffic.withdrawals;
    long others = othersWithdrawals(owner, fromNs, toNs);
    double earlier = Math.max(0, all.withdrawals.before(fromNs) - own.before(fromNs));
    long elapsedNs = Math.max(Times.SECOND, fromNs - Math.min(fromNs, all.firstNs()));
    return others / (1 + earlier * (toNs - fromNs) / elapsedNs);
  }

  long othersWithdrawals(Owner owner, long fromNs, long toNs) {
    long all = widest().withdrawals.between(fromNs, toNs);
    return Math.max(0, all - owner.traffic.withdrawals.between(fromNs, toNs));
  }

  /** Today's standard deviation of the price over a span, or 0 if unknown. */
  double deviation(long spanNs) {
    return sampledNs == 0 ? 0 : Math.sqrt(squaredChanges * spanNs / sampledNs);
  }

  void forget(long nowNs, long memoryNs) {
    feed.forget(nowNs);
    firm.forget(nowNs);
    volume.forgetBefore(nowNs - memoryNs);
    trades.forgetBefore(nowNs - memoryNs);
    mids.forgetBefore(nowNs - memoryNs);
  }

  int size() {
    return feed.size() + firm.size() + volume.size() + trades.size() + mids.size();
  }

  long bookOrders() {
    return venues.stream().mapToLong(venue -> venue.book.orderCount()).sum();
  }

  @Override
  public void transfer(Archive archive) {
    feed.transfer(archive);
    firm.transfer(archive);
    volume.transfer(archive);
    trades.transfer(archive);
    mids.transfer(archive);
    archive.all(venues, Venue::new);
    archive.all(marks, Mark::new);
    pairedQuantity = archive.number(pairedQuantity);
    imbalance = archive.number(imbalance);
    haltChangedNs = archive.number(haltChangedNs);
    squaredChanges = archive.real(squaredChanges);
    sampledNs = archive.number(sampledNs);
    lastSampleNs = archive.number(lastSampleNs);
    lastSample = archive.number(lastSample);
  }

  private Traffic widest() {
    return feed.withdrawals.latest() > firm.withdrawals.latest() ? feed : firm;
  }

  private void trade(long nowNs, long price, long quantity, @Nullable String currency) {
    volume.add(nowNs, quantity);
    trades.set(nowNs, price);
    mark(price, currency);
    if (lastSample == Rows.NONE || nowNs - lastSampleNs >= STEP_NS) {
      long sample = priceBefore(Times.NEVER);
      if (lastSample != Rows.NONE) {
        squaredChanges += (double) (sample - lastSample) * (sample - lastSample);
        sampledNs += nowNs - lastSampleNs;
      }

      lastSample = sample;
      lastSampleNs = nowNs;
    }
  }

  private void mark(long price, @Nullable String currency) {
    marks.computeIfAbsent(Objects.requireNonNullElse(currency, ""), key -> new Mark()).price =
        price;
  }

  private boolean hasFeed(@Nullable String name) {
    for (Venue venue : venues) {
      if (name == null || name.equals(venue.name)) {
        return hasBook();
      }
    }

    return false;
  }

  private Venue venue(Event event) {
    String name = Rows.text(event, Column.VENUE);
    for (int i = 0; i < venues.size(); i++) {
      if (venues.get(i).name.equals(name)) {
        return venues.get(i);
      }
    }

    Venue venue = new Venue();
    venue.name = name;
    venues.add(venue);
    return venue;
  }
}
