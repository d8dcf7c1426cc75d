package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Each venue's book by price, from a pack's own rows and with one owner's part of it.
 *
 * <p>What it gives is part of format 1, so it shares no code with the {@code book} command, which
 * is free to change. Each row states what is left of its order, so no earlier row is needed.
 */
final class Ladders {
  private static final Set<String> CHANGES =
      Set.of("ADD", "EXECUTE", "CANCEL", "DELETE", "REPLACE");

  /** The displayed orders at one price. */
  record Level(BigDecimal quantity, int orders, BigDecimal owned) {
    Level plus(Level other) {
      return new Level(quantity.add(other.quantity), orders + other.orders, owned.add(other.owned));
    }
  }

  /** A venue's levels, best first. */
  record Ladder(NavigableMap<BigDecimal, Level> bids, NavigableMap<BigDecimal, Level> offers) {}

  private record Reference(String venue, String id) {}

  private record Resting(NavigableMap<BigDecimal, Level> side, BigDecimal price, Level level) {}

  private final SortedMap<String, Ladder> venues = new TreeMap<>();
  private final Map<Reference, Resting> resting = new HashMap<>();
  private final Set<Reference> owned = new HashSet<>();
  private final List<JsonNode> rows;
  private int next;

  Ladders(Contents contents) {
    this.rows =
        Stream.concat(contents.resting().stream(), contents.market().stream())
            .sorted(Json.IN_TIME)
            .toList();
    String owner = Json.text(contents.alert(), "owner");
    for (JsonNode order : contents.orders()) {
      if (owner.equals(contents.exhibit().owners().get(Json.text(order, "account")))) {
        owned.add(new Reference(Json.text(order, "venue"), Json.text(order, "venue_order_id")));
      }
    }
  }

  /** The time of the first row that is not applied yet, or the highest long. */
  long nextNs() {
    return next < rows.size() ? Json.number(rows.get(next), "ts_ns") : Long.MAX_VALUE;
  }

  /** Applies the rows up to and including this time, and gives a live view. Times must not fall. */
  SortedMap<String, Ladder> at(long ns) {
    for (; next < rows.size() && nextNs() <= ns; next++) {
      JsonNode row = rows.get(next);
      if (CHANGES.contains(Json.text(row, "event_type")) && row.has("venue_order_id")) {
        apply(row);
      }
    }

    return venues;
  }

  private void apply(JsonNode row) {
    String venue = Json.text(row, "venue");
    Reference reference = new Reference(venue, Json.text(row, "venue_order_id"));
    remove(reference);
    if (row.has("previous_venue_order_id")) {
      Reference previous = new Reference(venue, Json.text(row, "previous_venue_order_id"));
      remove(previous);
      if (owned.contains(previous)) {
        owned.add(reference);
      }
    }

    boolean tradedAway = Json.text(row, "event_type").equals("EXECUTE") && row.has("resting_price");
    BigDecimal price = Json.decimal(row, tradedAway ? "resting_price" : "price");
    BigDecimal left = Json.decimal(row, "leaves_quantity");
    if (price != null && left != null && left.signum() > 0 && row.has("side")) {
      Ladder ladder =
          venues.computeIfAbsent(
              venue,
              unused -> new Ladder(new TreeMap<>(Comparator.reverseOrder()), new TreeMap<>()));
      NavigableMap<BigDecimal, Level> side =
          Json.text(row, "side").equals("BUY") ? ladder.bids() : ladder.offers();
      Level level = new Level(left, 1, owned.contains(reference) ? left : BigDecimal.ZERO);
      side.merge(price, level, Level::plus);
      resting.put(reference, new Resting(side, price, level));
    }
  }

  private void remove(Reference reference) {
    Resting order = resting.remove(reference);
    if (order != null) {
      Level less = new Level(order.level().quantity().negate(), -1, order.level().owned().negate());
      order.side().merge(order.price(), less, (a, b) -> a.orders() == 1 ? null : a.plus(b));
    }
  }
}
