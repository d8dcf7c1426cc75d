package io.tapelake.queries.derived;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Fields;
import io.tapelake.queries.day.MarketDay;
import io.tapelake.queries.day.Quote;
import io.tapelake.queries.day.Replayed;
import io.tapelake.queries.tca.TcaDay;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.data.Record;

/**
 * What is to be worked out again of one trading date. Its books are replayed once for all tables.
 */
final class DayRefresh {
  private final LocalDate date;
  private final Cuts quoteCuts = new Cuts();
  private final Cuts barCuts = new Cuts();
  private final Set<String> orderSymbols = new HashSet<>();
  private boolean isAllOrders;

  DayRefresh(LocalDate date) {
    this.date = date;
  }

  /** Any such row extends its feed or fills a gap in it, and so may bear on any order. */
  void touchMarket(Record row) {
    this.isAllOrders = true;
    boolean isBreak = "BREAK".equals(Fields.text(row, Column.EVENT_TYPE));
    String symbol = Fields.text(row, Column.SYMBOL);
    if (symbol == null && isBreak) {
      barCuts.addAll();
    } else if (symbol != null
        && Fields.get(row, Column.VENUE) instanceof String venue
        && Fields.get(row, Column.TS_NS) instanceof Long tsNs) {
      Cuts.Key key = new Cuts.Key(symbol, venue);
      quoteCuts.add(key, tsNs);

      // A late add can also price a later trade whose order the decoder did not know.
      barCuts.add(key, isBreak ? Long.MIN_VALUE : Bar.minuteOf(tsNs));
    }
  }

  void touchAllMarket() {
    quoteCuts.addAll();
    barCuts.addAll();
    touchAllOrders();
  }

  void touchOrders(String symbol) {
    orderSymbols.add(symbol);
  }

  void touchAllOrders() {
    this.isAllOrders = true;
  }

  /** Writes the steps' files, and returns how many symbols it took up. */
  int run(Sources sources, Step quotes, Step bars, Step tca) {
    List<Step> steps = List.of(quotes, bars, tca);
    steps.forEach(step -> step.startDay(date));
    quoteCuts.dropStale(quotes);
    barCuts.dropStale(bars);
    if (isAllOrders) {
      tca.drop(Map.of());
    } else {
      orderSymbols.forEach(symbol -> tca.drop(Map.of(Column.SYMBOL.columnName(), symbol)));
    }

    SortedSet<String> symbols = new TreeSet<>(quoteCuts.symbols());
    try (TcaDay costs =
        TcaDay.read(
            sources.orders(),
            sources.executions(),
            sources.reference(),
            date,
            isAllOrders ? null : orderSymbols)) {
      Set<String> traded = costs.symbols();
      symbols.addAll(traded);
      long fromNs =
          traded.isEmpty()
              ? Math.min(quoteCuts.earliestNs(), barCuts.earliestNs())
              : Long.MIN_VALUE;
      try (MarketDay market =
          MarketDay.read(
              sources.lake(),
              sources.marketData(),
              date,
              barCuts.isAll() ? null : symbols,
              fromNs)) {
        symbols.addAll(market.symbols());
        for (String symbol : symbols) {
          Function<Consumer<Quote>, Replayed> replay =
              tape -> replay(market, symbol, tape, quotes, bars);
          if (traded.contains(symbol)) {
            costs.analyse(symbol, replay, cost -> tca.add(Shapes.TCA, cost));
          } else {
            replay(market, symbol, quote -> {}, quotes, bars);
          }
        }
      }
    }

    steps.forEach(Step::endDay);
    return symbols.size();
  }

  private Replayed replay(
      MarketDay market, String symbol, Consumer<Quote> tape, Step quotes, Step bars) {
    Replayed replayed =
        market.replay(
            symbol,
            tape.andThen(
                quote -> {
                  if (quoteCuts.includes(symbol, quote.feed(), quote.tsNs())) {
                    quotes.add(Shapes.QUOTES, new Shapes.Of<>(date, symbol, quote.feed(), quote));
                  }
                }));
    for (Bar bar : Bar.of(replayed.prints())) {
      if (barCuts.includes(symbol, bar.feed(), bar.minuteNs())) {
        bars.add(Shapes.BARS, new Shapes.Of<>(date, symbol, bar.feed(), bar));
      }
    }

    return replayed;
  }
}
