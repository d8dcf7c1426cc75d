package io.tapelake.detection;

import java.util.Arrays;

/**
 * The recent history of a value, such as a price or a running total. Of the changes within one
 * grain of time only the last is kept, so a look-up may be a grain stale but never sees the future.
 */
final class Series implements Stored {
  private static final long[] EMPTY = {};

  private final long grainNs;
  private long[] times = EMPTY;
  private long[] values = EMPTY;
  private int size;

  // The value before the first change that is still held.
  private long base;

  Series(long grainNs, long initial) {
    this.grainNs = grainNs;
    this.base = initial;
  }

  long latest() {
    return size == 0 ? base : values[size - 1];
  }

  void set(long nowNs, long value) {
    if (size == 0 || times[size - 1] / grainNs != nowNs / grainNs) {
      if (size == times.length) {
        resize(Math.max(4, size * 2));
      }

      size++;
    }

    times[size - 1] = nowNs;
    values[size - 1] = value;
  }

  void add(long nowNs, long amount) {
    set(nowNs, latest() + amount);
  }

  /** The value just before this time. */
  long before(long timeNs) {
    int index = countBefore(timeNs);
    return index == 0 ? base : values[index - 1];
  }

  /** How much was added at this time or later. */
  long since(long timeNs) {
    return latest() - before(timeNs);
  }

  /** How much was added between these times, both included. */
  long between(long fromNs, long toNs) {
    return before(toNs + 1) - before(fromNs);
  }

  void forgetBefore(long timeNs) {
    int count = countBefore(timeNs);
    if (count > 0) {
      base = values[count - 1];
      size -= count;
      System.arraycopy(times, count, times, 0, size);
      System.arraycopy(values, count, values, 0, size);
      if (size < times.length / 4) {
        resize(size * 2);
      }
    }
  }

  int size() {
    return size;
  }

  @Override
  public void transfer(Archive archive) {
    base = archive.number(base);
    size = archive.count(size);
    if (archive.isReading()) {
      resize(size);
    }

    long time = 0;
    long value = base;
    for (int i = 0; i < size; i++) {
      time += archive.number(times[i] - time);
      value += archive.number(values[i] - value);
      times[i] = time;
      values[i] = value;
    }
  }

  private int countBefore(long timeNs) {
    int index = Arrays.binarySearch(times, 0, size, timeNs);
    return index < 0 ? -index - 1 : index;
  }

  private void resize(int capacity) {
    times = Arrays.copyOf(times, capacity);
    values = Arrays.copyOf(values, capacity);
  }
}
