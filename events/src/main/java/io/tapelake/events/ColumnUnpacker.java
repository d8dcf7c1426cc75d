package io.tapelake.events;

import com.google.protobuf.ByteString;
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

  ColumnValues unpack(Column column, PackedColumn packed) {
    long[] present = null;
    int rows = rowCount;
    if (!packed.getPresent().isEmpty()) {
      BitSet bits = BitSet.valueOf(packed.getPresent().toByteArray());
      require(bits.length() <= rowCount, column, "has values past the last row");
      present = bits.toLongArray();
      rows = bits.cardinality();
    }

    ColumnType type = column.type();
    int count = type.isNumber() ? packed.getDeltasCount() : packed.getCodesCount();
    require(
        packed.getDeltasCount() + packed.getCodesCount() == count
            && (type.isRepeated() || packed.getSizesCount() == 0),
        column,
        "has values of another type");
    if (type.isRepeated()) {
      int[] starts = starts(column, packed, rows);
      return new ColumnValues(present, rows, codes(column, packed, 1), starts);
    }

    require(count == rows || count == 1, column, "has too many or too few values");
    long[] values =
        type.isNumber() ? numbers(column, packed) : codes(column, packed, count == 1 ? rows : 1);
    return new ColumnValues(present, rows, values, null);
  }

  private static long[] numbers(Column column, PackedColumn packed) {
    long[] numbers = new long[packed.getDeltasCount()];
    long number = 0;
    long min = 0;
    long max = 0;
    for (int i = 0; i < numbers.length; i++) {
      number += packed.getDeltas(i);
      numbers[i] = number;
      min = Math.min(min, number);
      max = Math.max(max, number);
    }

    require(
        column.type().holds(min) && column.type().holds(max), column, "has a number out of range");
    return numbers;
  }

  private long[] codes(Column column, PackedColumn packed, int usesOfEach) {
    boolean isBinary = column.type() == ColumnType.BYTES;
    long[] codes = new long[packed.getCodesCount()];
    long bytes = 0;
    for (int i = 0; i < codes.length; i++) {
      int code = packed.getCodes(i);
      require(code >= 0 && code < entrySizes.length, column, "refers past the dictionary");
      require(isBinary || entryIsText[code], column, "has text that is not UTF-8");
      bytes += entrySizes[code];
      codes[i] = code;
    }

    expandedBytes += bytes * usesOfEach;
    require(expandedBytes <= MAX_EXPANDED_BYTES, column, "takes the rows past 64 MiB");
    return codes;
  }

  private static int[] starts(Column column, PackedColumn packed, int rows) {
    require(packed.getSizesCount() == rows, column, "has too many or too few sizes");
    int[] starts = new int[rows + 1];
    for (int i = 0; i < rows; i++) {
      int size = packed.getSizes(i);
      require(size > 0 && size <= packed.getCodesCount() - starts[i], column, "has a wrong size");
      require(column.type() == ColumnType.LIST || size % 2 == 0, column, "has a key but no value");
      starts[i + 1] = starts[i] + size;
    }

    require(starts[rows] == packed.getCodesCount(), column, "has values that belong to no row");
    return starts;
  }

  private static void require(boolean condition, Column column, String fault) {
    if (!condition) {
      throw new BatchException("column " + column.columnName() + " " + fault);
    }
  }
}
