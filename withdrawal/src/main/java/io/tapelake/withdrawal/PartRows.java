package io.tapelake.withdrawal;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.tables.Lake;
import io.tapelake.tables.RowRemoval;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntMaps;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/** The tables' rows that belong to some parts, which their channel and publish time show. */
final class PartRows {
  private static final String CHANNEL = Column.CHANNEL.columnName();
  private static final String PUBLISH_NS = Column.PUBLISH_NS.columnName();
  private static final String TRADING_DATE = Column.TRADING_DATE.columnName();
  private static final String ORDER_ID = Column.ORDER_ID.columnName();

  private final Lake lake;
  private final List<Part> parts;
  private final Map<String, Long2IntMap> indexes = new HashMap<>();
  private long firstNs = Long.MAX_VALUE;
  private long lastNs = Long.MIN_VALUE;

  PartRows(Lake lake, List<Part> parts) {
    this.lake = lake;
    this.parts = parts;
    for (int i = 0; i < parts.size(); i++) {
      Long2IntMap byTime =
          indexes.computeIfAbsent(parts.get(i).channel(), unused -> new Long2IntOpenHashMap());
      for (long time : parts.get(i).publishNs()) {
        byTime.put(time, i);
        this.firstNs = Math.min(firstNs, time);
        this.lastNs = Math.max(lastNs, time);
      }
    }
  }

  boolean contains(String channel, long publishNs) {
    return indexes.getOrDefault(channel, Long2IntMaps.EMPTY_MAP).containsKey(publishNs);
  }

  /** The parts with their counts and trading dates. Warns of later rows of the same orders. */
  List<Part> counted(Consumer<String> warnings) {
    long[] orders = new long[parts.size()];
    Map<Integer, Set<LocalDate>> dates = new HashMap<>();
    Long2LongOpenHashMap firstNsByOrder = new Long2LongOpenHashMap();
    removal(EventTable.ORDERS, List.of(CHANNEL, PUBLISH_NS, TRADING_DATE, ORDER_ID))
        .preview(
            row -> {
              int index = index(row);
              orders[index]++;
              if (row.getField(TRADING_DATE) instanceof LocalDate date) {
                dates.computeIfAbsent(index, unused -> new TreeSet<>()).add(date);
              }

              if (row.getField(ORDER_ID) instanceof String id) {
                long time = (Long) row.getField(PUBLISH_NS);
                firstNsByOrder.mergeLong(Origin.HASH.hashCharsToLong(id), time, Math::min);
              }
            });
    if (!firstNsByOrder.isEmpty()) {
      warnOfChains(firstNsByOrder, warnings);
    }

    long[] marketData = count(EventTable.MARKET_DATA);
    long[] deadLetters = count(EventTable.DEAD_LETTERS);
    List<Part> counted = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      counted.add(
          new Part(
              part.channel(),
              part.day(),
              part.input(),
              part.publishNs(),
              orders[i],
              marketData[i],
              deadLetters[i],
              List.copyOf(dates.getOrDefault(i, Set.of()))));
    }

    return counted;
  }

  void remove(EventTable table, Map<String, String> summary) {
    removal(table, List.of(CHANNEL, PUBLISH_NS)).commit(summary);
  }

  private long[] count(EventTable table) {
    long[] counts = new long[parts.size()];
    removal(table, List.of(CHANNEL, PUBLISH_NS)).preview(row -> counts[index(row)]++);
    return counts;
  }

  private void warnOfChains(Long2LongOpenHashMap firstNsByOrder, Consumer<String> warnings) {
    Map<String, Long> byChannel = new TreeMap<>();
    try (CloseableIterable<Record> later =
        IcebergGenerics.read(lake.table(EventTable.ORDERS))
            .select(CHANNEL, PUBLISH_NS, ORDER_ID)
            .where(Expressions.greaterThan(PUBLISH_NS, firstNs))
            .build()) {
      for (Record row : later) {
        if (index(row) < 0
            && row.getField(ORDER_ID) instanceof String id
            && (Long) row.getField(PUBLISH_NS)
                > firstNsByOrder.getOrDefault(Origin.HASH.hashCharsToLong(id), Long.MAX_VALUE)) {
          byChannel.merge(String.valueOf(row.getField(CHANNEL)), 1L, Long::sum);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    byChannel.forEach(
        (channel, rows) ->
            warnings.accept(
                "Later rows of channel %s (%d) continue withdrawn orders. They stay, with the ids and fields that they took from those; to renew them, withdraw and load their files too."
                    .formatted(channel, rows)));
  }

  private RowRemoval removal(EventTable table, List<String> columns) {
    Expression bounds =
        Expressions.and(
            Expressions.in(CHANNEL, indexes.keySet()),
            Expressions.greaterThanOrEqual(PUBLISH_NS, firstNs),
            Expressions.lessThanOrEqual(PUBLISH_NS, lastNs));
    return new RowRemoval(lake.table(table), bounds, columns, row -> index(row) >= 0);
  }

  // A row inserted through SQL may have neither column.
  private int index(Record row) {
    return row.getField(CHANNEL) instanceof String channel
            && row.getField(PUBLISH_NS) instanceof Long time
        ? indexes.getOrDefault(channel, Long2IntMaps.EMPTY_MAP).getOrDefault(time.longValue(), -1)
        : -1;
  }
}
