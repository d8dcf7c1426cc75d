package io.tapelake.compaction;

import io.tapelake.events.Column;
import io.tapelake.events.TapelakeException;
import java.nio.ByteBuffer;
import org.apache.iceberg.util.BucketUtil;

/**
 * Makes keys whose unsigned bytes sort by partition, {@code symbol}, {@code ts_ns} and {@code
 * sequence}, with nulls first.
 */
final class SortKeys {
  /** The bytes of a key that follow its symbol. */
  static final int TIME_BYTES = 2 * Long.BYTES;

  private final SettledLayout layout;
  private final int symbol;
  private final int micros;
  private final int nanos;
  private final int sequence;

  SortKeys(RowShape shape, SettledLayout layout) {
    this.layout = layout;
    this.symbol = leaf(shape, Column.SYMBOL);
    this.micros = leaf(shape, Column.TS);
    this.nanos = leaf(shape, Column.TS_NS);
    this.sequence = leaf(shape, Column.SEQUENCE);
  }

  /** The {@linkplain SettledLayout#place place} of the key that starts at an index. */
  static long place(byte[] key, int start) {
    return ByteBuffer.wrap(key).getLong(start) ^ Long.MIN_VALUE;
  }

  void addKey(RowBytes row, int[] starts, RowBytes key) {
    row.seek(starts[symbol]);
    boolean hasSymbol = row.nextByte() != 0;
    int length = hasSymbol ? (int) row.nextNumber() : 0;
    int from = row.position();
    int bucket =
        hasSymbol
            ? (BucketUtil.hash(ByteBuffer.wrap(row.array(), from, length)) & Integer.MAX_VALUE)
                % layout.buckets()
            : SettledLayout.NO_BUCKET;
    key.addSortable(layout.place(number(row, starts[micros]), bucket));

    // UTF-8 has no 0xFF, so adding one frees 0 to end a symbol before any that extends it.
    for (int i = from; i < from + length; i++) {
      key.addByte(Math.min(0xFF, (row.array()[i] & 0xFF) + 1));
    }

    key.addByte(0);
    key.addSortable(number(row, starts[nanos]));
    key.addSortable(number(row, starts[sequence]));
  }

  private static long number(RowBytes row, int start) {
    row.seek(start);
    return row.nextByte() == 0 ? Long.MIN_VALUE : row.nextNumber();
  }

  private static int leaf(RowShape shape, Column column) {
    int index = shape.indexOf(column);
    if (index < 0 || shape.leaf(index).getMaxDefinitionLevel() != 1) {
      throw new TapelakeException(
          "Cannot sort a table without the optional column " + column.columnName() + ".");
    }

    return index;
  }
}
