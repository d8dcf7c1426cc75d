package io.tapelake.queries.book;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;

/** Writes one venue's feed by hand, with times in seconds after noon in New York. */
final class Tape {
  final TradingDay day;
  final String venue;
  final List<Event> events = new ArrayList<>();
  String symbol = "O'NEIL";

  Tape(LocalDate date, String venue) {
    this.day = new TradingDay(date);
    this.venue = venue;
  }

  long time(long second) {
    return day.at(LocalTime.NOON) + Duration.ofSeconds(second).toNanos();
  }

  Instrument instrument() {
    return new Instrument(venue, symbol);
  }

  /** The events with these numbers, both included. */
  List<Event> numbers(int first, int last) {
    return events.subList(first - 1, last);
  }

  Event event(long second, String type) {
    Event event =
        new Event(EventTable.MARKET_DATA)
            .set(Column.TRADING_DATE, day.date().toEpochDay())
            .set(Column.TS_NS, time(second))
            .set(Column.VENUE, venue)
            .set(Column.SYMBOL, symbol)
            .set(Column.EVENT_TYPE, type)
            .set(Column.SEQUENCE, events.size() + 1L);
    events.add(event);
    return event;
  }

  void start(long second) {
    event(second, "SYSTEM_EVENT").unset(Column.SYMBOL).set(Column.STATUS, "START_OF_MESSAGES");
  }

  void end(long second) {
    event(second, "SYSTEM_EVENT").unset(Column.SYMBOL).set(Column.STATUS, "END_OF_MESSAGES");
  }

  Event add(long second, long reference, String side, long price, long quantity) {
    return change(second, "ADD", reference, quantity)
        .set(Column.SIDE, side)
        .set(Column.PRICE, price * Decimals.ONE);
  }

  /** With no side or price, as the decoder writes it for an order that it does not know. */
  Event change(long second, String type, long reference, long quantity) {
    return event(second, type)
        .set(Column.ORDER_REFERENCE, reference)
        .set(Column.QUANTITY, quantity * Decimals.ONE);
  }

  Event replace(long second, long previous, long reference, long price, long quantity) {
    return change(second, "REPLACE", reference, quantity)
        .set(Column.PREVIOUS_ORDER_REFERENCE, previous)
        .set(Column.PRICE, price * Decimals.ONE);
  }
}
