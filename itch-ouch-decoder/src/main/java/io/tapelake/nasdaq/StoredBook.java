package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.live.Selection;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a session's live orders in its stored rows, which may come in any order. An order is
 * dropped as soon as both its start and its end have been seen.
 */
final class StoredBook {
  private final Long2ObjectOpenHashMap<Trace> orders = new Long2ObjectOpenHashMap<>();
  private final Map<Integer, String> stocks = new HashMap<>();
  private boolean ended;

  private static final class Trace {
    boolean opened;
    boolean removed;
    boolean reduced;
    long shares;
    long price;
    int locate;
    @Nullable String stock;
    @Nullable String side;
    @Nullable String participant;
  }

  static Selection selection(Channel channel) {
    return new Selection(
        EventTable.MARKET_DATA,
        List.of(
            Column.MESSAGE_TYPE,
            Column.ORDER_REFERENCE,
            Column.PREVIOUS_ORDER_REFERENCE,
            Column.SOURCE_SYMBOL,
            Column.STOCK_LOCATE,
            Column.SIDE,
            Column.PRICE,
            Column.QUANTITY,
            Column.PARTICIPANT,
            Column.STATUS),
        Map.of(Column.CHANNEL, Set.of(channel.name())),
        channel.day());
  }

  void add(Event row) {
    char type = Objects.requireNonNull(row.string(Column.MESSAGE_TYPE)).charAt(0);
    String stock = row.string(Column.SOURCE_SYMBOL);
    if (stock != null && "ECXDUB".indexOf(type) < 0) {
      stocks.put((int) row.number(Column.STOCK_LOCATE), stock);
    }

    switch (type) {
      case 'A', 'F' -> open(row);
      case 'U' -> {
        remove(row.number(Column.PREVIOUS_ORDER_REFERENCE));
        open(row);
      }
      case 'D' -> remove(row.number(Column.ORDER_REFERENCE));
      case 'E', 'C', 'X' -> {
        long reference = row.number(Column.ORDER_REFERENCE);
        Trace order = trace(reference);
        order.reduced = true;
        order.shares -= row.number(Column.QUANTITY) / Decimals.ONE;
        dropIfOver(reference, order);
      }
      default -> ended |= "END_OF_MESSAGES".equals(row.string(Column.STATUS));
    }
  }

  void restore(ItchDecoder decoder) {
    ItchTexts texts = decoder.texts();
    stocks.forEach((locate, stock) -> texts.restore(locate, stock));
    for (long reference : orders.keySet().toLongArray()) {
      Trace order = orders.get(reference);
      if (order.opened) {
        decoder
            .orders()
            .restore(
                reference,
                order.stock == null ? null : texts.restore(0, order.stock),
                order.side,
                order.participant,
                order.locate,
                order.price,
                order.shares);
      }
    }

    if (ended) {
      decoder.end();
    }
  }

  private void open(Event row) {
    long reference = row.number(Column.ORDER_REFERENCE);
    Trace order = trace(reference);
    order.shares = (order.opened ? 0 : order.shares) + row.number(Column.QUANTITY) / Decimals.ONE;
    order.opened = true;
    order.price = row.number(Column.PRICE);
    order.locate = (int) row.number(Column.STOCK_LOCATE);
    order.stock = shared(row.string(Column.SOURCE_SYMBOL));
    order.side = shared(row.string(Column.SIDE));
    order.participant = shared(row.string(Column.PARTICIPANT));
    dropIfOver(reference, order);
  }

  private void remove(long reference) {
    Trace order = trace(reference);
    order.removed = true;
    dropIfOver(reference, order);
  }

  private Trace trace(long reference) {
    Trace order = orders.get(reference);
    if (order == null) {
      order = new Trace();
      orders.put(reference, order);
    }

    return order;
  }

  private void dropIfOver(long reference, Trace order) {
    if (order.opened && (order.removed || (order.reduced && order.shares <= 0))) {
      orders.remove(reference);
    }
  }

  private static @Nullable String shared(@Nullable String text) {
    return text == null ? null : text.intern();
  }
}
