package io.tapelake.queries.day;

import static java.util.Objects.requireNonNull;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The orders of one symbol on one trading date, joined across sessions and to their parents. */
public final class Orders {
  private final Map<String, Order> byId = new HashMap<>();
  private final Set<Order> orders = new LinkedHashSet<>();

  private Orders() {}

  /** The observer sees the copies of each event. */
  public static Orders of(OrderDay day, String symbol, Consumer<List<Event>> observer) {
    Orders orders = new Orders();
    day.events(symbol, observer.andThen(orders::add));
    orders.link();
    return orders;
  }

  public @Nullable Order find(String orderId) {
    return byId.get(orderId);
  }

  /** The order of one of the day's events. */
  public Order of(Event event) {
    return requireNonNull(byId.get(Fields.text(event, Column.ORDER_ID)));
  }

  /** The orders that have no parent. */
  public List<Order> roots() {
    return orders.stream().filter(order -> order.parent() == null).toList();
  }

  private void add(List<Event> copies) {
    for (Event copy : copies) {
      orders.add(byId.computeIfAbsent(Fields.text(copy, Column.ORDER_ID), Order::new));
      of(copy).describe(copy);
    }

    Order first = of(copies.get(0));
    for (Event copy : copies) {
      Order other = of(copy);
      if (other.equals(first)) {
        continue;
      }

      // A parent may repeat its child's fill to the client, under the same ExecID.
      if (first.names(other) || other.names(first)) {
        other.apply(copy);
      } else {
        first.absorb(other);
        orders.remove(other);
        other.orderIds().forEach(id -> byId.put(id, first));
      }
    }

    first.apply(copies.size() == 1 ? copies.get(0) : Copies.merge(copies));
  }

  private void link() {
    Map<String, List<Order>> byName = new HashMap<>();
    for (Order order : orders) {
      Stream.concat(order.orderIds().stream(), order.clientOrderIds().stream())
          .forEach(name -> byName.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(order));
    }

    for (Order child : List.copyOf(orders)) {
      String name = child.parentName();
      if (name == null || child.hasId(name)) {
        continue;
      }

      List<Order> named = byName.computeIfAbsent(name, unused -> new ArrayList<>(1));
      Order parent = parentAmong(named, child);
      if (parent == null && child.text(Column.PARENT_ORDER_ID) != null) {
        parent = Order.unseenParentOf(child, name);
        orders.add(parent);
        named.add(parent);
      }

      // The test of the root refuses a circle.
      if (parent != null && !parent.root().equals(child)) {
        parent.adopt(child);
      }
    }
  }

  /** Where an id was used again, the last order to start before the child. */
  private static @Nullable Order parentAmong(List<Order> named, Order child) {
    Order parent = null;
    for (Order order : named) {
      if (child.names(order) && (parent == null || order.startNs() <= child.startNs())) {
        parent = order;
      }
    }

    return parent;
  }
}
