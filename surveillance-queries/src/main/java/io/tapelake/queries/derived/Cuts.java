package io.tapelake.queries.derived;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Feed;
import io.tapelake.queries.day.Fields;
import io.tapelake.queries.day.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;

/**
 * For {@code quotes} or {@code bars} on one day, from when each book's rows are written again.
 * Events that come in order leave the stored quotes alone, and reopen at most one bar.
 */
final class Cuts {
  /** One symbol at one venue. */
  record Key(String symbol, String venue) {}

  private static final String SYMBOL = Column.SYMBOL.columnName();
  private static final String VENUE = Column.VENUE.columnName();
  private static final String TIME = Column.TS_NS.columnName();

  /** With more stale rows than this, the book's whole day is dropped by one key. */
  private static final int MOST_SINGLE_DROPS = 8;

  private final Map<Key, Long> times = new HashMap<>();
  private boolean isAll;

  void add(Key key, long fromNs) {
    times.merge(key, fromNs, Math::min);
  }

  void addAll() {
    this.isAll = true;
  }

  boolean isAll() {
    return isAll;
  }

  Set<String> symbols() {
    return times.keySet().stream().map(Key::symbol).collect(Collectors.toSet());
  }

  long earliestNs() {
    return isAll ? Long.MIN_VALUE : times.values().stream().reduce(Long.MAX_VALUE, Math::min);
  }

  boolean includes(String symbol, Feed feed, long tsNs) {
    return isAll || tsNs >= times.getOrDefault(new Key(symbol, feed.venue()), Long.MAX_VALUE);
  }

  /** Drops the stored rows from each cut on, which may move a cut to the start of the day. */
  void dropStale(Step step) {
    if (isAll) {
      step.drop(Map.of());
      return;
    }

    Map<Key, List<Long>> stale = new HashMap<>();
    step.scanDay(
        Expressions.and(
            Source.in(Column.SYMBOL, symbols()),
            Expressions.greaterThanOrEqual(TIME, earliestNs())),
        List.of(SYMBOL, VENUE, TIME),
        row -> {
          Key key =
              new Key(String.valueOf(row.getField(SYMBOL)), String.valueOf(row.getField(VENUE)));
          long tsNs = Fields.number(row, Column.TS_NS);
          if (tsNs >= times.getOrDefault(key, Long.MAX_VALUE)) {
            List<Long> its = stale.computeIfAbsent(key, unused -> new ArrayList<>());
            if (its.size() <= MOST_SINGLE_DROPS) {
              its.add(tsNs);
            }
          }
        });
    stale.forEach(
        (key, its) -> {
          if (its.size() > MOST_SINGLE_DROPS) {
            times.put(key, Long.MIN_VALUE);
            step.drop(Map.of(SYMBOL, key.symbol(), VENUE, key.venue()));
          } else {
            its.forEach(
                tsNs -> step.drop(Map.of(SYMBOL, key.symbol(), VENUE, key.venue(), TIME, tsNs)));
          }
        });
  }
}
