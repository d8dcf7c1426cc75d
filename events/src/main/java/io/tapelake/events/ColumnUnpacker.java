package io.tapelake.events;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import io.tapelake.events.v1.EventBatch;
import io.tapelake.events.v1.PackedColumn;
import java.util.BitSet;

/**
 * Checks and unpacks the columns of one batch. Anyone may have written it, so nothing is trusted.
 */
final class ColumnUnpacker {
  // A few dictionary entries can stand for far more bytes than the record holds.
  private static final long MAX_EXPANDED_BYTES = 64L << 20;

  private final int rowCount;
  private final int[] entrySizes;
  private final boolean[] entryIsText;
  private long expandedBytes;

  ColumnUnpacker(EventBatch batch) {
    this.rowCount = batch.getRowCount();
    this.entrySizes = new int[batch.getDictionaryCount()];
    this.entryIsText = new boolean[entrySizes.length];
    for (int code = 0; code < entrySizes.length; code++) {
      ByteString entry = batch.getDictionary(code);
      entrySizes[code] = entry.size();
      entryIsText[code] = entry.isValidUtf8();
    }
  }

  ColumnValues unpack(Column column, WireColumn wire) {
    PackedColumn packed = wire.rest();
    long[] present = null;
    int rows = rowCount;
    if (!packed.getPresent().isEmpty()) {
      BitSet bits = BitSet.valueOf(packed.getPresent().toByteArray());
      require(bits.length() <= rowCount, column, "has values past the last row");
      present = bits.toLongArray();
      rows = bits.cardinality();
    }

    ColumnType type = column.type();
    require(
        (type.isNumber() ? wire.codes() : wire.deltas()).isEmpty()
            && (type.isRepeated() || packed.getSizesCount() == 0),
        column,
        "has values of another type");
    long[] values = (type.isNumber() ? wire.deltas() : wire.codes()).values();
    int count = values.length;
    if (type.isRepeated()) {
      int[] starts = starts(column, packed, rows, count);
      checkCodes(column, values, 1);
      return new ColumnValues(present, rows, values, starts);
    }

    require(count == rows || count == 1, column, "has too many or too few values");
    if (type.isNumber()) {
      addUp(column, values);
    } else {
      checkCodes(column, values, count == 1 ? rows : 1);
    }

    return new ColumnValues(present, rows, values, null);
  }

  /** Turns zigzag differences into the numbers. */
  private static void addUp(Column column, long[] numbers) {
    long number = 0;
    long min = 0;
    long max = 0;
    for (int i = 0; i < numbers.length; i++) {
      number += CodedInputStream.decodeZigZag64(numbers[i]);
      numbers[i] = number;
      min = Math.min(min, number);
      max = Math.max(max, number);
    }

    require(
        column.type().holds(min) && column.type().holds(max), column, "has a number out of range");
  }

  private void checkCodes(Column column, long[] codes, int usesOfEach) {
    boolean isBinary = column.type() == ColumnType.BYTES;
    long bytes = 0;
    for (long code : codes) {
      require(code >= 0 && code < entrySizes.length, column, "refers past the dictionary");
      require(isBinary || entryIsText[(int) code], column, "has text that is not UTF-8");
      bytes += entrySizes[(int) code];
    }

    expandedBytes += bytes * usesOfEach;
    require(expandedBytes <= MAX_EXPANDED_BYTES, column, "takes the rows past 64 MiB");
  }

  private static int[] starts(Column column, PackedColumn packed, int rows, int codes) {
    require(packed.getSizesCount() == rows, column, "has too many or too few sizes");
    int[] starts = new int[rows + 1];
    for (int i = 0; i < rows; i++) {
      int size = packed.getSizes(i);
      require(size > 0 && size <= codes - starts[i], column, "has a wrong size");
      require(column.type() == ColumnType.LIST || size % 2 == 0, column, "has a key but no value");
      starts[i + 1] = starts[i] + size;
    }

    require(starts[rows] == codes, column, "has values that belong to no row");
    return starts;
  }

  private static void require(boolean condition, Column column, String fault) {
    if (!condition) {
      throw new BatchException("column " + column.columnName() + " " + fault);
    }
  }
}
