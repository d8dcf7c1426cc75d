package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The order in which an {@link Engine} takes events: by {@code ts_ns}; then {@code orders} before
 * {@code market_data}, so that a rule sees the book as an order found it; then by channel and
 * {@code sequence}; then, for the events of one message, by order id, ExecID and event type. Nulls
 * come first.
 */
public final class EventOrder {
  private static final Comparator<@Nullable String> TEXT =
      Comparator.nullsFirst(Comparator.<String>naturalOrder());
  private static final Column[] TIES = {Column.ORDER_ID, Column.EXEC_ID, Column.EVENT_TYPE};

  private EventOrder() {}

  public static int compare(Event a, String channelOfA, Event b, String channelOfB) {
    int order = Long.compare(number(a, Column.TS_NS), number(b, Column.TS_NS));
    if (order == 0) {
      order = Boolean.compare(a.table() != EventTable.ORDERS, b.table() != EventTable.ORDERS);
    }

    if (order == 0) {
      order = channelOfA.compareTo(channelOfB);
    }

    if (order == 0) {
      order = Long.compare(number(a, Column.SEQUENCE), number(b, Column.SEQUENCE));
    }

    for (int i = 0; order == 0 && i < TIES.length; i++) {
      order = TEXT.compare(a.string(TIES[i]), b.string(TIES[i]));
    }

    return order;
  }

  private static long number(Event event, Column column) {
    return event.has(column) ? event.number(column) : Long.MIN_VALUE;
  }
}
