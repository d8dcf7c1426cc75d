package io.tapelake.queries.book;

import io.tapelake.detection.Levels;
import io.tapelake.detection.Side;
import io.tapelake.events.Decimals;
import io.tapelake.queries.Rows;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The best levels of a book as rows: the bids and then the offers, each with the best first. */
public final class Ladder {
  private static final List<String> LEVEL = List.of("side", "price", "quantity", "orders");
  private static final List<String> OWN_LEVEL = List.of("own_quantity", "own_orders");
  private static final List<String> ORDER =
      List.of("side", "price", "quantity", "priority", "venue_order_id", "since", "since_ns");
  private static final List<String> OWN_ORDER =
      List.of("own", "order_id", "account", "trader", "desk");
  private static final OwnOrder NOBODY = new OwnOrder(null, null, null, null);

  private final Book book;
  private final int depth;

  /** A depth of 0 takes every level. */
  public Ladder(Book book, int depth) {
    this.book = book;
    this.depth = depth == 0 ? Integer.MAX_VALUE : depth;
  }

  /** The orders at those levels, in priority order. */
  public List<RestingOrder> orders() {
    List<RestingOrder> orders = new ArrayList<>();
    for (Side side : Side.values()) {
      int count = 0;
      for (int level = 0; level < levels(side); level++) {
        count += book.levels(side).orders(level);
      }

      orders.addAll(book.orders(side).subList(0, count));
    }

    return orders;
  }

  /**
   * Gives a row for each level.
   *
   * @param own the firm's orders by reference, or null to leave their columns out
   */
  public void byLevel(@Nullable Map<Long, OwnOrder> own, Rows rows) {
    Map<Side, Map<Long, LongSummaryStatistics>> ownLevels = new EnumMap<>(Side.class);
    for (RestingOrder order : own == null ? List.<RestingOrder>of() : orders()) {
      if (own != null && own.containsKey(order.reference())) {
        ownLevels
            .computeIfAbsent(order.side(), any -> new HashMap<>())
            .computeIfAbsent(order.price(), any -> new LongSummaryStatistics())
            .accept(order.quantity());
      }
    }

    rows.start(own == null ? LEVEL : Stream.concat(LEVEL.stream(), OWN_LEVEL.stream()).toList());
    for (Side side : Side.values()) {
      Levels levels = book.levels(side);
      for (int level = 0; level < levels(side); level++) {
        List<@Nullable Object> row = row(side, levels.price(level), levels.quantity(level));
        row.add(levels.orders(level));
        if (own != null) {
          LongSummaryStatistics ours =
              ownLevels
                  .getOrDefault(side, Map.of())
                  .getOrDefault(levels.price(level), new LongSummaryStatistics());
          row.add(Decimals.toBigDecimal(ours.getSum()));
          row.add(ours.getCount());
        }

        rows.add(row);
      }
    }
  }

  /** The same with a row for each order. Its priority counts from 1 within its price. */
  public void byOrder(@Nullable Map<Long, OwnOrder> own, Rows rows) {
    rows.start(own == null ? ORDER : Stream.concat(ORDER.stream(), OWN_ORDER.stream()).toList());
    RestingOrder last = null;
    int priority = 0;
    for (RestingOrder order : orders()) {
      boolean isBehind =
          last != null && last.side() == order.side() && last.price() == order.price();
      priority = isBehind ? priority + 1 : 1;
      last = order;
      List<@Nullable Object> row = row(order.side(), order.price(), order.quantity());
      row.add(priority);
      row.add(order.reference());
      row.add(Instant.ofEpochSecond(0, order.sinceNs()).atOffset(ZoneOffset.UTC));
      row.add(order.sinceNs());
      if (own != null) {
        OwnOrder ours = own.getOrDefault(order.reference(), NOBODY);
        row.add(own.containsKey(order.reference()));
        row.add(ours.orderId());
        row.add(ours.account());
        row.add(ours.trader());
        row.add(ours.desk());
      }

      rows.add(row);
    }
  }

  private int levels(Side side) {
    return Math.min(depth, book.levels(side).size());
  }

  private static List<@Nullable Object> row(Side side, long price, long quantity) {
    List<@Nullable Object> row = new ArrayList<>();
    row.add(side.name());
    row.add(Decimals.toBigDecimal(price));
    row.add(Decimals.toBigDecimal(quantity));
    return row;
  }
}
