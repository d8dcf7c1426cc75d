package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Decodes the ITCH messages that change the book, and remembers the live orders that they name. */
final class ItchOrders {
  static final Codes SIDES = new Codes("BUY=B", "SELL=S");

  private final ItchTexts texts;
  private final Event event;
  private final Slice message;
  private final Long2ObjectOpenHashMap<Order> live = new Long2ObjectOpenHashMap<>(1 << 12);

  // Dead orders are reused, so a steady feed allocates nothing.
  private final ArrayDeque<Order> spare = new ArrayDeque<>();

  private static final class Order {
    ItchTexts.@Nullable Instrument instrument;
    @Nullable String side;
    @Nullable String participant;
    int locate;
    long price;
    long shares;
  }

  /** Each call reads what the slice then shows, and fills the event. */
  ItchOrders(ItchTexts texts, Slice message, Event event) {
    this.texts = texts;
    this.message = message;
    this.event = event;
  }

  int size() {
    return live.size();
  }

  /** Puts back an order that an earlier run left live. The price is in the column's unit. */
  void restore(
      long reference,
      ItchTexts.@Nullable Instrument instrument,
      @Nullable String side,
      @Nullable String participant,
      int locate,
      long price,
      long shares) {
    Order order = new Order();
    order.instrument = instrument;
    order.side = side;
    order.participant = participant;
    order.locate = locate;
    order.price = price;
    order.shares = shares;
    live.put(reference, order);
  }

  void forget(long reference) {
    Order order = live.remove(reference);
    if (order != null) {
      spare.push(order);
    }
  }

  void add() {
    Order order = blank();
    order.instrument = texts.instrument(message, 24);
    order.side = SIDES.name(message.u8(19));
    order.participant = message.u8(0) == 'F' ? texts.word(message, 36, 4) : null;
    open(order, 11, 20, 32);
    SIDES.set(event, Column.SIDE, message.u8(19));
  }

  /** An execution or a partial cancel. */
  void reduce() {
    long reference = identifier(Column.ORDER_REFERENCE, 11);
    long shares = quantity(19);
    Order order = live.get(reference);
    if (order == null) {
      describeUnknown();
      return;
    }

    if (shares > order.shares) {
      event.flag(Flags.EXCEEDS_OPEN_QUANTITY);
    }

    order.shares = Math.max(order.shares - shares, 0);
    check(order);
    describe(order);
    if (order.shares == 0) {
      spare.push(live.remove(reference));
    }
  }

  void delete() {
    Order order = live.remove(identifier(Column.ORDER_REFERENCE, 11));
    if (order == null) {
      describeUnknown();
      event.set(Column.LEAVES_QUANTITY, 0);
      return;
    }

    event.set(Column.QUANTITY, order.shares * Decimals.ONE);
    order.shares = 0;
    check(order);
    describe(order);
    spare.push(order);
  }

  void replace() {
    Order order = live.remove(identifier(Column.PREVIOUS_ORDER_REFERENCE, 11));
    if (order == null) {
      // The new order is still worth following: everything but its side is known.
      event.flag(Flags.UNKNOWN_ORDER);
      order = blank();
      order.instrument = texts.located(message);
    } else {
      check(order);
      event.set(Column.PRICE, order.price);
      reprice(31);
    }

    open(order, 19, 27, 31);
  }

  /** Sets the price from the message, and keeps the order's own as the resting price. */
  void reprice(int at) {
    long price = message.u32(at) * Numbers.PRICE_UNIT;
    if (event.has(Column.PRICE) && event.number(Column.PRICE) != price) {
      event.set(Column.RESTING_PRICE, event.number(Column.PRICE));
    }

    event.set(Column.PRICE, price);
  }

  /** Sets an order reference or match number. One past 2^63 keeps its bits, so it still links. */
  long identifier(Column column, int at) {
    long value = message.u64(at);
    event.set(column, value);
    if (value < 0) {
      event.flag(Decimals.OUT_OF_RANGE).extra(column.columnName(), Long.toUnsignedString(value));
    }

    return value;
  }

  long quantity(int at) {
    long shares = message.u32(at);
    event.set(Column.QUANTITY, shares * Decimals.ONE);
    if (shares == 0) {
      event.flag(Flags.ZERO_QUANTITY);
    }

    return shares;
  }

  /** Sets the symbol from the locate code, where that is known. */
  void describeLocated() {
    ItchTexts.Instrument instrument = texts.located(message);
    if (instrument != null) {
      instrument.describe(event);
    }
  }

  private void open(Order order, int referenceAt, int sharesAt, int priceAt) {
    order.shares = quantity(sharesAt);
    order.price = message.u32(priceAt) * Numbers.PRICE_UNIT;
    if (live.put(identifier(Column.ORDER_REFERENCE, referenceAt), order) != null) {
      event.flag(Flags.DUPLICATE_ORDER);
    }

    describe(order);
  }

  private void describe(Order order) {
    if (order.instrument != null) {
      order.instrument.describe(event);
    }

    event
        .set(Column.SIDE, order.side)
        .set(Column.PARTICIPANT, order.participant)
        .set(Column.PRICE, order.price)
        .set(Column.LEAVES_QUANTITY, order.shares * Decimals.ONE);
  }

  private void check(Order order) {
    if (order.side == null) {
      event.flag(Flags.UNKNOWN_SIDE);
    }

    if (order.locate != message.u16(1)) {
      event.flag(Flags.LOCATE_MISMATCH);
    }
  }

  private void describeUnknown() {
    event.flag(Flags.UNKNOWN_ORDER);
    describeLocated();
  }

  private Order blank() {
    Order order = spare.isEmpty() ? new Order() : spare.pop();
    order.side = null;
    order.participant = null;
    order.locate = message.u16(1);
    return order;
  }
}
