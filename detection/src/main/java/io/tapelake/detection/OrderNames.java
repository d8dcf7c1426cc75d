package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventPair;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds orders by their {@code order_id}s and, within an account, by the venue's and the client's
 * ids, which is how a second session's reports find the first one's order.
 */
final class OrderNames {
  private static final int MAX_KEYS = 16;
  private final Map<String, Order> byKey = new HashMap<>();

  @Nullable Order byId(String orderId) {
    return byKey.get(orderId);
  }

  /**
   * The order that another channel has reported under another id, or null.
   *
   * @param requested the order under the event's own id, if there is one
   */
  @Nullable Order original(@Nullable Order requested, Event event, String channel) {
    Order other = byKey.get(venueKey(event));
    if (other == null && requested == null) {
      other = byKey.get(key('c', event, event.string(Column.CLIENT_ORDER_ID)));
      other = other != null && other.state == Order.State.REQUESTED ? other : null;
    }

    boolean isCopy =
        other != null
            && other != requested
            && other.side == Side.of(event.string(Column.SIDE))
            && !other.entry.channel().equals(channel)
            && !Rows.differ(other.venue, event.string(Column.VENUE));
    return isCopy ? other : null;
  }

  /** The same account's order of which this one is a slice, or null. */
  @Nullable Order parent(Order order, Event event) {
    if (order.parentId == null) {
      return null;
    }

    Order parent = byKey.getOrDefault(order.parentId, byKey.get(key('c', event, order.parentId)));
    return parent != null && parent != order && parent.party == order.party ? parent : null;
  }

  void add(Order order, String key) {
    if (!key.isEmpty() && byKey.putIfAbsent(key, order) == null) {
      order.keys.add(key);
      // An order that gets a new venue id with each replace would otherwise grow without end.
      if (order.keys.size() > MAX_KEYS && order.keys.get(MAX_KEYS / 2).charAt(0) == '\0') {
        byKey.remove(order.keys.remove(MAX_KEYS / 2));
      }
    }
  }

  void addVenueId(Order order, Event event) {
    add(order, venueKey(event));
  }

  void addClientId(Order order, Event event) {
    add(order, key('c', event, order.clientOrderId));
  }

  void restore(Order order) {
    order.keys.forEach(key -> byKey.put(key, order));
  }

  void release(Order order) {
    order.keys.forEach(byKey::remove);
    order.keys.clear();
  }

  private static String venueKey(Event event) {
    return key('v', event, EventPair.id(event, Column.VENUE_ORDER_ID));
  }

  private static String key(char kind, Event event, @Nullable String id) {
    return id == null ? "" : "\0" + kind + Rows.text(event, Column.ACCOUNT) + '\0' + id;
  }
}
