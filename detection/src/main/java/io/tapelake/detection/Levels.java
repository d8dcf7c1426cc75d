package io.tapelake.detection;

import java.util.Arrays;
import java.util.Objects;

/** One side of an {@link OrderBook}, by price. Level 0 is the best. A live view. */
public final class Levels {
  private static final int KEY = 0;
  private static final int QUANTITY = 1;
  private static final int ORDERS = 2;
  private static final int WIDTH = 3;

  // Most changes are this near the best price, where a walk is quicker than halving.
  private static final int NEAR = 32;

  private final int sign;

  // A key is the price times the sign. Keys rise, so the best is last and most changes move few
  // rows. One array, because with thousands of books each array is another wait for memory.
  private long[] rows = new long[8 * WIDTH];
  private int size;

  Levels(int sign) {
    this.sign = sign;
  }

  public int size() {
    return size;
  }

  public long price(int level) {
    return sign * rows[row(level) + KEY];
  }

  public long quantity(int level) {
    return rows[row(level) + QUANTITY];
  }

  public int orders(int level) {
    return (int) rows[row(level) + ORDERS];
  }

  /** The quantity at this price or better. */
  public long quantityThrough(long price) {
    long sum = 0;
    for (int i = size - 1; i >= 0 && key(i) >= sign * price; i--) {
      sum += rows[i * WIDTH + QUANTITY];
    }

    return sum;
  }

  void change(long price, long quantity, int orderCount) {
    long key = sign * price;
    int index = countUpTo(key) - 1;
    if (index < 0 || key(index) != key) {
      insert(index + 1, key, quantity, orderCount);
      return;
    }

    int at = index * WIDTH;
    rows[at + QUANTITY] += quantity;
    rows[at + ORDERS] += orderCount;
    if (rows[at + ORDERS] == 0) {
      size--;
      System.arraycopy(rows, at + WIDTH, rows, at, size * WIDTH - at);
    }
  }

  private void insert(int index, long key, long quantity, int orderCount) {
    if (size * WIDTH == rows.length) {
      rows = Arrays.copyOf(rows, rows.length * 2);
    }

    int at = index * WIDTH;
    System.arraycopy(rows, at, rows, at + WIDTH, size * WIDTH - at);
    rows[at + KEY] = key;
    rows[at + QUANTITY] = quantity;
    rows[at + ORDERS] = orderCount;
    size++;
  }

  /** How many keys are no higher than this one. */
  private int countUpTo(long key) {
    int high = size;
    for (int far = Math.max(size - NEAR, 0); high > far; high--) {
      if (key(high - 1) <= key) {
        return high;
      }
    }

    int low = 0;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (key(middle) <= key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }

    return low;
  }

  private long key(int index) {
    return rows[index * WIDTH + KEY];
  }

  private int row(int level) {
    return (size - 1 - Objects.checkIndex(level, size)) * WIDTH;
  }
}
