package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;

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
  private final Long2IntOpenHashMap slots = new Long2IntOpenHashMap();
  private final IntArrayList freeSlots = new IntArrayList();
  private long[] references = new long[8];
  private long[] prices = new long[8];

  // Negative for a sell order, and zero in a free slot.
  private long[] quantities = new long[8];

  public OrderBook() {
    slots.defaultReturnValue(ABSENT);
  }

  public Levels bids() {
    return bids;
  }

  public Levels asks() {
    return asks;
  }

  public int orderCount() {
    return slots.size();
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

    int slot = freeSlots.isEmpty() ? slots.size() : freeSlots.popInt();
    if (slot == prices.length) {
      references = Arrays.copyOf(references, slot * 2);
      prices = Arrays.copyOf(prices, slot * 2);
      quantities = Arrays.copyOf(quantities, slot * 2);
    }

    slots.put(reference, slot);
    references[slot] = reference;
    prices[slot] = price;
    quantities[slot] = side.sign() * quantity;
    levels(side).change(price, quantity, 1);
  }

  /** Takes an executed or cancelled quantity off an order, and removes it if none is left. */
  public void reduce(long reference, long quantity) {
    int slot = slots.get(reference);
    if (slot == ABSENT || quantity <= 0) {
      return;
    }

    Side side = side(slot);
    long taken = Math.min(quantity, quantity(slot));
    quantities[slot] -= side.sign() * taken;
    boolean gone = quantities[slot] == 0;
    levels(side).change(prices[slot], -taken, gone ? -1 : 0);
    if (gone) {
      slots.remove(reference);
      freeSlots.add(slot);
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
    return slots.get(reference);
  }

  /** The slots of all live orders, in no order. */
  public int[] slots() {
    return slots.values().toIntArray();
  }

  public long reference(int slot) {
    return references[slot];
  }

  public Side side(int slot) {
    return quantities[slot] > 0 ? Side.BUY : Side.SELL;
  }

  public long price(int slot) {
    return prices[slot];
  }

  public long quantity(int slot) {
    return Math.abs(quantities[slot]);
  }

  void transfer(Archive archive) {
    int count = archive.count(slots.size());
    long reference = 0;
    long price = 0;
    for (int i = 0, slot = 0; i < count; i++) {
      if (archive.isReading()) {
        reference += archive.number(0);
        price += archive.number(0);
        long quantity = archive.number(0);
        add(reference, quantity > 0 ? Side.BUY : Side.SELL, price, Math.abs(quantity));
      } else {
        while (quantities[slot] == 0) {
          slot++;
        }

        reference += archive.number(references[slot] - reference);
        price += archive.number(prices[slot] - price);
        archive.number(quantities[slot++]);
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
