package io.tapelake.console.replay;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.console.api.Services;
import io.tapelake.queries.book.BookAt;
import io.tapelake.queries.book.Books;
import io.tapelake.queries.book.Instrument;
import io.tapelake.queries.book.Level;
import io.tapelake.queries.book.MarketView;
import io.tapelake.queries.book.Position;
import io.tapelake.queries.book.Profile;
import io.tapelake.queries.book.Reel;
import io.tapelake.queries.book.TradingDay;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Books, which are anonymous and so are read straight from the files of {@code market_data}. */
final class MarketRoutes {
  private static final String TABLE = "market_data";
  private static final int MOST_EVENTS = 5_000;
  private static final int MOST_LEVELS = 50;
  private static final int MOST_SLICES = 2_000;
  private static final int MOST_WAITING = 32;
  private static final int LONGEST_WAIT_SECONDS = 20;

  // Each holds a book and some rows, so this bounds the heap that replays take.
  private final Semaphore readers = new Semaphore(8, true);
  private final Services services;
  private @Nullable Books books;

  MarketRoutes(Services services) {
    this.services = services;
  }

  Reply book(Call call) {
    Parameters query = call.query();
    long atNs = Stretch.time(query, "at");
    Stretch instant = Stretch.of(query, atNs, atNs);
    long sequence = query.int64("sequence").orElse(Long.MAX_VALUE);
    int depth = query.number("depth", 0, Integer.MAX_VALUE, 10);
    return inTurn(
        () -> {
          MarketView view = view(call, instant);
          Instrument instrument = instrument(query, view, instant);
          BookAt found = view.book(instrument, atNs, sequence);
          List<Level> levels = Level.best(found.book(), depth == 0 ? Integer.MAX_VALUE : depth);
          return MarketJson.book(instrument, levels, found);
        });
  }

  Reply replay(Call call) {
    Parameters query = call.query();
    Stretch stretch = Stretch.of(query);
    Position at =
        query.text("at").isEmpty()
            ? new Position(stretch.fromNs(), 0)
            : new Position(
                Stretch.time(query, "at"), query.number("step", 0, Position.ALL, Position.ALL));
    long toNs = Math.min(stretch.toNs(), new TradingDay(stretch.date()).lastNs());
    if (at.tsNs() < stretch.fromNs() || at.tsNs() > toNs) {
      throw Refusal.badRequest(
          "Cannot use `at`: it is not in the window, or is past the midnight in New York that ends the book's day.");
    }

    int before = query.number("before", 0, MOST_EVENTS, 0);
    int after = query.number("after", 0, MOST_EVENTS, 1_000);
    int depth = query.number("depth", 1, MOST_LEVELS, 10);
    return inTurn(
        () -> {
          MarketView view = view(call, stretch);
          Instrument instrument = instrument(query, view, stretch);
          Reel.Request request =
              new Reel.Request(instrument, stretch.fromNs(), toNs, at, before, after, depth);
          return MarketJson.page(instrument, Reel.cut(view, request));
        });
  }

  Reply depth(Call call) {
    Parameters query = call.query();
    Stretch stretch = Stretch.of(query);
    int slices = query.number("slices", 1, MOST_SLICES, 400);
    int depth = query.number("depth", 1, MOST_LEVELS, 10);
    return inTurn(
        () -> {
          MarketView view = view(call, stretch);
          List<MarketJson.Venue> venues =
              view.venues(stretch.symbol(), stretch.date()).stream()
                  .map(venue -> new Instrument(venue, stretch.symbol()))
                  .map(
                      each ->
                          MarketJson.venue(
                              each,
                              Profile.of(
                                  view, each, stretch.fromNs(), stretch.toNs(), slices, depth)))
                  .toList();
          return Map.of("venues", venues);
        });
  }

  private Reply inTurn(Supplier<Object> read) {
    if (!takeTurn()) {
      throw new Refusal(
          Refusal.Code.TOO_MANY, "Cannot read a book now, as many are being read: try again.");
    }

    try {
      return Reply.json(read.get());
    } finally {
      readers.release();
    }
  }

  /** Each waiter holds one of the server's threads, which signing in needs too. */
  private boolean takeTurn() {
    try {
      return readers.getQueueLength() < MOST_WAITING
          && readers.tryAcquire(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private MarketView view(Call call, Stretch stretch) {
    MarketView view =
        call.query().text("as_of").isEmpty()
            ? books().current()
            : books().at(Stretch.pins(call, TABLE).since(stretch.date()).table(TABLE));
    view.snapshotId().ifPresent(id -> call.audit("market_data_snapshot", id));
    return view;
  }

  private synchronized Books books() {
    if (books == null) {
      books = new Books(services.lake());
    }

    return books;
  }

  /** A venue that is named is not looked for: on a day that is not settled, that takes a scan. */
  private static Instrument instrument(Parameters query, MarketView view, Stretch stretch) {
    Optional<String> named = query.text("venue");
    List<String> venues =
        named.map(List::of).orElseGet(() -> view.venues(stretch.symbol(), stretch.date()));
    if (venues.isEmpty()) {
      throw Refusal.notFound(
          "Cannot show the book of %s: market_data has no rows for it on %s."
              .formatted(stretch.symbol(), stretch.date()));
    } else if (venues.size() > 1) {
      throw Refusal.badRequest(
          "Cannot choose a book of %s: give `venue`, one of %s."
              .formatted(stretch.symbol(), String.join(", ", venues)));
    }

    return new Instrument(venues.get(0), stretch.symbol());
  }
}
