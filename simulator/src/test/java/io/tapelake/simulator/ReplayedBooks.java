package io.tapelake.simulator;

import static io.tapelake.simulator.DecodedDay.text;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Books rebuilt from decoded ITCH, which fail if they cross or a trade jumps the queue. */
final class ReplayedBooks {
  // Bids have negative prices, so that the best level of either side is the first.
  private final Map<String, NavigableMap<Long, Set<Long>>> sides = new HashMap<>();
  private final Map<Long, Long> prices = new HashMap<>();
  private long time;

  boolean isEmpty() {
    return prices.isEmpty();
  }

  void apply(Event event) {
    check(event.number(Column.TS_NS) >= time, "time goes back", event);
    this.time = event.number(Column.TS_NS);
    switch (text(event, Column.MESSAGE_TYPE)) {
      case "A", "F" -> add(event);
      case "U" -> {
        remove(event, event.number(Column.PREVIOUS_ORDER_REFERENCE));
        add(event);
      }
      case "D" -> remove(event, event.number(Column.ORDER_REFERENCE));
      case "E" -> {
        long first =
            side(event, text(event, Column.SIDE)).firstEntry().getValue().iterator().next();
        check(first == event.number(Column.ORDER_REFERENCE), "a trade jumps the queue", event);
        reduce(event);
      }
      case "C", "X" -> reduce(event);
      default -> {}
    }
  }

  private void add(Event event) {
    boolean buy = text(event, Column.SIDE).equals("BUY");
    long price = (buy ? -1 : 1) * event.number(Column.PRICE);
    NavigableMap<Long, Set<Long>> opposite = side(event, buy ? "SELL" : "BUY");
    check(opposite.isEmpty() || opposite.firstKey() + price > 0, "the book crosses", event);
    prices.put(event.number(Column.ORDER_REFERENCE), price);
    side(event, text(event, Column.SIDE))
        .computeIfAbsent(price, key -> new LinkedHashSet<>())
        .add(event.number(Column.ORDER_REFERENCE));
  }

  private void reduce(Event event) {
    if (event.number(Column.LEAVES_QUANTITY) == 0) {
      remove(event, event.number(Column.ORDER_REFERENCE));
    }
  }

  private void remove(Event event, long reference) {
    side(event, text(event, Column.SIDE))
        .computeIfPresent(
            prices.remove(reference),
            (price, level) -> level.remove(reference) && level.isEmpty() ? null : level);
  }

  private NavigableMap<Long, Set<Long>> side(Event event, String side) {
    return sides.computeIfAbsent(text(event, Column.SYMBOL) + side, key -> new TreeMap<>());
  }

  private static void check(boolean condition, String fault, Event event) {
    if (!condition) {
      throw new AssertionError(fault + " at " + event);
    }
  }
}
