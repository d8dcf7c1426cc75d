package io.tapelake.tables;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;

/**
 * One page's levels or dictionary ids. In most columns they are all the same, and are then only
 * counted.
 */
final class PageInts {
  private static final int GROUP = 8;

  // As many as Parquet's own writer packs behind one header, so any reader has met it.
  private static final int MAX_PACKED = 63 * GROUP;

  private int[] values = new int[0];
  private final PackedBytes out = new PackedBytes();
  private int size;
  private boolean uniform = true;
  private int uniformValue;

  int size() {
    return size;
  }

  int get(int index) {
    return uniform ? uniformValue : values[index];
  }

  boolean isUniform() {
    return uniform;
  }

  void addRun(int value, int count) {
    if (count == 0) {
      return;
    }

    if (uniform && (size == 0 || value == uniformValue)) {
      this.uniformValue = value;
      size += count;
    } else {
      int[] target = extend(count);
      Arrays.fill(target, size - count, size, value);
    }
  }

  /** Adds places for the caller to fill: the last {@code count} of {@link #size} in the array. */
  int[] extend(int count) {
    if (size + count > values.length) {
      this.values = Arrays.copyOf(values, Math.max(size + count, values.length * 2));
    }

    if (uniform) {
      Arrays.fill(values, 0, size, uniformValue);
      this.uniform = false;
    }

    size += count;
    return values;
  }

  /**
   * The values in Parquet's hybrid of run-length encoding and bit packing. Valid until the next
   * call.
   */
  BytesInput encode(int bitWidth) {
    if (uniform) {
      if (size > 0) {
        writeRun(uniformValue, size, bitWidth);
      }

      return out.take();
    }

    long[] groups = new long[MAX_PACKED];
    for (int start = 0; start < size; ) {
      int run = runLength(start);
      if (run >= GROUP) {
        writeRun(values[start], run, bitWidth);
        start += run;
      } else {
        start += writeGroups(start, groups, bitWidth);
      }
    }

    return out.take();
  }

  void clear() {
    this.size = 0;
    this.uniform = true;
  }

  private int runLength(int start) {
    int mismatch = Arrays.mismatch(values, start, size - 1, values, start + 1, size);
    return mismatch < 0 ? size - start : mismatch + 1;
  }

  private void writeRun(int value, int count, int bitWidth) {
    out.addVarint((long) count << 1);
    out.addLittleEndian(value, (bitWidth + 7) / Byte.SIZE);
  }

  /** Packs whole groups up to the next run, and returns how many places they take. */
  private int writeGroups(int start, long[] groups, int bitWidth) {
    int limit = Math.min(MAX_PACKED, size - start);
    int count = GROUP;
    while (count < limit && !(count + GROUP <= limit && isRun(start + count))) {
      count += GROUP;
    }

    // Only the page's last group can be short.
    int present = Math.min(count, limit);
    for (int i = 0; i < present; i++) {
      groups[i] = values[start + i];
    }

    Arrays.fill(groups, present, count, 0);
    out.addVarint(count / GROUP * 2L + 1);
    out.addPacked(groups, 0, count, bitWidth);
    return count;
  }

  private boolean isRun(int start) {
    int differences = 0;
    for (int i = 1; i < GROUP; i++) {
      differences |= values[start + i] ^ values[start];
    }

    return differences == 0;
  }
}
