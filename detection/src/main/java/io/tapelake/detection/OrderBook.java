package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;

/**
 * The displayed orders of one symbol at one venue, by the venue's order reference. Prices and
 * quantities count hundred-millionths. It allocates only to grow. Not thread-safe.
 *
 * <p>A message about an unknown order changes nothing, and an order that takes a live reference
 * replaces its holder, as in the ITCH decoder.
 */
public final class OrderBook {
  /** The slot of an order that is not in the book. */
  public static final int ABSENT = -1;

  private final Levels bids = new Levels(1);
  private final Levels asks = new Levels(-1);
  private final BookOrders orders = new BookOrders();

  public OrderBook() {}

  public Levels bids() {
    return bids;
  }

  public Levels asks() {
    return asks;
  }

  public int orderCount() {
    return orders.size();
  }

  /** Applies a row of {@code market_data}. Rows that do not concern resting orders do nothing. */
  public void apply(Event event) {
    String type = event.string(Column.EVENT_TYPE);
    if (type == null || !event.has(Column.ORDER_REFERENCE)) {
      return;
    }

    long reference = event.number(Column.ORDER_REFERENCE);
    switch (type) {
      case "ADD" -> add(reference, event);
      case "DELETE" -> delete(reference);
      case "EXECUTE", "CANCEL" -> reduce(reference, Rows.number(event, Column.QUANTITY, 0));
      case "REPLACE" -> {
        delete(Rows.number(event, Column.PREVIOUS_ORDER_REFERENCE, reference));
        add(reference, event);
      }
      default -> {}
    }
  }

  public void add(long reference, Side side, long price, long quantity) {
    delete(reference);
    if (quantity <= 0) {
      return;
    }

    orders.add(reference, price, side.sign() * quantity);
    levels(side).change(price, quantity, 1);
  }

  /** Takes an executed or cancelled quantity off an order, and removes it if none is left. */
  public void reduce(long reference, long quantity) {
    int slot = orders.slot(reference);
    if (slot == ABSENT || quantity <= 0) {
      return;
    }

    Side side = side(slot);
    long left = quantity(slot) - quantity;
    if (left > 0) {
      levels(side).change(price(slot), -quantity, 0);
      orders.setQuantity(slot, side.sign() * left);
    } else {
      levels(side).change(price(slot), -quantity(slot), -1);
      orders.remove(slot);
    }
  }

  public void delete(long reference) {
    reduce(reference, Long.MAX_VALUE);
  }

  public Levels levels(Side side) {
    return side == Side.BUY ? bids : asks;
  }

  /**
   * A small number that a live order keeps until it is gone, so that callers can hold more about it
   * in arrays.
   */
  public int slot(long reference) {
    return orders.slot(reference);
  }

  /** The slots of all live orders, in no order. */
  public int[] slots() {
    return orders.slots();
  }

  public long reference(int slot) {
    return orders.reference(slot);
  }

  public Side side(int slot) {
    return orders.quantity(slot) > 0 ? Side.BUY : Side.SELL;
  }

  /**
   * Time priority: how many orders this instance took before that one. A snapshot of the detectors
   * does not keep it, as no rule asks.
   */
  public long arrival(int slot) {
    return orders.arrival(slot);
  }

  public long price(int slot) {
    return orders.price(slot);
  }

  public long quantity(int slot) {
    return Math.abs(orders.quantity(slot));
  }

  void transfer(Archive archive) {
    int count = archive.count(orders.size());
    long reference = 0;
    long price = 0;
    for (int i = 0, slot = 0; i < count; i++) {
      if (archive.isReading()) {
        reference += archive.number(0);
        price += archive.number(0);
        long quantity = archive.number(0);
        add(reference, quantity > 0 ? Side.BUY : Side.SELL, price, Math.abs(quantity));
      } else {
        while (orders.quantity(slot) == 0) {
          slot++;
        }

        reference += archive.number(reference(slot) - reference);
        price += archive.number(price(slot) - price);
        archive.number(orders.quantity(slot++));
      }
    }
  }

  private void add(long reference, Event event) {
    Side side = Side.of(event.string(Column.SIDE));
    if (side != null && event.has(Column.PRICE)) {
      add(reference, side, event.number(Column.PRICE), Rows.number(event, Column.QUANTITY, 0));
    }
  }
}
