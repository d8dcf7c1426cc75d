package io.tapelake.queries.book;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What statistics say of one column in a page or a row group. They may say nothing. */
final class Bounds {
  static final Bounds UNKNOWN = new Bounds(null, null, true, true);
  static final Bounds ALL_NULL = new Bounds(null, null, true, false);

  final byte @Nullable [] lower;
  final byte @Nullable [] upper;
  final boolean mayHaveNulls;
  final boolean mayHaveValues;

  Bounds(
      byte @Nullable [] lower,
      byte @Nullable [] upper,
      boolean mayHaveNulls,
      boolean mayHaveValues) {
    this.lower = lower;
    this.upper = upper;
    this.mayHaveNulls = mayHaveNulls;
    this.mayHaveValues = mayHaveValues;
  }

  /** For a column of integers. */
  long min() {
    return lower == null ? Long.MIN_VALUE : number(lower);
  }

  long max() {
    return upper == null ? Long.MAX_VALUE : number(upper);
  }

  /** Whether there is a value in every row, and both bounds are known. */
  boolean isFull() {
    return !mayHaveNulls && lower != null && upper != null;
  }

  /** The value that every row has, if they all have the same. */
  byte @Nullable [] constant() {
    return isFull() && Arrays.equals(lower, upper) ? lower : null;
  }

  private static long number(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return bytes.length == Integer.BYTES ? buffer.getInt() : buffer.getLong();
  }
}
