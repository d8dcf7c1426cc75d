package io.tapelake.executions;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.tables.Progress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * Gathers, for some trades, every stored trade that bears on their fills: copies, what they name,
 * what names them, and so on from those.
 */
final class Relatives {
  private final OrderFiles orders;
  private final FileKeys fileKeys;
  private final Progress stored;
  private final Map<Trade.Row, Trade> found = new HashMap<>();
  private final List<Trade> unexplored = new ArrayList<>();

  private Relatives(OrderFiles orders, FileKeys fileKeys, Progress stored) {
    this.orders = orders;
    this.fileKeys = fileKeys;
    this.stored = stored;
  }

  /** The seeds, and their relatives among the rows that {@code stored} covers. */
  static Collection<Trade> of(
      OrderFiles orders, FileKeys fileKeys, Progress stored, List<Trade> seeds) {
    Relatives relatives = new Relatives(orders, fileKeys, stored);
    seeds.forEach(relatives::add);
    relatives.explore();
    return relatives.found.values();
  }

  private void explore() {
    List<Trade> amendments = new ArrayList<>();
    while (!unexplored.isEmpty()) {
      List<Trade> trades = List.copyOf(unexplored);
      unexplored.clear();
      findCopies(trades.stream().filter(trade -> trade.is(Trade.FILL)).toList());
      findAmendments(trades);
      List<Trade> referring =
          trades.stream().filter(trade -> !References.wanted(trade).isEmpty()).toList();
      findTargets(referring, 1);
      amendments.addAll(referring);
      if (unexplored.isEmpty() && !amendments.isEmpty()) {
        findTargets(unsettled(amendments), References.REACH_DAYS);
        amendments.clear();
      }
    }
  }

  /** Those that may mean, or until this step may have meant, a fill of an earlier day. */
  private List<Trade> unsettled(List<Trade> amendments) {
    TradeIndex targets = new TradeIndex(found.values(), References::offered);
    return amendments.stream()
        .filter(
            amendment ->
                targets
                    .find(References.wanted(amendment))
                    .filter(target -> isStored(target) || !isStored(amendment))
                    .noneMatch(target -> References.settles(amendment, target)))
        .toList();
  }

  private void findCopies(List<Trade> fills) {
    TradeIndex index = new TradeIndex(fills, fill -> Copies.keys(fill.event()));
    long[] wanted = FileKeys.hashes(index.keys());
    Consumer<Trade> adder =
        adding(
            trade ->
                index
                    .find(Copies.keys(trade.event()))
                    .anyMatch(fill -> Copies.areCopies(fill.event(), trade.event())));
    for (FileScanTask file : orders.plan(near(fills, 1, 1))) {
      fileKeys.readIfAny(orders, file, wanted, adder);
    }
  }

  // Most files have no amendment, which their counts of nulls show.
  private void findAmendments(List<Trade> targets) {
    TradeIndex index = new TradeIndex(targets, References::offered);
    orders.scan(
        Expressions.and(
            Expressions.notNull(Column.REF_EXEC_ID.columnName()),
            near(targets, 1, References.REACH_DAYS)),
        adding(
            trade ->
                index
                    .find(References.wanted(trade))
                    .anyMatch(target -> References.names(trade, target))));
  }

  private void findTargets(List<Trade> amendments, int daysBack) {
    if (amendments.isEmpty()) {
      return;
    }

    TradeIndex index = new TradeIndex(amendments, References::wanted);
    Set<String> matches = new HashSet<>();
    amendments.forEach(amendment -> matches.add(amendment.text(Column.MATCH_ID)));
    Expression ids =
        Expressions.or(
            Expressions.in(Column.EXEC_ID.columnName(), index.keys()),
            Expressions.in(Column.MATCH_ID.columnName(), matches));
    orders.scan(
        Expressions.and(ids, near(amendments, daysBack, 1)),
        adding(
            trade ->
                index
                    .find(References.offered(trade))
                    .anyMatch(amendment -> References.names(amendment, trade))));
  }

  /** Rows that may be of the trades' symbols, and are dated this near to one of them. */
  private static Expression near(List<Trade> trades, int daysBack, int daysOn) {
    TreeSet<Long> days =
        trades.stream().map(Trade::day).collect(Collectors.toCollection(TreeSet::new));
    Expression dates = Expressions.alwaysFalse();
    while (!days.isEmpty()) {
      long from = days.first();
      long to = from;
      // Joins days that are close, so that the expression stays shallow.
      while (!days.isEmpty() && days.first() - to <= Math.max(7, daysBack + daysOn)) {
        to = days.first();
        days.remove(to);
      }

      dates = Expressions.or(dates, OrderFiles.days(from - daysBack, to + daysOn));
    }

    Set<String> symbols =
        trades.stream().map(trade -> trade.text(Column.SYMBOL)).collect(Collectors.toSet());
    if (symbols.isEmpty() || symbols.contains("")) {
      return dates;
    }

    String symbol = Column.SYMBOL.columnName();
    return Expressions.and(
        dates, Expressions.or(Expressions.in(symbol, symbols), Expressions.isNull(symbol)));
  }

  private Consumer<Trade> adding(Predicate<Trade> isRelated) {
    return trade -> {
      if (isStored(trade) && !found.containsKey(trade.row()) && isRelated.test(trade)) {
        add(trade);
      }
    };
  }

  private boolean isStored(Trade trade) {
    return trade.place().isIn(stored);
  }

  private void add(Trade trade) {
    found.put(trade.row(), trade);
    unexplored.add(trade);
  }
}
