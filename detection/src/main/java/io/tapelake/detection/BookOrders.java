package io.tapelake.detection;

import static io.tapelake.detection.OrderBook.ABSENT;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The orders of an {@link OrderBook}, by slot and by reference. With thousands of books, most of
 * the time goes in waiting for memory, so an order is one row of one array, which also chains it to
 * the next of its hash bucket. Unlike fastutil's maps, it never allocates to shrink.
 */
final class BookOrders {
  private static final int REFERENCE = 0;
  private static final int PRICE = 1;

  // Negative for a sell order, and zero in a free slot.
  private static final int QUANTITY = 2;
  private static final int ARRIVAL = 3;

  // The next slot of the same bucket, or of the free ones.
  private static final int NEXT = 4;
  private static final int WIDTH = 5;

  private static final int FIRST_SLOTS = 8;
  private static final int BUCKETS_A_SLOT = 2;

  private long[] rows = new long[FIRST_SLOTS * WIDTH];
  private int[] buckets = emptyBuckets(FIRST_SLOTS);
  private int mask = buckets.length - 1;
  private int free = ABSENT;
  private int size;
  private long arrived;

  int size() {
    return size;
  }

  int slot(long reference) {
    int slot = buckets[bucket(reference)];
    while (slot != ABSENT && reference(slot) != reference) {
      slot = next(slot);
    }

    return slot;
  }

  int[] slots() {
    return IntStream.range(0, rows.length / WIDTH).filter(slot -> quantity(slot) != 0).toArray();
  }

  /** Takes a reference that no order has. The slot is the last to be freed, or else a new one. */
  void add(long reference, long price, long quantity) {
    int slot = free == ABSENT ? size : free;
    if (free != ABSENT) {
      free = next(slot);
    } else if (slot * WIDTH == rows.length) {
      grow();
    }

    int at = slot * WIDTH;
    rows[at + REFERENCE] = reference;
    rows[at + PRICE] = price;
    rows[at + QUANTITY] = quantity;
    rows[at + ARRIVAL] = arrived++;
    link(slot);
    size++;
  }

  void remove(int slot) {
    int bucket = bucket(reference(slot));
    int before = buckets[bucket];
    if (before == slot) {
      buckets[bucket] = next(slot);
    } else {
      while (next(before) != slot) {
        before = next(before);
      }

      setNext(before, next(slot));
    }

    setQuantity(slot, 0);
    setNext(slot, free);
    free = slot;
    size--;
  }

  long reference(int slot) {
    return rows[slot * WIDTH + REFERENCE];
  }

  long price(int slot) {
    return rows[slot * WIDTH + PRICE];
  }

  long quantity(int slot) {
    return rows[slot * WIDTH + QUANTITY];
  }

  long arrival(int slot) {
    return rows[slot * WIDTH + ARRIVAL];
  }

  void setQuantity(int slot, long quantity) {
    rows[slot * WIDTH + QUANTITY] = quantity;
  }

  private void grow() {
    rows = Arrays.copyOf(rows, rows.length * 2);
    buckets = emptyBuckets(size * 2);
    mask = buckets.length - 1;
    for (int slot = 0; slot < size; slot++) {
      link(slot);
    }
  }

  private void link(int slot) {
    int bucket = bucket(reference(slot));
    setNext(slot, buckets[bucket]);
    buckets[bucket] = slot;
  }

  private int bucket(long reference) {
    return (int) HashCommon.mix(reference) & mask;
  }

  private int next(int slot) {
    return (int) rows[slot * WIDTH + NEXT];
  }

  private void setNext(int slot, int next) {
    rows[slot * WIDTH + NEXT] = next;
  }

  private static int[] emptyBuckets(int slots) {
    int[] buckets = new int[slots * BUCKETS_A_SLOT];
    Arrays.fill(buckets, ABSENT);
    return buckets;
  }
}
