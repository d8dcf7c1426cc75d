package io.tapelake.queries.tca;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Order;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A parent order with all the orders below it.
 *
 * @param members the parent first
 * @param fills those that count, of each member that was worked
 * @param hasEchoes whether a member's fills were left out because orders below it have fills
 */
record Family(List<Order> members, Map<Order, List<Execution>> fills, boolean hasEchoes) {

  static Family of(Order parent, Map<Order, List<Execution>> allFills) {
    List<Order> members = new ArrayList<>(List.of(parent));
    for (int i = 0; i < members.size(); i++) {
      members.addAll(members.get(i).children());
    }

    // From the youngest up, so that an order knows whether any below it has fills.
    Set<Order> filled = new HashSet<>();
    Map<Order, List<Execution>> fills = new LinkedHashMap<>();
    boolean hasEchoes = false;
    for (int i = members.size() - 1; i >= 0; i--) {
      Order order = members.get(i);
      List<Execution> own = allFills.getOrDefault(order, List.of());
      if (order.children().stream().anyMatch(filled::contains)) {
        filled.add(order);
        hasEchoes |= !own.isEmpty();
      } else if (!own.isEmpty()) {
        filled.add(order);
        fills.put(order, own);
      } else if (order.children().isEmpty() && !order.firstType().isEmpty()) {
        fills.put(order, own);
      }
    }

    return new Family(members, fills, hasEchoes);
  }

  Order parent() {
    return members.get(0);
  }

  /** The parent's value, else that of the first order below it to have one. */
  @Nullable String text(Column column) {
    return members.stream()
        .map(order -> order.text(column))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  long startNs() {
    return members.stream().mapToLong(Order::startNs).reduce(Order.NEVER, Order::earlier);
  }

  /** When the last member ended, or {@link Order#NEVER} while the work may go on. */
  long endNs() {
    boolean isOpen =
        parent().firstType().isEmpty()
            ? fills.keySet().stream().anyMatch(order -> order.ending().isEmpty())
            : parent().ending().isEmpty();
    return isOpen ? Order.NEVER : members.stream().mapToLong(Order::endNs).max().orElseThrow();
  }
}
