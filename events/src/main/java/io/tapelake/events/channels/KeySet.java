package io.tapelake.events.channels;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/**
 * A set of 64-bit hashes. Past 1 MiB it moves to memory-mapped temporary files, so that the heap
 * that a load needs does not grow with its file.
 */
final class KeySet {
  private static final int SEGMENT_BITS = 4;
  private static final int MAX_HEAP_SLOTS = 8192;
  private static final int MAX_SLOTS = 1 << 27;
  private static final long FREE = 0;

  private final LongBuffer[] segments = new LongBuffer[1 << SEGMENT_BITS];
  private final int[] sizes = new int[segments.length];
  private boolean hasZero;

  KeySet() {
    Arrays.setAll(segments, unused -> allocate(8));
  }

  boolean contains(long key) {
    if (key == FREE) {
      return hasZero;
    }

    LongBuffer slots = segments[segment(key)];
    return slots.get(slot(slots, key)) == key;
  }

  /** Returns whether the key is new. */
  boolean add(long key) {
    if (contains(key)) {
      return false;
    }

    if (key == FREE) {
      hasZero = true;
      return true;
    }

    int segment = segment(key);
    LongBuffer slots = segments[segment];
    slots.put(slot(slots, key), key);
    if (++sizes[segment] > slots.capacity() / 4 * 3) {
      segments[segment] = doubled(slots);
    }

    return true;
  }

  private static int segment(long key) {
    return (int) (key >>> (Long.SIZE - SEGMENT_BITS));
  }

  private static int slot(LongBuffer slots, long key) {
    int mask = slots.capacity() - 1;
    int slot = (int) key & mask;
    while (slots.get(slot) != FREE && slots.get(slot) != key) {
      slot = (slot + 1) & mask;
    }

    return slot;
  }

  private static LongBuffer doubled(LongBuffer slots) {
    if (slots.capacity() == MAX_SLOTS) {
      throw new TapelakeException("Cannot load more than 800 million messages of a session's day.");
    }

    LongBuffer larger = allocate(slots.capacity() * 2);
    for (int i = 0; i < slots.capacity(); i++) {
      long key = slots.get(i);
      if (key != FREE) {
        larger.put(slot(larger, key), key);
      }
    }

    return larger;
  }

  private static LongBuffer allocate(int slots) {
    if (slots <= MAX_HEAP_SLOTS) {
      return LongBuffer.allocate(slots);
    }

    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile("tapelake-", ".keys"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, (long) slots * Long.BYTES)
          .order(ByteOrder.nativeOrder())
          .asLongBuffer();
    } catch (IOException e) {
      throw new TapelakeException("Cannot make a temporary file: " + e.getMessage(), e);
    }
  }
}
