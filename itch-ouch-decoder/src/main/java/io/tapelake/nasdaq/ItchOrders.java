package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import org.jspecify.annotations.Nullable;

/** Decodes the ITCH messages that change the book, and remembers the live orders that they name. */
final class ItchOrders {
  static final Codes SIDES = new Codes("BUY=B", "SELL=S");

  // A participant's four spaces, and a letter that names no side.
  private static final long NO_PARTICIPANT = 0x2020_2020;
  private static final int NO_SIDE = ' ';

  // Offsets within a BinaryFILE frame, whose message follows two bytes of length.
  private static final int MESSAGE = 2;
  private static final int LOCATE = MESSAGE + 1;
  private static final int REFERENCE = MESSAGE + 11;
  private static final int NEW_REFERENCE = MESSAGE + 19;

  private final ItchTexts texts;
  private final Event event;
  private final Slice message;
  private final LiveOrders live = new LiveOrders();

  // The order that the message concerns.
  private final LiveOrders.Order order = new LiveOrders.Order();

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
    setInstrument(instrument);
    order.side = side == null ? NO_SIDE : side.charAt(0);
    order.participant = participant == null ? NO_PARTICIPANT : ItchTexts.padded(participant).u32(0);
    order.locate = locate;
    order.price = price / Numbers.PRICE_UNIT;
    order.shares = shares;
    live.put(reference, order);
  }

  /**
   * Fetches the orders and instruments that these BinaryFILE frames name, all at once. It is only a
   * hint: bytes of any kind change nothing.
   */
  void prefetch(Slice frames) {
    int last = frames.length() - NEW_REFERENCE - Long.BYTES;
    for (int at = 0; at <= last; at += MESSAGE + frames.u16(at)) {
      texts.prefetch(frames.u16(at + LOCATE));
      live.prefetch(frames.u64(at + REFERENCE));
      if (frames.u8(at + MESSAGE) == 'U') {
        live.prefetch(frames.u64(at + NEW_REFERENCE));
      }
    }
  }

  void forget(long reference) {
    live.remove(reference, order);
  }

  void add() {
    setInstrument(texts.instrument(message, 24));
    order.side = message.u8(19);
    order.participant = message.u8(0) == 'F' ? message.u32(36) : NO_PARTICIPANT;
    order.locate = message.u16(1);
    open(11, 20, 32);
    SIDES.set(event, Column.SIDE, order.side);
  }

  /** An execution or a partial cancel. */
  void reduce() {
    long reference = identifier(Column.ORDER_REFERENCE, 11);
    long shares = quantity(19);
    if (!live.get(reference, order)) {
      describeUnknown();
      return;
    }

    if (shares > order.shares) {
      event.flag(Flags.EXCEEDS_OPEN_QUANTITY);
    }

    order.shares = Math.max(order.shares - shares, 0);
    flagMismatches();
    describe();
    if (order.shares == 0) {
      forget(reference);
    } else {
      live.put(reference, order);
    }
  }

  void delete() {
    if (!live.remove(identifier(Column.ORDER_REFERENCE, 11), order)) {
      describeUnknown();
      event.set(Column.LEAVES_QUANTITY, 0);
      return;
    }

    event.set(Column.QUANTITY, order.shares * Decimals.ONE);
    order.shares = 0;
    flagMismatches();
    describe();
  }

  void replace() {
    if (live.remove(identifier(Column.PREVIOUS_ORDER_REFERENCE, 11), order)) {
      flagMismatches();
      event.set(Column.PRICE, order.price * Numbers.PRICE_UNIT);
      reprice(31);
    } else {
      // The new order is still worth following: everything but its side is known.
      event.flag(Flags.UNKNOWN_ORDER);
      setInstrument(texts.located(message));
      order.side = NO_SIDE;
      order.participant = NO_PARTICIPANT;
      order.locate = message.u16(1);
    }

    open(19, 27, 31);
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

  private void open(int referenceAt, int sharesAt, int priceAt) {
    order.shares = quantity(sharesAt);
    order.price = message.u32(priceAt);
    if (live.put(identifier(Column.ORDER_REFERENCE, referenceAt), order)) {
      event.flag(Flags.DUPLICATE_ORDER);
    }

    describe();
  }

  private void describe() {
    if (order.hasStock) {
      texts.instrument(order.locate, order.stock).describe(event);
    }

    if (order.participant != NO_PARTICIPANT) {
      event.set(Column.PARTICIPANT, texts.word(order.participant, 4));
    }

    event
        .set(Column.SIDE, SIDES.name(order.side))
        .set(Column.PRICE, order.price * Numbers.PRICE_UNIT)
        .set(Column.LEAVES_QUANTITY, order.shares * Decimals.ONE);
  }

  private void flagMismatches() {
    if (SIDES.name(order.side) == null) {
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

  private void setInstrument(ItchTexts.@Nullable Instrument instrument) {
    order.hasStock = instrument != null;
    order.stock = instrument == null ? 0 : instrument.stock();
  }
}
