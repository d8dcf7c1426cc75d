package io.tapelake.detection;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class OrderBookTest {
  private record Resting(Side side, long cents, long quantity) {}

  @Property(tries = 20, seed = "1")
  void agreesWithAPlainMapOfOrders(@ForAll long seed) {
    Random random = new Random(seed);
    Script script = new Script();
    OrderBook book = new OrderBook();
    Map<Long, Resting> model = new LinkedHashMap<>();
    // From a crowded book to one that is hundreds of levels deep.
    int prices = 2 << random.nextInt(9);
    int ids = 2 * prices;
    for (int i = 0; i < 1_000; i++) {
      long id = random.nextInt(ids);
      Side side = random.nextBoolean() ? Side.BUY : Side.SELL;
      Resting order = new Resting(side, random.nextInt(prices) - 5, 1 + random.nextInt(9));
      String type = List.of("ADD", "REPLACE", "EXECUTE", "CANCEL", "DELETE").get(random.nextInt(5));
      long previous = random.nextInt(ids);
      book.apply(
          script
              .feed(type, id, side, order.quantity(), order.cents())
              .set(Column.PREVIOUS_ORDER_REFERENCE, previous));
      switch (type) {
        case "ADD" -> putLast(model, id, order);
        case "DELETE" -> model.remove(id);
        case "REPLACE" -> {
          model.remove(previous);
          putLast(model, id, order);
        }
        default -> model.computeIfPresent(id, (key, old) -> less(old, order.quantity()));
      }

      assertThat(levels(book.levels(side))).isEqualTo(levels(model, side));
      assertThat(byArrival(book)).isEqualTo(List.copyOf(model.entrySet()));
    }
  }

  private static void putLast(Map<Long, Resting> model, long id, Resting order) {
    model.remove(id);
    model.put(id, order);
  }

  private static List<Map.Entry<Long, Resting>> byArrival(OrderBook book) {
    return Arrays.stream(book.slots())
        .boxed()
        .sorted(Comparator.comparingLong(book::arrival))
        .map(
            slot ->
                Map.entry(
                    book.reference(slot),
                    new Resting(
                        book.side(slot),
                        book.price(slot) / Script.CENT,
                        book.quantity(slot) / Decimals.ONE)))
        .toList();
  }

  private static Resting less(Resting order, long quantity) {
    long left = order.quantity() - quantity;
    return left > 0 ? new Resting(order.side(), order.cents(), left) : null;
  }

  private static List<List<Long>> levels(Levels levels) {
    List<List<Long>> rows = new ArrayList<>();
    for (int i = 0; i < levels.size(); i++) {
      long quantity = levels.quantity(i) / Decimals.ONE;
      rows.add(List.of(levels.price(i) / Script.CENT, quantity, (long) levels.orders(i)));
    }

    return rows;
  }

  private static List<List<Long>> levels(Map<Long, Resting> model, Side side) {
    Map<Long, List<Long>> rows = new TreeMap<>();
    for (Resting order : model.values()) {
      if (order.side() == side) {
        rows.merge(
            -side.sign() * order.cents(),
            List.of(order.cents(), order.quantity(), 1L),
            (a, b) -> List.of(a.get(0), a.get(1) + b.get(1), a.get(2) + 1));
      }
    }

    return new ArrayList<>(rows.values());
  }
}
