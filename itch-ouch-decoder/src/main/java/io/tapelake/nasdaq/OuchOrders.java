package io.tapelake.nasdaq;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The orders of one account on one day, by token or UserRefNum. */
final class OuchOrders {
  /** How many tokens that name no open order stay known, for late replies and busts. */
  static final int MAX_IDLE = 50_000;

  private final String prefix;
  private final Map<String, Ticket> open = new HashMap<>();
  private final Map<String, Ticket> idle = new LinkedHashMap<>();

  /**
   * One link of a chain.
   *
   * @param proposed whether it is a replace that the exchange has not confirmed
   */
  record Ticket(String key, @Nullable String clientId, OuchOrder order, boolean proposed) {}

  OuchOrders(String prefix) {
    this.prefix = prefix;
  }

  int size() {
    return open.size() + idle.size();
  }

  @Nullable Ticket find(String key) {
    Ticket ticket = open.get(key);
    return ticket == null ? idle.get(key) : ticket;
  }

  /** The key's ticket. A key that is not known begins a chain. */
  Ticket findOrBegin(String key, @Nullable String clientId) {
    Ticket ticket = find(key);
    if (ticket == null) {
      ticket = new Ticket(key, clientId, new OuchOrder(prefix + key), false);
      keepIdle(ticket);
    }

    return ticket;
  }

  void keepOpen(Ticket ticket) {
    idle.remove(ticket.key());
    open.put(ticket.key(), ticket);
  }

  void keepIdle(Ticket ticket) {
    open.remove(ticket.key());
    idle.put(ticket.key(), ticket);
    if (idle.size() > MAX_IDLE) {
      idle.remove(idle.keySet().iterator().next());
    }
  }
}
