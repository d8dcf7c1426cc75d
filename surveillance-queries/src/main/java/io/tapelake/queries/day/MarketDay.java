package io.tapelake.queries.day;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tapelake.events.Column;
import io.tapelake.queries.book.BookListener;
import io.tapelake.queries.book.Books;
import io.tapelake.queries.book.Instrument;
import io.tapelake.queries.book.MarketView;
import io.tapelake.queries.book.TradingDay;
import io.tapelake.tables.Lake;
import io.tapelake.tables.StoredRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/**
 * A trading date's quotes and trades. The books are replayed once, a venue at a time, and what they
 * show is then given a symbol at a time.
 */
public final class MarketDay implements AutoCloseable {
  /** Up to so many symbols are sought one by one, which on a settled day reads far less. */
  private static final int FEW_SYMBOLS = 3;

  private static final byte QUOTE = 0;
  private static final byte PRINT = 1;

  private record Match(String venue, long number) {}

  private final Spool spool = new Spool(Spool.USUAL_BYTES);
  private final ByteBuffer scratch = ByteBuffer.allocate(1 + Integer.BYTES + 4 * Long.BYTES);
  private final List<Feed> feeds = new ArrayList<>();
  private final Set<Match> broken = new HashSet<>();
  private final Map<String, List<Replayed.Reach>> reaches = new HashMap<>();

  private MarketDay() {}

  /**
   * Replays the day.
   *
   * @param symbols null for all
   * @param fromNs nothing before it is given, and a book checkpoint may spare reading it
   */
  public static MarketDay read(
      Lake lake, Source marketData, LocalDate date, @Nullable Set<String> symbols, long fromNs) {
    MarketDay day = new MarketDay();
    if (symbols != null && symbols.isEmpty()) {
      return day;
    }

    try {
      MarketView view = new Books(lake).at(marketData.pinned());
      TradingDay hours = new TradingDay(date);
      for (String venue : view.venues(date)) {
        day.feeds.add(new Feed(venue, currency(marketData, date, venue)));
        day.replay(view, symbols, Math.max(fromNs, hours.firstNs()), hours.lastNs());
      }

      day.readBreaksOfNoSymbol(marketData, date);
      return day;
    } catch (RuntimeException e) {
      day.close();
      throw e;
    }
  }

  public Set<String> symbols() {
    return reaches.keySet();
  }

  /** Gives the symbol's quotes in order of time. */
  public Replayed replay(String symbol, Consumer<Quote> quotes) {
    List<Print> prints = new ArrayList<>();
    List<Print> takenBack = new ArrayList<>();
    Set<Match> printed = new HashSet<>();
    spool.read(
        symbol,
        item -> {
          ByteBuffer bytes = ByteBuffer.wrap(item.bytes());
          byte kind = bytes.get();
          Feed feed = feeds.get(bytes.getInt());
          long first = bytes.getLong();
          if (kind == QUOTE) {
            quotes.accept(
                new Quote(
                    feed, item.tsNs(), first, bytes.getLong(), bytes.getLong(), bytes.getLong()));
            return;
          }

          Print print =
              new Print(feed, item.tsNs(), bytes.getLong(), bytes.getLong(), bytes.getLong());
          Match match = new Match(feed.venue(), print.match());
          if (print.match() == 0 || printed.add(match)) {
            (print.match() != 0 && broken.contains(match) ? takenBack : prints).add(print);
          }
        });
    return new Replayed(prints, takenBack, reaches.getOrDefault(symbol, List.of()));
  }

  @Override
  public void close() {
    spool.close();
  }

  /** Replays the newest of the feeds. */
  private void replay(MarketView view, @Nullable Set<String> symbols, long fromNs, long throughNs) {
    int number = feeds.size() - 1;
    Feed feed = feeds.get(number);
    Function<String, @Nullable BookListener> listeners =
        symbol ->
            symbols == null || symbols.contains(symbol)
                ? new Recorder(feed, new Spooler(symbol, number))
                : null;
    if (symbols == null || symbols.size() > FEW_SYMBOLS) {
      view.replayAll(feed.venue(), fromNs, throughNs, listeners);
      return;
    }

    for (String symbol : symbols) {
      if (view.venues(symbol, TradingDay.of(fromNs).date()).contains(feed.venue())) {
        Instrument instrument = new Instrument(feed.venue(), symbol);
        view.replay(instrument, fromNs, throughNs, requireNonNull(listeners.apply(symbol)));
      }
    }
  }

  /** A break has no symbol if its feed's directory was missed. */
  private void readBreaksOfNoSymbol(Source marketData, LocalDate date) {
    marketData.scan(
        Expressions.and(Source.day(date, Set.of()), Source.in(Column.EVENT_TYPE, List.of("BREAK"))),
        Source.names(List.of(Column.VENUE, Column.MATCH_NUMBER)),
        row ->
            broken.add(
                new Match(
                    requireNonNullElse(Fields.text(row, Column.VENUE), ""),
                    Fields.number(row, Column.MATCH_NUMBER))));
  }

  /** A feed has one currency, so its first row will do. */
  private static @Nullable String currency(Source marketData, LocalDate date, String venue) {
    Table table = marketData.table();
    Schema schema = table.schema().select(Source.names(List.of(Column.VENUE, Column.CURRENCY)));
    Expression filter =
        Expressions.and(Source.days(date, date), Source.in(Column.VENUE, List.of(venue)));
    for (FileScanTask file : marketData.pinned().files(filter)) {
      try (CloseableIterable<Record> rows = StoredRows.records(table, file, schema)) {
        for (Record row : rows) {
          if (venue.equals(Fields.text(row, Column.VENUE))) {
            return Fields.text(row, Column.CURRENCY);
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    return null;
  }

  private final class Spooler implements Recorder.Sink {
    private final String symbol;
    private final int feed;

    /** Leads a print's bytes, so that those of one nanosecond keep their order. */
    private long prints;

    Spooler(String symbol, int feed) {
      this.symbol = symbol;
      this.feed = feed;
    }

    @Override
    public void quote(Quote quote) {
      add(
          QUOTE,
          quote.tsNs(),
          quote.bidPrice(),
          quote.bidQuantity(),
          quote.askPrice(),
          quote.askQuantity());
    }

    @Override
    public void print(Print print) {
      add(PRINT, print.tsNs(), prints++, print.match(), print.price(), print.quantity());
    }

    @Override
    public void breakTrade(long match) {
      broken.add(new Match(feeds.get(feed).venue(), match));
    }

    @Override
    public void end(Replayed.Reach reach) {
      reaches.computeIfAbsent(symbol, unused -> new ArrayList<>()).add(reach);
    }

    private void add(byte kind, long tsNs, long... numbers) {
      scratch.clear().put(kind).putInt(feed);
      for (long number : numbers) {
        scratch.putLong(number);
      }

      spool.add(symbol, tsNs, scratch);
    }
  }
}
