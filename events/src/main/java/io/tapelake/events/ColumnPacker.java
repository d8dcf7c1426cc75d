package io.tapelake.events;

import com.google.protobuf.UnsafeByteOperations;
import io.tapelake.events.v1.PackedColumn;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;

/** Gathers one column of a batch: numbers, or codes into the batch's dictionary. */
final class ColumnPacker {
  private final Column column;
  private final LongArrayList values = new LongArrayList();
  private final IntArrayList sizes = new IntArrayList();
  private long[] present = new long[1];

  ColumnPacker(Column column) {
    this.column = column;
  }

  void startRow(int row) {
    int word = row >>> 6;
    if (word >= present.length) {
      this.present = Arrays.copyOf(present, word * 2);
    }

    present[word] |= 1L << row;
  }

  void add(long value) {
    values.add(value);
  }

  void addSize(int size) {
    sizes.add(size);
  }

  boolean isEmpty() {
    return values.isEmpty() && sizes.isEmpty();
  }

  PackedColumn take(int rowCount) {
    PackedColumn.Builder packed = PackedColumn.newBuilder().setName(column.columnName());
    int rows = column.type().isRepeated() ? sizes.size() : values.size();
    if (rows < rowCount) {
      packed.setPresent(UnsafeByteOperations.unsafeWrap(BitSet.valueOf(present).toByteArray()));
    }

    int count = !column.type().isRepeated() && isUniform() ? 1 : values.size();
    if (column.type().isNumber()) {
      packDeltas(packed, count);
    } else {
      for (int i = 0; i < count; i++) {
        packed.addCodes((int) values.getLong(i));
      }

      for (int i = 0; i < sizes.size(); i++) {
        packed.addSizes(sizes.getInt(i));
      }
    }

    Arrays.fill(present, 0);
    values.clear();
    sizes.clear();
    return packed.build();
  }

  private void packDeltas(PackedColumn.Builder packed, int count) {
    ColumnType type = column.type();
    long previous = 0;
    for (int i = 0; i < count; i++) {
      long value = values.getLong(i);
      if (!type.holds(value)) {
        throw new IllegalArgumentException("Cannot store " + value + " in " + column.columnName());
      }

      packed.addDeltas(value - previous);
      previous = value;
    }
  }

  private boolean isUniform() {
    long first = values.getLong(0);
    for (int i = 1; i < values.size(); i++) {
      if (values.getLong(i) != first) {
        return false;
      }
    }

    return true;
  }
}
