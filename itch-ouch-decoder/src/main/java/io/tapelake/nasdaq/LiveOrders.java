package io.tapelake.nasdaq;

import it.unimi.dsi.fastutil.HashCommon;

/**
 * An ITCH feed's live orders by reference. Nearly every message looks one up among far more than
 * the processor's caches hold, so each order lies whole in its place in one array, and a look-up
 * waits for memory once. Collisions go to the next free place. It allocates only to grow.
 */
final class LiveOrders {
  private static final int REFERENCE = 0;
  private static final int STOCK = 1;
  private static final int PRICE_AND_SHARES = 2;
  private static final int DETAILS = 3;
  private static final int WIDTH = 4;

  // The details hold the participant, the locate code, the side's letter and these bits.
  private static final long TAKEN = 1;
  private static final long HAS_STOCK = 2;

  private long[] table = new long[64 * WIDTH];
  private int size;

  @SuppressWarnings("unused") // The compiler would drop a read whose value went nowhere.
  private long prefetched;

  /** One order's fields as ITCH has them, copied in and out of the table. */
  static final class Order {
    boolean hasStock;
    long stock;
    int side;
    long participant;
    int locate;
    long price;
    long shares;
  }

  int size() {
    return size;
  }

  /** Has the processor fetch an order's place. The waits of fetches in a row overlap. */
  void prefetch(long reference) {
    int at = home(reference);
    prefetched += table[at] + table[wrap(at + WIDTH) + DETAILS];
  }

  /** Copies an order out, and says whether there was one. */
  boolean get(long reference, Order order) {
    return read(find(reference), order);
  }

  /** Like {@link #get}, and the order is then gone. */
  boolean remove(long reference, Order order) {
    int at = find(reference);
    if (!read(at, order)) {
      return false;
    }

    closeGap(at);
    size--;
    return true;
  }

  /** Copies an order in, and says whether it took the place of another. */
  boolean put(long reference, Order order) {
    int at = find(reference);
    boolean taken = isTaken(at);
    table[at + REFERENCE] = reference;
    table[at + STOCK] = order.stock;
    table[at + PRICE_AND_SHARES] = order.price << 32 | order.shares;
    table[at + DETAILS] =
        order.participant << 32
            | (long) order.locate << 16
            | (long) order.side << 8
            | (order.hasStock ? HAS_STOCK : 0)
            | TAKEN;
    if (!taken && ++size > table.length / WIDTH / 2) {
      grow();
    }

    return taken;
  }

  private boolean read(int at, Order order) {
    if (!isTaken(at)) {
      return false;
    }

    long details = table[at + DETAILS];
    order.stock = table[at + STOCK];
    order.price = table[at + PRICE_AND_SHARES] >>> 32;
    order.shares = table[at + PRICE_AND_SHARES] & 0xFFFF_FFFFL;
    order.participant = details >>> 32;
    order.locate = (int) details >>> 16;
    order.side = (int) details >>> 8 & 0xFF;
    order.hasStock = (details & HAS_STOCK) != 0;
    return true;
  }

  /** The place of this order, or else the free one where it would go. */
  private int find(long reference) {
    int at = home(reference);
    while (isTaken(at) && table[at + REFERENCE] != reference) {
      at = wrap(at + WIDTH);
    }

    return at;
  }

  // A search ends at a free place, so the orders that passed over this one move back.
  private void closeGap(int freed) {
    int gap = freed;
    for (int at = wrap(gap + WIDTH); isTaken(at); at = wrap(at + WIDTH)) {
      if (wrap(at - home(table[at + REFERENCE])) >= wrap(at - gap)) {
        System.arraycopy(table, at, table, gap, WIDTH);
        gap = at;
      }
    }

    table[gap + DETAILS] = 0;
  }

  private void grow() {
    long[] old = table;
    this.table = new long[Math.multiplyExact(old.length, 2)];
    for (int at = 0; at < old.length; at += WIDTH) {
      if (old[at + DETAILS] != 0) {
        System.arraycopy(old, at, table, find(old[at + REFERENCE]), WIDTH);
      }
    }
  }

  private boolean isTaken(int at) {
    return table[at + DETAILS] != 0;
  }

  private int home(long reference) {
    return wrap((int) HashCommon.mix(reference) * WIDTH);
  }

  private int wrap(int at) {
    return at & (table.length - 1);
  }
}
