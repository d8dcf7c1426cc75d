package io.tapelake.queries.tca;

import io.tapelake.events.Decimals;
import io.tapelake.queries.day.Feed;
import io.tapelake.queries.day.Order;
import io.tapelake.queries.day.Print;
import io.tapelake.queries.day.Quote;
import io.tapelake.queries.day.Replayed;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One symbol's public market on one day, indexed by time. */
final class Tape {
  private static final long NO_BID = Long.MIN_VALUE;
  private static final long NO_ASK = Long.MAX_VALUE;
  private static final BigDecimal HALF = new BigDecimal("0.5");

  /** A broker's own trade numbers may equal the feed's, so the times must be close as well. */
  private static final long SAME_TRADE_NS = 1_000_000_000;

  record Volume(BigDecimal quantity, BigDecimal notional) {
    static final Volume NONE = new Volume(BigDecimal.ZERO, BigDecimal.ZERO);

    Volume plus(Volume other) {
      return new Volume(quantity.add(other.quantity), notional.add(other.notional));
    }

    Volume minus(Volume other) {
      return new Volume(quantity.subtract(other.quantity), notional.subtract(other.notional));
    }
  }

  private static final class Venue {
    final LongArrayList quoteTimes = new LongArrayList();
    final LongArrayList bids = new LongArrayList();
    final LongArrayList asks = new LongArrayList();
    final LongArrayList printTimes = new LongArrayList();
    final List<Volume> totals = new ArrayList<>(List.of(Volume.NONE));
    final Long2LongMap matchTimes = new Long2LongOpenHashMap();
    final LongSet broken = new LongOpenHashSet();
    long storedThroughNs;
    long doubtfulFromNs;
  }

  private final Map<Feed, Venue> venues = new HashMap<>();

  void add(Quote quote) {
    Venue venue = venue(quote.feed());
    long bid = quote.bidQuantity() == 0 ? NO_BID : quote.bidPrice();
    long ask = quote.askQuantity() == 0 ? NO_ASK : quote.askPrice();
    int last = venue.bids.size() - 1;
    if (last < 0 || venue.bids.getLong(last) != bid || venue.asks.getLong(last) != ask) {
      venue.quoteTimes.add(quote.tsNs());
      venue.bids.add(bid);
      venue.asks.add(ask);
    }
  }

  void finish(Replayed replayed) {
    for (Replayed.Reach reach : replayed.reaches()) {
      venue(reach.feed()).storedThroughNs = reach.storedThroughNs();
      venue(reach.feed()).doubtfulFromNs = reach.doubtfulFromNs();
    }

    for (Print print : replayed.prints()) {
      Venue venue = venue(print.feed());
      BigDecimal quantity = Decimals.toBigDecimal(print.quantity());
      Volume volume = new Volume(quantity, quantity.multiply(Decimals.toBigDecimal(print.price())));
      venue.totals.add(venue.totals.get(venue.printTimes.size()).plus(volume));
      venue.printTimes.add(print.tsNs());
      venue.matchTimes.put(print.match(), print.tsNs());
    }

    for (Print print : replayed.broken()) {
      venue(print.feed()).matchTimes.put(print.match(), print.tsNs());
      venue(print.feed()).broken.add(print.match());
    }
  }

  Set<Feed> feeds() {
    return venues.keySet();
  }

  boolean isCompleteAt(List<Feed> feeds, long tsNs) {
    return feeds.stream().allMatch(feed -> tsNs < venue(feed).doubtfulFromNs);
  }

  /** A feed that has stopped would leave a stale quote among the others. */
  boolean hasReached(List<Feed> feeds, long tsNs) {
    return feeds.stream().allMatch(feed -> tsNs <= venue(feed).storedThroughNs);
  }

  /** The mid that an event found: nothing of its own nanosecond counts. */
  @Nullable BigDecimal midBefore(List<Feed> feeds, long tsNs) {
    return tsNs == Order.NEVER ? null : midAt(feeds, tsNs - 1);
  }

  /** Halfway between the best bid and offer of all these feeds; null if one-sided or crossed. */
  @Nullable BigDecimal midAt(List<Feed> feeds, long tsNs) {
    long bid = NO_BID;
    long ask = NO_ASK;
    for (Feed feed : feeds) {
      Venue venue = venue(feed);
      int last = countUpTo(venue.quoteTimes, tsNs) - 1;
      if (last >= 0) {
        bid = Math.max(bid, venue.bids.getLong(last));
        ask = Math.min(ask, venue.asks.getLong(last));
      }
    }

    return !hasReached(feeds, tsNs) || bid == NO_BID || ask == NO_ASK || bid > ask
        ? null
        : Decimals.toBigDecimal(bid + ask).multiply(HALF);
  }

  /** Both ends count. */
  Volume volume(List<Feed> feeds, long fromNs, long toNs) {
    Volume sum = Volume.NONE;
    if (fromNs != Order.NEVER && fromNs <= toNs && hasReached(feeds, toNs)) {
      for (Feed feed : feeds) {
        Venue venue = venue(feed);
        Volume before = venue.totals.get(countUpTo(venue.printTimes, fromNs - 1));
        sum = sum.plus(venue.totals.get(countUpTo(venue.printTimes, toNs)).minus(before));
      }
    }

    return sum;
  }

  /** The feed's time for the fill where it has the match, as a report's may be late or rounded. */
  long timeOf(Execution fill) {
    Venue venue = matching(fill);
    return venue == null ? fill.tsNs() : venue.matchTimes.get(fill.match());
  }

  boolean hasBroken(Execution fill) {
    Venue venue = matching(fill);
    return venue != null && venue.broken.contains(fill.match());
  }

  private @Nullable Venue matching(Execution fill) {
    for (Map.Entry<Feed, Venue> entry : venues.entrySet()) {
      Long2LongMap times = entry.getValue().matchTimes;
      if (entry.getKey().venue().equals(fill.venue())
          && fill.match() != 0
          && fill.tsNs() != Order.NEVER
          && times.containsKey(fill.match())
          && Math.abs(times.get(fill.match()) - fill.tsNs()) <= SAME_TRADE_NS) {
        return entry.getValue();
      }
    }

    return null;
  }

  private Venue venue(Feed feed) {
    return venues.computeIfAbsent(feed, unused -> new Venue());
  }

  private static int countUpTo(LongArrayList times, long tsNs) {
    int low = 0;
    int high = times.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (times.getLong(middle) <= tsNs) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }

    return low;
  }
}
