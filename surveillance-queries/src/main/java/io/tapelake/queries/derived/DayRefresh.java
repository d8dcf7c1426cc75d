package io.tapelake.queries.derived;

import static java.util.Objects.requireNonNull;

import io.tapelake.events.Column;
import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.queries.day.Feed;
import io.tapelake.queries.day.Fields;
import io.tapelake.queries.day.MarketDay;
import io.tapelake.queries.day.Quote;
import io.tapelake.queries.day.Replayed;
import io.tapelake.queries.day.Source;
import io.tapelake.queries.tca.TcaDay;
import io.tapelake.reference.Reference;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.iceberg.data.Record;

/** Works out what was touched of one trading date, reading its market data once for all tables. */
final class DayRefresh {
  private static final String SYMBOL = Column.SYMBOL.columnName();
  private static final String VENUE = Column.VENUE.columnName();

  private record Book(String symbol, String venue) {}

  private final LocalDate date;
  private final Touched.Day touched;
  private final Step quotes;
  private final Step bars;
  private final Step tca;
  private final Map<Book, BookNews> quoteNews = new HashMap<>();
  private final Map<Book, BookNews> barNews = new HashMap<>();

  DayRefresh(LocalDate date, Touched.Day touched, Step quotes, Step bars, Step tca) {
    this.date = date;
    this.touched = touched;
    this.quotes = quotes;
    this.bars = bars;
    this.tca = tca;
  }

  /** Returns how many symbols it took up. */
  int run(Source marketData, Source orders, PinnedTable executions, Reference reference) {
    List<Step> steps = List.of(quotes, bars, tca);
    steps.forEach(step -> step.startDay(date));
    if (touched.allMarket) {
      quotes.drop(Map.of());
      bars.drop(Map.of());
    }

    SortedSet<String> symbols = new TreeSet<>(touched.marketSymbols);
    symbols.addAll(touched.orderSymbols);
    boolean isAllOrders = touched.allOrders;
    try (TcaDay costs =
        TcaDay.read(orders, executions, reference, date, isAllOrders ? null : symbols)) {
      Set<String> traded = costs.symbols();
      symbols.addAll(traded);
      if (isAllOrders) {
        tca.drop(Map.of());
      } else {
        traded.forEach(symbol -> tca.drop(Map.of(SYMBOL, symbol)));
      }

      try (MarketDay market =
          MarketDay.read(marketData, date, touched.allMarket ? null : symbols, this::note)) {
        symbols.addAll(market.symbols());
        for (String symbol : symbols) {
          if (traded.contains(symbol)) {
            costs.analyse(
                symbol, tape -> replay(market, symbol, tape), cost -> tca.add(Shapes.TCA, cost));
          } else {
            replay(market, symbol, quote -> {});
          }
        }
      }
    }

    dropStale();
    steps.forEach(Step::endDay);
    return symbols.size();
  }

  private void note(Record row) {
    String symbol = Fields.text(row, Column.SYMBOL);
    if (symbol == null) {
      return;
    }

    Book book = new Book(symbol, requireNonNull(Fields.text(row, Column.VENUE)));
    long tsNs = Fields.number(row, Column.TS_NS);
    news(quoteNews, book).add(tsNs, isOld(quotes, row));
    if (Fields.get(row, Column.PRINTABLE) != null) {
      news(barNews, book).add(tsNs, isOld(bars, row));
    } else if ("BREAK".equals(Fields.text(row, Column.EVENT_TYPE)) && !isOld(bars, row)) {
      news(barNews, book).addTimeless();
    }
  }

  private boolean isOld(Step step, Record row) {
    return !touched.allMarket && Source.covers(step.covered(), row);
  }

  private Replayed replay(MarketDay market, String symbol, Consumer<Quote> tape) {
    Replayed replayed =
        market.replay(
            symbol,
            tape.andThen(
                quote -> {
                  if (quote.tsNs() >= fromNs(quoteNews, symbol, quote.feed())) {
                    quotes.add(Shapes.QUOTES, new Shapes.Of<>(date, symbol, quote.feed(), quote));
                  }
                }));
    for (Bar bar : Bar.of(replayed.prints())) {
      long fromNs = fromNs(barNews, symbol, bar.feed());
      if (fromNs == Long.MIN_VALUE || bar.minuteNs() >= Bar.minuteOf(fromNs)) {
        bars.add(Shapes.BARS, new Shapes.Of<>(date, symbol, bar.feed(), bar));
      }
    }

    return replayed;
  }

  /** Rows that come in order only add quotes, and reopen at most one bar. */
  private void dropStale() {
    quoteNews.forEach(
        (book, news) -> {
          if (news.isLate()) {
            quotes.drop(Map.of(SYMBOL, book.symbol(), VENUE, book.venue()));
          }
        });
    barNews.forEach(
        (book, news) -> {
          if (news.isLate()) {
            bars.drop(Map.of(SYMBOL, book.symbol(), VENUE, book.venue()));
          } else if (news.hasOld() && news.lastOldNs() >= Bar.minuteOf(news.fromNs())) {
            long minute = Bar.minuteOf(news.fromNs());
            bars.drop(Map.of(SYMBOL, book.symbol(), VENUE, book.venue(), "ts_ns", minute));
          }
        });
  }

  private static long fromNs(Map<Book, BookNews> all, String symbol, Feed feed) {
    return news(all, new Book(symbol, feed.venue())).fromNs();
  }

  private static BookNews news(Map<Book, BookNews> all, Book book) {
    return all.computeIfAbsent(book, unused -> new BookNews());
  }
}
