package io.tapelake.queries.day;

import io.tapelake.detection.Levels;
import io.tapelake.detection.OrderBook;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Replays one symbol at one venue into quotes and trades. */
final class VenueReplay {
  private final Feed feed;
  private final Consumer<Quote> quotes;
  private final OrderBook book = new OrderBook();
  private final List<Print> prints = new ArrayList<>();
  private final LongSet printed = new LongOpenHashSet();
  private final LongSet broken = new LongOpenHashSet();
  private Quote last;
  private long nowNs = Long.MIN_VALUE;
  private boolean complete = true;

  VenueReplay(Feed feed, Consumer<Quote> quotes) {
    this.feed = feed;
    this.quotes = quotes;
    this.last = top();
  }

  void apply(long tsNs, Tick tick) {
    if (tsNs != nowNs) {
      quote();
      this.nowNs = tsNs;
    }

    switch (tick.kind()) {
      case ADD -> add(tick);
      case REPLACE -> {
        book.delete(tick.other());
        add(tick);
      }
      case DELETE -> reduce(tick, Long.MAX_VALUE);
      case CANCEL -> reduce(tick, tick.quantity());
      case EXECUTE -> {
        reduce(tick, tick.quantity());
        print(tick);
      }
      case TRADE -> print(tick);
      case BREAK -> broken.add(tick.other());
      case OTHER -> {}
    }
  }

  /** Gives the quote that the messages so far have left, if it is new. */
  void quote() {
    Quote top = top();
    if (!top.hasTopOf(last)) {
      this.last = top;
      quotes.accept(top);
    }
  }

  List<Print> prints() {
    return prints;
  }

  boolean hasBroken(long match) {
    return match != 0 && broken.contains(match);
  }

  boolean isComplete() {
    return complete;
  }

  private void add(Tick tick) {
    if (tick.side() == null) {
      this.complete = false;
    } else {
      book.add(tick.reference(), tick.side(), tick.price(), tick.quantity());
    }
  }

  private void reduce(Tick tick, long quantity) {
    complete &= tick.side() != null;
    book.reduce(tick.reference(), quantity);
  }

  private void print(Tick tick) {
    if (tick.isPrintable()
        && tick.quantity() > 0
        && (tick.other() == 0 || printed.add(tick.other()))) {
      prints.add(new Print(feed, nowNs, tick.other(), tick.price(), tick.quantity()));
    }
  }

  private Quote top() {
    Levels bids = book.bids();
    Levels asks = book.asks();
    return new Quote(
        feed,
        nowNs,
        bids.size() == 0 ? 0 : bids.price(0),
        bids.size() == 0 ? 0 : bids.quantity(0),
        asks.size() == 0 ? 0 : asks.price(0),
        asks.size() == 0 ? 0 : asks.quantity(0));
  }
}
