package io.tapelake.events;

import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link Batch}. Values are numbered from 0 in row order, and a null takes no
 * number. A value is a number, or a code for {@link Batch#entry}.
 */
public final class ColumnValues {
  static final ColumnValues NONE = new ColumnValues(new long[0], 0, new long[0], null);

  private final long @Nullable [] present;
  private final int rowsWithValues;
  private final long[] values;
  private final int indexMask;
  private final int @Nullable [] starts;

  /**
   * Takes the arrays without copying them.
   *
   * @param present a bit for each row that has a value, or null when all have one
   * @param values every value, or just one that stands for all
   * @param starts in lists and maps, where each present row's values start, and the end
   */
  ColumnValues(
      long @Nullable [] present, int rowsWithValues, long[] values, int @Nullable [] starts) {
    this.present = present;
    this.rowsWithValues = rowsWithValues;
    this.values = values;
    this.indexMask = values.length == 1 ? 0 : -1;
    this.starts = starts;
  }

  static ColumnValues uniform(int rowCount, long value) {
    return new ColumnValues(null, rowCount, new long[] {value}, null);
  }

  /** Whether the row is not null; in lists and maps, not empty. */
  public boolean has(int row) {
    if (present == null) {
      return true;
    }

    int word = row >>> 6;
    return word < present.length && (present[word] >>> row & 1) != 0;
  }

  /** The number of the row's first value, which is how many values the rows before it have. */
  public int valuesBefore(int row) {
    int rows = rowsWithValuesBefore(row);
    return starts == null ? rows : starts[rows];
  }

  public long value(int index) {
    return values[index & indexMask];
  }

  /** True only if all values are equal. There may be nulls too. */
  public boolean isUniform() {
    return indexMask == 0;
  }

  /** The same rows, with each value divided and rounded down. */
  ColumnValues dividedBy(long divisor) {
    long[] divided = new long[values.length];
    for (int i = 0; i < divided.length; i++) {
      divided[i] = Math.floorDiv(values[i], divisor);
    }

    return new ColumnValues(present, rowsWithValues, divided, starts);
  }

  private int rowsWithValuesBefore(int row) {
    if (present == null) {
      return row;
    }

    int last = row >>> 6;
    if (last >= present.length) {
      return rowsWithValues;
    }

    int count = Long.bitCount(present[last] & ((1L << row) - 1));
    for (int word = 0; word < last; word++) {
      count += Long.bitCount(present[word]);
    }

    return count;
  }
}
