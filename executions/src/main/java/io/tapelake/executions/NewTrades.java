package io.tapelake.executions;

import io.tapelake.events.Column;
import io.tapelake.executions.Trade.Place;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The trades of one step: those that {@code orders} has and {@code executions} does not, up to a
 * limit. They are found by their offsets, which outlive snapshots and rewrites.
 */
final class NewTrades {
  private static final String OFFSET = Column.KAFKA_OFFSET.columnName();

  private final List<OffsetRange> behind;
  private final int limit;
  private final NavigableMap<Place, List<Trade>> byPlace = new TreeMap<>(Place.ORDER);
  private int count;

  /** The first place that is left for a later step. */
  private @Nullable Place cutoff;

  private NewTrades(List<OffsetRange> behind, int limit) {
    this.behind = behind;
    this.limit = limit;
  }

  /**
   * Reads the start of the ranges. A Kafka record is never split, whatever the limit.
   *
   * @param behind the ranges from {@code covered} to the end of {@code orders}
   * @param coveredSequence files up to this sequence number have no new rows
   */
  static NewTrades read(
      OrderFiles orders,
      Progress covered,
      Progress end,
      List<OffsetRange> behind,
      long coveredSequence,
      int limit) {
    NewTrades trades = new NewTrades(behind, limit);
    for (FileScanTask file : orders.plan(trades.filter())) {
      if (OrderFiles.sequence(file) > coveredSequence) {
        orders.read(
            file,
            trades.filter(),
            trade -> {
              if (!trade.place().isIn(covered) && trade.place().isIn(end)) {
                trades.add(trade);
              }
            });
      }
    }

    return trades;
  }

  List<Trade> trades() {
    return byPlace.values().stream().flatMap(List::stream).toList();
  }

  /** Whether the step reaches the end of {@code orders}. */
  boolean isAll() {
    return cutoff == null;
  }

  /** The offsets whose trades these are. */
  List<OffsetRange> ranges() {
    if (cutoff == null) {
      return behind;
    }

    List<OffsetRange> ranges = new ArrayList<>();
    for (OffsetRange range : behind) {
      Place beside = new Place(range.topic(), range.partition(), cutoff.offset());
      long stop = cutoff.offset() + (Place.ORDER.compare(beside, cutoff) < 0 ? 1 : 0);
      long to = Math.min(range.to(), stop);
      if (to > range.from()) {
        ranges.add(
            new OffsetRange(range.topic(), range.topicId(), range.partition(), range.from(), to));
      }
    }

    return ranges;
  }

  private void add(Trade trade) {
    if (cutoff != null && Place.ORDER.compare(trade.place(), cutoff) >= 0) {
      return;
    }

    byPlace.computeIfAbsent(trade.place(), unused -> new ArrayList<>()).add(trade);
    count++;
    while (count > limit && byPlace.size() > 1) {
      Map.Entry<Place, List<Trade>> last = byPlace.pollLastEntry();
      this.cutoff = last.getKey();
      count -= last.getValue().size();
    }
  }

  private Expression filter() {
    long from = behind.stream().mapToLong(OffsetRange::from).min().orElse(0);
    long to = ranges().stream().mapToLong(OffsetRange::to).max().orElse(0);
    return Expressions.and(
        Expressions.greaterThanOrEqual(OFFSET, from),
        Expressions.lessThan(OFFSET, to),
        Expressions.in(
            Column.KAFKA_TOPIC.columnName(), behind.stream().map(OffsetRange::topic).toList()));
  }
}
