package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.time.LocalDate;
import java.util.List;

/**
 * Turns one venue's ITCH 5.0 messages of one day into events, whatever carried them. It must see
 * each message once and in order, since most of them only name an earlier order. Not thread-safe.
 */
final class ItchDecoder {
  // From this day on Nasdaq writes B in every hidden trade, whichever side was resting.
  private static final LocalDate TRADE_SIDES_HIDDEN = LocalDate.of(2014, 7, 14);

  private final VenueDay day;
  private final boolean tradeSidesHidden;
  private final Slice message = new Slice();
  private final Event event = new Event(EventTable.MARKET_DATA);
  private final List<Event> events = List.of(event);
  private final ItchTexts texts = new ItchTexts();
  private final ItchOrders orders = new ItchOrders(texts, message, event);
  private final ItchNotices notices = new ItchNotices(texts, message, event);
  private boolean ended;

  ItchDecoder(VenueDay day) {
    this.day = day;
    this.tradeSidesHidden = !day.date().isBefore(TRADE_SIDES_HIDDEN);
  }

  int liveOrders() {
    return orders.size();
  }

  ItchTexts texts() {
    return texts;
  }

  ItchOrders orders() {
    return orders;
  }

  /** Notes that the day's last message has been seen. */
  void end() {
    ended = true;
  }

  /** Undoes what the message of this event made the decoder remember. */
  void forget(Event decoded) {
    ended = false;
    if (decoded.has(Column.ORDER_REFERENCE)) {
      orders.forget(decoded.number(Column.ORDER_REFERENCE));
    }
  }

  /**
   * Decodes a message in which {@link ItchLengths#fault} finds nothing. The list has one event,
   * which is valid until the next call.
   */
  List<Event> decode(Slice bytes) {
    message.wrap(bytes, 0, bytes.length());
    int type = message.u8(0);
    day.describe(event.clear());
    day.setTime(event, message.u48(5));
    event
        .set(Column.MESSAGE_TYPE, Codes.letter(type))
        .set(Column.STOCK_LOCATE, message.u16(1))
        .set(Column.TRACKING_NUMBER, message.u16(3));
    event.set(Column.EVENT_TYPE, body(type));
    if (ended) {
      // Most likely a second day in the same file, whose date is then wrong.
      event.flag(Flags.AFTER_END_OF_MESSAGES);
    }

    ended |= type == 'S' && message.u8(11) == 'C';
    return events;
  }

  private String body(int type) {
    switch (type) {
      case 'A', 'F' -> {
        orders.add();
        return "ADD";
      }
      case 'D' -> {
        orders.delete();
        return "DELETE";
      }
      case 'U' -> {
        orders.replace();
        return "REPLACE";
      }
      case 'X' -> {
        orders.reduce();
        return "CANCEL";
      }
      case 'E', 'C' -> {
        execution(type);
        return "EXECUTE";
      }
      case 'P' -> {
        hiddenTrade();
        return "TRADE";
      }
      case 'Q' -> {
        cross();
        return "CROSS";
      }
      case 'B' -> {
        orders.identifier(Column.MATCH_NUMBER, 11);
        orders.describeLocated();
        return "BREAK";
      }
      default -> {
        return notices.decode(type);
      }
    }
  }

  private void execution(int type) {
    orders.reduce();
    orders.identifier(Column.MATCH_NUMBER, 23);
    if (type == 'E') {
      event.set(Column.PRINTABLE, true);
      return;
    }

    orders.reprice(32);
    int printable = message.u8(31);
    if (printable == 'Y' || printable == 'N') {
      event.set(Column.PRINTABLE, printable == 'Y');
    } else {
      event.flag(Flags.UNKNOWN_CODE).extra("printable", Codes.letter(printable));
    }
  }

  private void hiddenTrade() {
    if (message.u64(11) != 0) {
      orders.identifier(Column.ORDER_REFERENCE, 11);
    }

    if (message.u8(19) != 'B' || !tradeSidesHidden) {
      ItchOrders.SIDES.set(event, Column.SIDE, message.u8(19));
    }

    orders.quantity(20);
    trade(24, 32, 36);
  }

  private void cross() {
    Numbers.setQuantity(event, Column.QUANTITY, message.u64(11));
    ItchNotices.CROSS_TYPES.set(event, Column.CROSS_TYPE, message.u8(39));
    trade(19, 27, 31);
  }

  private void trade(int stockAt, int priceAt, int matchAt) {
    texts.instrument(message, stockAt).describe(event);
    orders.identifier(Column.MATCH_NUMBER, matchAt);
    event.set(Column.PRICE, message.u32(priceAt) * Numbers.PRICE_UNIT).set(Column.PRINTABLE, true);
  }
}
