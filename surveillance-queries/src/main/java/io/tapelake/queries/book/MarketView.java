package io.tapelake.queries.book;

import io.tapelake.events.TapelakeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The order books in {@code market_data} as one commit had it. Times are event times, in
 * nanoseconds since the epoch, and a book at an instant includes that instant's events. Each {@link
 * TradingDay} starts with empty books. Thread-safe.
 */
public final class MarketView {
  private static final int ALL_ROWS = Integer.MAX_VALUE;
  private static final int SIP_ROWS = 1 << 16;

  private final Books books;
  private final Table table;
  private final @Nullable Snapshot snapshot;
  private final @Nullable KafkaLimit limit;
  private final Map<TradingDay, Shortcuts> days = new ConcurrentHashMap<>();

  MarketView(Books books, Table table, @Nullable Snapshot snapshot, @Nullable KafkaLimit limit) {
    this.books = books;
    this.table = table;
    this.snapshot = snapshot;
    this.limit = limit;
  }

  /** The snapshot that is read, unless the table has none. */
  public OptionalLong snapshotId() {
    return snapshot == null ? OptionalLong.empty() : OptionalLong.of(snapshot.snapshotId());
  }

  /** The venues that have rows on a day, in order. */
  public List<String> venues(LocalDate date) {
    return day(new TradingDay(date)).venues();
  }

  /** The venues at which a symbol has rows on a day, in order. */
  public List<String> venues(String symbol, LocalDate date) {
    Shortcuts found = day(new TradingDay(date));
    List<String> venues = new ArrayList<>();
    for (String venue : found.venues()) {
      Shortcuts.Start start = found.start(venue, symbol, Long.MAX_VALUE);
      if (!start.books().isEmpty() || found.day().has(venue, symbol, start.fromNs())) {
        venues.add(venue);
      }
    }

    return venues;
  }

  /** The book after all events up to and including an instant. It is empty if there are none. */
  public BookAt book(Instrument instrument, long atNs) {
    return book(instrument, atNs, Long.MAX_VALUE);
  }

  /** The same, but of the events at that very instant, only those up to a sequence number. */
  public BookAt book(Instrument instrument, long atNs, long sequence) {
    return follow(instrument, atNs, atNs, sequence, Window.BOOK, ALL_ROWS, (event, after) -> {});
  }

  /**
   * Gives a listener the events from one instant through another, or through the end of the first
   * one's trading day if that is sooner.
   *
   * @return the book at the end
   */
  public BookAt replay(Instrument instrument, long fromNs, long throughNs, BookListener listener) {
    return follow(instrument, fromNs, throughNs, Long.MAX_VALUE, Window.ALL, ALL_ROWS, listener);
  }

  /** The same in small bites, for a server that runs many at once and a listener that may stop. */
  BookAt sip(Instrument instrument, long fromNs, long throughNs, BookListener listener) {
    return follow(instrument, fromNs, throughNs, Long.MAX_VALUE, Window.ALL, SIP_ROWS, listener);
  }

  /** Replays every symbol of a venue through a whole trading day. */
  public void replayAll(
      String venue, LocalDate date, Function<String, @Nullable BookListener> listeners) {
    TradingDay day = new TradingDay(date);
    replayAll(venue, day.firstNs(), day.lastNs(), listeners);
  }

  /**
   * Replays every symbol of a venue in one pass over the files, in bounded memory. All calls come
   * from this thread. Those for different symbols are interleaved, in no order of time.
   *
   * @param listeners is asked once for each symbol that has rows in the window or earlier in the
   *     day; null leaves the symbol out
   */
  public void replayAll(
      String venue,
      long fromNs,
      long throughNs,
      Function<String, @Nullable BookListener> listeners) {
    Shortcuts found = day(TradingDay.of(fromNs));
    StoredDay day = found.day();
    long endNs = end(day, fromNs, throughNs);
    List<Feed> feeds = found.feeds(venue);
    Shortcuts.Start start = found.startAll(venue, fromNs);
    Function<String, Optional<Audience>> opener =
        symbol -> {
          Book book = start.take(symbol);
          return Optional.ofNullable(listeners.apply(symbol))
              .map(listener -> new Audience(book, listener, fromNs, endNs, Long.MAX_VALUE));
        };
    Consumer<Audience> closer = each -> each.end(Caveats.of(each.book, feeds, day.day(), endNs));
    Replay replay = new Replay(day, venue, Window.ALL);
    for (Lane lane : Lane.split(day.files(), day.sizes().windowRows())) {
      Map<String, Optional<Audience>> open = new HashMap<>();
      replay.run(
          lane,
          start.fromNs(),
          endNs,
          symbol -> open.computeIfAbsent(symbol, opener).orElse(null),
          any -> {});
      new TreeMap<>(open).values().forEach(audience -> audience.ifPresent(closer));
    }

    // These have had no event since their checkpoints.
    new TreeSet<>(start.books().keySet()).forEach(symbol -> opener.apply(symbol).ifPresent(closer));
  }

  private BookAt follow(
      Instrument instrument,
      long fromNs,
      long throughNs,
      long sequence,
      List<String> columns,
      int mostRows,
      BookListener listener) {
    Shortcuts found = day(TradingDay.of(fromNs));
    StoredDay day = found.day();
    long endNs = end(day, fromNs, throughNs);
    List<Feed> feeds = found.feeds(instrument.venue());
    int windowRows = Math.min(mostRows, day.sizes().windowRows());
    Replay replay = new Replay(day, instrument.venue(), columns, windowRows);
    String channel = instrument.channel();
    if (channel != null) {
      Lineage lineage = Lineage.of(channel, feeds);
      replay.only(channel, lineage.ends());
      feeds = List.of(lineage.feed());
      // Checkpoints are of all channels together.
      found = Shortcuts.none(day);
    }

    Shortcuts.Start start = found.start(instrument.venue(), instrument.symbol(), fromNs);
    Book book = start.take(instrument.symbol());
    Audience audience = new Audience(book, listener, fromNs, endNs, sequence);
    replay.run(
        Lane.of(day.files(), instrument.symbol()),
        start.fromNs(),
        endNs,
        any -> audience,
        any -> {
          if (audience.isOver()) {
            replay.stop();
          }
        });
    return audience.end(Caveats.of(book, feeds, day.day(), audience.throughNs()));
  }

  Shortcuts day(TradingDay day) {
    return days.computeIfAbsent(day, this::open);
  }

  private Shortcuts open(TradingDay day) {
    StoredDay whole = books.day(table, snapshot, day);
    StoredDay stored = limit == null ? whole : whole.within(limit);
    Snapshot view = snapshot;
    return view == null
        ? Shortcuts.none(stored)
        : books
            .checkpointTable
            .get()
            .map(checkpoints -> Shortcuts.of(books, stored, table, view, checkpoints))
            .orElse(Shortcuts.none(stored));
  }

  private static long end(StoredDay day, long fromNs, long throughNs) {
    if (throughNs < fromNs) {
      throw new TapelakeException(
          "Cannot replay from %s through %s: the end is before the start."
              .formatted(TradingDay.describe(fromNs), TradingDay.describe(throughNs)));
    }

    return Math.min(throughNs, day.day().lastNs());
  }
}
