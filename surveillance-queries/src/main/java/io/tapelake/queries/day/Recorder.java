package io.tapelake.queries.day;

import io.tapelake.detection.Levels;
import io.tapelake.queries.book.Book;
import io.tapelake.queries.book.BookEvent;
import io.tapelake.queries.book.BookListener;
import io.tapelake.queries.book.Caveat;
import io.tapelake.queries.book.Completeness;

/** Turns the replay of one symbol at one venue into quotes and trades. */
final class Recorder implements BookListener {
  /** Takes them in feed order. */
  interface Sink {
    void quote(Quote quote);

    void print(Print print);

    void breakTrade(long match);

    void end(Replayed.Reach reach);
  }

  private final Feed feed;
  private final Sink sink;
  private Quote given;
  private Quote latest;

  Recorder(Feed feed, Sink sink) {
    this.feed = feed;
    this.sink = sink;
    this.given = new Quote(feed, Order.NEVER, 0, 0, 0, 0);
    this.latest = given;
  }

  @Override
  public void start(Book before) {
    this.given = top(before, Order.NEVER);
    this.latest = given;
  }

  @Override
  public void event(BookEvent event, Book after) {
    if (event.tsNs() != latest.tsNs()) {
      giveQuote();
    }

    this.latest = top(after, event.tsNs());
    long match = event.matchId() == BookEvent.NONE ? 0 : event.matchId();
    if (event.type().equals("BREAK")) {
      sink.breakTrade(match);
    } else if (event.printable() && event.quantity() > 0 && event.price() != BookEvent.NONE) {
      sink.print(new Print(feed, event.tsNs(), match, event.price(), event.quantity()));
    }
  }

  @Override
  public void end(Book last, Completeness completeness) {
    giveQuote();
    long endedNs = Order.NEVER;
    long doubtfulNs = Long.MAX_VALUE;
    for (Caveat caveat : completeness.caveats()) {
      if (caveat.kind() == Caveat.Kind.FEED_ENDED) {
        endedNs = Math.max(endedNs, Math.max(latest.tsNs(), caveat.fromNs() - 1));
      } else {
        doubtfulNs = Math.min(doubtfulNs, caveat.fromNs());
      }
    }

    sink.end(
        new Replayed.Reach(feed, endedNs == Order.NEVER ? Long.MAX_VALUE : endedNs, doubtfulNs));
  }

  private void giveQuote() {
    if (!latest.hasTopOf(given)) {
      this.given = latest;
      sink.quote(latest);
    }
  }

  private Quote top(Book book, long tsNs) {
    Levels bids = book.bids();
    Levels asks = book.asks();
    return new Quote(
        feed,
        tsNs,
        bids.size() == 0 ? 0 : bids.price(0),
        bids.size() == 0 ? 0 : bids.quantity(0),
        asks.size() == 0 ? 0 : asks.price(0),
        asks.size() == 0 ? 0 : asks.quantity(0));
  }
}
