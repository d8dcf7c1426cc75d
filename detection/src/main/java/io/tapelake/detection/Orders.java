package io.tapelake.detection;

import io.tapelake.detection.Order.State;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The life cycle of one symbol's orders. Orders with neither an account nor a client are not
 * followed: no rule could use them, and an OUCH order comes again, named, in its drop copy.
 */
final class Orders implements Stored {
  // How long an ended order is recognised in a copy.
  private static final long MEMORY_NS = Times.MINUTE;

  private final Positions positions;
  private final Set<Order> open = new LinkedHashSet<>();
  private final Deque<Order> ended = new ArrayDeque<>();
  private final OrderNames names = new OrderNames();

  Orders(Positions positions) {
    this.positions = positions;
  }

  /** Takes any event but a trade. */
  void apply(Day day, Event event, Alert.EventRef row, boolean late) {
    switch (row.eventType()) {
      case "NEW_REQUEST", "PENDING_NEW", "NEW", "REPLACE", "RESTATED" -> {}
      case "CANCEL", "EXPIRE", "DONE_FOR_DAY", "REJECT" -> {}
      default -> {
        return;
      }
    }

    Order order = find(day, event, row, late);
    if (order == null) {
      return;
    }

    switch (row.eventType()) {
      case "NEW" -> accept(day, order, event, row, late);
      case "REPLACE", "RESTATED" -> replace(day, order, event, row, late);
      case "CANCEL" -> cancel(day, order, event, row, late);
      case "EXPIRE" -> end(day, order, State.REMOVED, row, late);
      case "DONE_FOR_DAY" -> {
        if (!order.overnight) {
          end(day, order, State.REMOVED, row, late);
        }
      }
      case "REJECT" -> {
        // A working order's "reject" refuses a request about it.
        if (order.state == State.REQUESTED
            || "REJECTED".equals(event.string(Column.ORDER_STATUS))) {
          end(day, order, State.REMOVED, row, late);
        }
      }
      default -> {}
    }

    if (recount(order)) {
      day.context.output.measure(position(order).measure(day, order.desk));
    }
  }

  /** The event's order, which is made if it is new. Null if it is not one to follow. */
  @Nullable Order find(Day day, Event event, Alert.EventRef row, boolean late) {
    Side side = Side.of(event.string(Column.SIDE));
    Order order = names.byId(row.orderId());
    Order original =
        order == null || order.state == State.REQUESTED
            ? names.original(order, event, row.channel())
            : null;
    if (original != null) {
      if (order != null) {
        original.receivedNs = Math.min(original.receivedNs, order.receivedNs);
        drop(order);
      }

      names.add(original, row.orderId());
      order = original;
    }

    if (order != null) {
      if (order.entry.equals(Order.NO_EVENT)) {
        introduce(day, order, event, row);
      }

      return order;
    }

    if (side == null
        || row.orderId().isEmpty()
        || !(event.has(Column.ACCOUNT) || event.has(Column.CLIENT_ID))) {
      return null;
    }

    order = create(day, event, row, side);
    open.add(order);
    names.add(order, row.orderId());
    boolean first = row.eventType().contains("NEW");
    order.state = first ? State.REQUESTED : State.WORKING;
    names.addClientId(order, event);
    names.addVenueId(order, event);
    Order parent = names.parent(order, event);
    if (parent != null) {
      parent.sliced = true;
      recount(parent);
    } else if (first && !late) {
      for (Detector detector : day.detectors) {
        detector.received(order);
      }
    }

    return order;
  }

  /** An order that stands alone, for a fill whose order is not followed. */
  static Order create(Day day, Event event, Alert.EventRef row, Side side) {
    Order order = new Order();
    order.id = row.orderId();
    order.side = side;
    order.currency = day.terms.currency(event.string(Column.CURRENCY));
    order.party = day.party(event.string(Column.ACCOUNT));
    order.amend(event);
    introduce(day, order, event, row);
    return order;
  }

  /** Takes a fill off its order. One that was never acknowledged is entered first. */
  void fill(Day day, Order order, Event event, Fill fill, boolean late) {
    if (order.state == State.REQUESTED) {
      enter(day, order, fill.event, late);
    }

    order.lastShown = order.shown();
    order.filled += fill.quantity;
    if (!order.hasEnded()) {
      boolean stated = event.has(Column.LEAVES_QUANTITY);
      long leaves = stated ? event.number(Column.LEAVES_QUANTITY) : order.leaves - fill.quantity;
      order.leaves = Math.max(0, leaves);
      if (order.leaves == 0) {
        end(day, order, State.FILLED, fill.event, late);
      }
    }

    recount(order);
  }

  void carry(Day then, Event event) {
    Alert.EventRef row = new Alert.EventRef(0, "", -1, Rows.text(event, Column.ORDER_ID), "");
    Order order = find(then, event, row, true);
    if (order != null) {
      recount(order);
      detach(order);
    }
  }

  long dueNs() {
    return ended.isEmpty() ? Times.NEVER : ended.element().endedNs() + 2 * MEMORY_NS;
  }

  void forget(long nowNs) {
    while (!ended.isEmpty() && ended.element().endedNs() <= nowNs - MEMORY_NS) {
      names.release(ended.remove());
    }
  }

  void endDay(Day day) {
    for (Order order : List.copyOf(open)) {
      if (order.overnight && order.state == State.WORKING) {
        detach(order);
      } else {
        drop(order);
        if (recount(order)) {
          day.context.output.measure(position(order).measure(day, order.desk));
        }
      }
    }

    forget(Times.NEVER);
  }

  int size() {
    return open.size() + ended.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(open, Order::new);
    archive.all(ended, Order::new);
    if (archive.isReading()) {
      open.forEach(names::restore);
      ended.forEach(names::restore);
    }
  }

  /** Ties an order to today, on its first event or on the first since it was carried over. */
  private static void introduce(Day day, Order order, Event event, Alert.EventRef row) {
    order.party = day.party(order.party.account);
    order.describe(event);
    order.entry = row;
    order.latest = row;
    order.movedNs = row.tsNs();
    long acceptNs = Rows.number(event, Column.ACCEPT_NS, row.tsNs());
    order.receivedNs = Math.max(Math.min(row.tsNs(), acceptNs), row.tsNs() - Times.DAY);
    day.askForClose(order.venue);
  }

  /** Leaves nothing that a replay of the next day would not know, except its open quantity. */
  private static void detach(Order order) {
    String account = order.party.account;
    order.party = new Party();
    order.party.account = account;
    order.watched = false;
    order.quote = false;
    order.entry = Order.NO_EVENT;
  }

  private void accept(Day day, Order order, Event event, Alert.EventRef row, boolean late) {
    names.addVenueId(order, event);
    if (order.state == State.REQUESTED) {
      order.amend(event);
      order.venue = event.has(Column.VENUE) ? event.string(Column.VENUE) : order.venue;
      enter(day, order, row, late);
      if (order.leaves == 0 && order.quantity > 0) {
        end(day, order, State.REMOVED, row, late);
      }
    }
  }

  private void enter(Day day, Order order, Alert.EventRef row, boolean late) {
    order.state = State.WORKING;
    order.id = row.orderId();
    order.watched = !late;
    order.entry = row;
    order.latest = row;
    order.movedNs = row.tsNs();
    Owner owner = order.watcher();
    if (!late) {
      day.market.firm.entered(row.tsNs(), order.quantity);
    }

    if (owner != null) {
      owner.recount(order);
      owner.entered(order);
      owner.traffic.entered(row.tsNs(), order.quantity);
      day.detectors.forEach(detector -> detector.entered(order));
    }
  }

  private void replace(Day day, Order order, Event event, Alert.EventRef row, boolean late) {
    names.addVenueId(order, event);
    if (order.state != State.WORKING || !order.id.equals(row.orderId())) {
      return;
    }

    long oldPrice = order.price;
    long oldLeaves = order.leaves;
    order.amend(event);
    Owner owner = order.watcher();
    if (order.watched && !late && !"VENUE".equals(event.string(Column.INITIATOR))) {
      order.latest = row;
      order.moves += order.price == oldPrice ? 0 : 1;
      day.market.firm.withdrew(row.tsNs());
      if (owner != null) {
        owner.recount(order);
        owner.traffic.withdrew(row.tsNs());
        day.detectors.forEach(detector -> detector.replaced(order, oldLeaves));
      }

      order.movedNs = row.tsNs();
    }
  }

  private void cancel(Day day, Order order, Event event, Alert.EventRef row, boolean late) {
    if (Cancels.isPartial(event)) {
      replace(day, order, event, row, late);
      return;
    }

    boolean involuntary =
        Cancels.isInvoluntary(event) || order.kind == Order.Kind.IMMEDIATE || day.market.isHalted();
    if (involuntary && order.state == State.PULLED) {
      // One copy may give the cause that another left out.
      order.state = State.REMOVED;
    }

    end(day, order, involuntary || late ? State.REMOVED : State.PULLED, row, late);
  }

  private void end(Day day, Order order, State state, Alert.EventRef row, boolean late) {
    if (order.hasEnded()) {
      return;
    }

    long unfilled = order.leaves;
    order.lastShown = state == State.FILLED ? order.lastShown : order.shown();
    order.state = state;
    order.leaves = 0;
    order.latest = row;
    open.remove(order);
    ended.add(order);
    Owner owner = order.watcher();
    if (order.watched && state == State.PULLED) {
      day.market.firm.withdrew(row.tsNs());
      if (owner != null) {
        owner.traffic.withdrew(row.tsNs());
        owner.cancelled(order);
      }
    }

    if (owner != null && !late) {
      owner.recount(order);
      day.detectors.forEach(detector -> detector.ended(order, unfilled));
    }
  }

  /** Brings totals into line with the order, and says whether its account's measure changed. */
  private boolean recount(Order order) {
    Owner owner = order.watcher();
    if (owner != null) {
      owner.recount(order);
    }

    long change =
        (order.state == State.WORKING && !order.sliced ? order.leaves : 0) - order.countedOpen;
    if (change != 0) {
      order.countedOpen += change;
      position(order).open(order.side, change);
    }

    return change != 0;
  }

  private void drop(Order order) {
    order.state = State.REMOVED;
    open.remove(order);
    names.release(order);
  }

  private Positions.Position position(Order order) {
    return positions.of(order.party.account, order.currency);
  }
}
