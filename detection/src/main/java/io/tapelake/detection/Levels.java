package io.tapelake.detection;

import java.util.Arrays;
import java.util.Objects;

/** One side of an {@link OrderBook}, by price. Level 0 is the best. A live view. */
public final class Levels {
  private final int sign;

  // Prices times the sign, rising, so the best is last and most changes move few entries.
  private long[] keys = new long[8];
  private long[] quantities = new long[8];
  private int[] orders = new int[8];
  private int size;

  Levels(int sign) {
    this.sign = sign;
  }

  public int size() {
    return size;
  }

  public long price(int level) {
    return sign * keys[index(level)];
  }

  public long quantity(int level) {
    return quantities[index(level)];
  }

  public int orders(int level) {
    return orders[index(level)];
  }

  /** The quantity at this price or better. */
  public long quantityThrough(long price) {
    long sum = 0;
    for (int i = size - 1; i >= 0 && keys[i] >= sign * price; i--) {
      sum += quantities[i];
    }

    return sum;
  }

  void change(long price, long quantity, int orderCount) {
    int at = Arrays.binarySearch(keys, 0, size, sign * price);
    if (at < 0) {
      at = -at - 1;
      if (size == keys.length) {
        keys = Arrays.copyOf(keys, size * 2);
        quantities = Arrays.copyOf(quantities, size * 2);
        orders = Arrays.copyOf(orders, size * 2);
      }

      move(at, at + 1);
      keys[at] = sign * price;
      quantities[at] = 0;
      orders[at] = 0;
    }

    quantities[at] += quantity;
    orders[at] += orderCount;
    if (orders[at] == 0) {
      move(at + 1, at);
    }
  }

  private void move(int from, int to) {
    System.arraycopy(keys, from, keys, to, size - from);
    System.arraycopy(quantities, from, quantities, to, size - from);
    System.arraycopy(orders, from, orders, to, size - from);
    size += to - from;
  }

  private int index(int level) {
    return size - 1 - Objects.checkIndex(level, size);
  }
}
