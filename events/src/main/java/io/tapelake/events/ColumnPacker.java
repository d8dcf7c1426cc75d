package io.tapelake.events;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import io.tapelake.events.v1.PackedColumn;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;

/**
 * Gathers one column of a batch: numbers, or codes into the batch's dictionary. They are encoded as
 * they come, which keeps all shards' open batches within the processor's cache.
 */
final class ColumnPacker {
  private final Column column;
  private final Varints values = new Varints();
  private final IntArrayList sizes = new IntArrayList();

  // The latest run of rows with a value is not yet among the bits.
  private final BitSet present = new BitSet();
  private int runStart;
  private int runEnd;

  private long previous;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  ColumnPacker(Column column) {
    this.column = column;
  }

  void startRow(int row) {
    if (row != runEnd) {
      present.set(runStart, runEnd);
      this.runStart = row;
    }

    this.runEnd = row + 1;
  }

  void addNumber(long number) {
    values.add(CodedOutputStream.encodeZigZag64(number - previous));
    note(number);
  }

  void addCode(int code) {
    values.add(code);
    note(code);
  }

  void addSize(int size) {
    sizes.add(size);
  }

  boolean isEmpty() {
    return runEnd == 0;
  }

  /** Ends the column. The result is valid until {@link #clear}. */
  WireColumn finish(int rowCount) {
    ColumnType type = column.type();
    PackedColumn.Builder rest = PackedColumn.newBuilder().setName(column.columnName());
    if (runStart > 0 || runEnd < rowCount) {
      present.set(runStart, runEnd);
      rest.setPresent(UnsafeByteOperations.unsafeWrap(present.toByteArray()));
    }

    if (type.isNumber() && !(type.holds(min) && type.holds(max))) {
      throw new IllegalArgumentException(
          "Cannot store " + (type.holds(min) ? max : min) + " in " + column.columnName());
    }

    // One value then stands for all.
    if (min == max && !type.isRepeated()) {
      values.clear();
      values.add(type.isNumber() ? CodedOutputStream.encodeZigZag64(min) : min);
    }

    sizes.forEach(rest::addSizes);
    return type.isNumber()
        ? new WireColumn(rest.build(), values, new Varints())
        : new WireColumn(rest.build(), new Varints(), values);
  }

  void clear() {
    values.clear();
    sizes.clear();
    present.clear();
    this.runStart = 0;
    this.runEnd = 0;
    this.previous = 0;
    this.min = Long.MAX_VALUE;
    this.max = Long.MIN_VALUE;
  }

  private void note(long value) {
    this.previous = value;
    this.min = Math.min(min, value);
    this.max = Math.max(max, value);
  }
}
