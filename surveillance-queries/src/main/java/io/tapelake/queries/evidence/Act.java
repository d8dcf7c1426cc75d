package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.detection.Side;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened to an order, however many sessions reported it.
 *
 * @param order the same for every session's copy of the order
 * @param party its owner, else its account
 * @param row the first copy, with what it lacks from the others
 * @param copies the rows as they are stored
 * @param isCited whether the alert names it
 */
record Act(
    long ns,
    String type,
    String order,
    String party,
    JsonNode row,
    List<JsonNode> copies,
    boolean isCited) {
  private static final Set<String> TRADES = Set.of("FILL", "BUST", "CORRECTION");

  @Nullable Side side() {
    return Side.of(Json.text(row, "side"));
  }

  boolean isTrade() {
    return TRADES.contains(type);
  }

  boolean isRequest() {
    return type.endsWith("_REQUEST");
  }

  /** How it names the order that its own is a slice of, or empty. */
  String parent() {
    return row.has("parent_order_id")
        ? Json.text(row, "parent_order_id")
        : Json.text(row.path("extra"), "526");
  }

  /** What a slice may call its order. */
  List<String> names() {
    return Stream.of("order_id", "client_order_id")
        .filter(row::has)
        .map(column -> Json.text(row, column))
        .toList();
  }

  /** The trade's, or else the order's limit. */
  @Nullable BigDecimal price() {
    return Json.decimal(row, isTrade() ? "last_price" : "limit_price");
  }

  /** The trade's, what a cancel withdrew, or else the order's. */
  @Nullable BigDecimal quantity() {
    BigDecimal quantity = Json.decimal(row, isTrade() ? "last_quantity" : "quantity");
    if (quantity == null || !(type.equals("CANCEL") || type.equals("EXPIRE"))) {
      return quantity;
    }

    for (String column : List.of("cumulative_quantity", "leaves_quantity")) {
      quantity =
          quantity.subtract(Objects.requireNonNullElse(Json.decimal(row, column), BigDecimal.ZERO));
    }

    return quantity;
  }
}
