package io.tapelake.queries.book;

import io.tapelake.detection.Side;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A random feed that runs over UTC midnight, in pieces that share no instant. */
final class RandomFeed {
  static final LocalDate DATE = LocalDate.of(2021, 1, 4);
  static final List<String> SYMBOLS = List.of("A", "B", "O'NEIL", "QUIET", "Z", "É");

  final Tape tape;
  final List<List<Event>> pieces = new ArrayList<>();
  final long firstNs;
  final long lastNs;

  RandomFeed(Random random, String venue, int pieceCount, int pieceEvents) {
    this.tape = new Tape(DATE, venue);
    long second = Duration.ofHours(7).toSeconds() - (long) pieceCount * pieceEvents * 3 / 4;
    this.firstNs = tape.time(second);
    tape.start(second);
    Map<String, List<Long>> live = new HashMap<>();
    for (int piece = 0, first = 0; piece < pieceCount; piece++, first = tape.events.size()) {
      second++;
      for (int i = 0; i < pieceEvents; i++) {
        second += random.nextInt(3);
        tape.symbol = SYMBOLS.get(random.nextInt(SYMBOLS.size()));
        if (tape.symbol.equals("QUIET") && random.nextInt(20) > 0) {
          tape.symbol = "A";
        }

        step(random, second, live.computeIfAbsent(tape.symbol, any -> new ArrayList<>()));
      }

      pieces.add(new ArrayList<>(tape.events.subList(first, tape.events.size())));
    }

    this.lastNs = tape.time(second);
  }

  /** The plainest book there could be: its orders as they arrived. */
  static List<RestingOrder> model(Collection<Event> events, Instrument instrument, long atNs) {
    Map<Long, Event> bySequence = new TreeMap<>();
    for (Event event : events) {
      if (instrument.symbol().equals(event.string(Column.SYMBOL))
          && instrument.venue().equals(event.string(Column.VENUE))
          && event.number(Column.TS_NS) <= atNs) {
        bySequence.put(event.number(Column.SEQUENCE), event);
      }
    }

    Map<Long, RestingOrder> orders = new LinkedHashMap<>();
    for (Event event : bySequence.values()) {
      long reference = event.number(Column.ORDER_REFERENCE);
      long quantity = event.number(Column.QUANTITY);
      switch (event.string(Column.EVENT_TYPE)) {
        case "ADD" -> orders.put(reference, opened(event, Side.of(event.string(Column.SIDE))));
        case "DELETE" -> orders.remove(reference);
        case "REPLACE" -> {
          RestingOrder old = orders.remove(event.number(Column.PREVIOUS_ORDER_REFERENCE));
          if (old != null) {
            orders.put(reference, opened(event, old.side()));
          }
        }
        default ->
            orders.computeIfPresent(
                reference,
                (key, old) ->
                    old.quantity() <= quantity
                        ? null
                        : new RestingOrder(
                            key,
                            old.side(),
                            old.price(),
                            old.quantity() - quantity,
                            old.sinceNs()));
      }
    }

    return List.copyOf(orders.values());
  }

  private static RestingOrder opened(Event event, Side side) {
    return new RestingOrder(
        event.number(Column.ORDER_REFERENCE),
        side,
        event.number(Column.PRICE),
        event.number(Column.QUANTITY),
        event.number(Column.TS_NS));
  }

  private void step(Random random, long second, List<Long> live) {
    long fresh = tape.events.size() * 7L;
    long price = 10L + random.nextInt(5);
    long quantity = 1L + random.nextInt(100);
    if (live.size() < 2 + random.nextInt(5)) {
      tape.add(second, fresh, random.nextBoolean() ? "BUY" : "SELL", price, quantity);
      live.add(fresh);
      return;
    }

    // The oldest order stays all day.
    int which = 1 + random.nextInt(live.size() - 1);
    switch (random.nextInt(4)) {
      case 0 -> tape.change(second, "DELETE", live.remove(which), 0);
      case 1 -> tape.replace(second, live.set(which, fresh), fresh, price, quantity);
      case 2 -> tape.change(second, "CANCEL", live.get(which), 1);
      default -> tape.change(second, "EXECUTE", live.get(which), 1 + random.nextInt(9));
    }
  }
}
