package io.tapelake.tables;

import io.tapelake.events.Batch;
import io.tapelake.events.ColumnValues;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;

/** Parquet's plain booleans: one bit each, lowest bit first. */
final class BooleanEncoder implements ValueEncoder {
  private final BitSet bits = new BitSet();
  private int size;

  @Override
  public void add(Batch batch, ColumnValues values, int first, int count, int step) {
    for (int i = 0; i < count; i++) {
      bits.set(size++, values.value(first + i * step) != 0);
    }
  }

  @Override
  public Page takePage(Statistics<?> statistics) {
    if (!bits.isEmpty()) {
      statistics.updateStats(true);
    }

    if (bits.cardinality() < size) {
      statistics.updateStats(false);
    }

    byte[] bytes = Arrays.copyOf(bits.toByteArray(), (size + 7) / 8);
    bits.clear();
    this.size = 0;
    return new Page(BytesInput.from(bytes), Encoding.PLAIN);
  }
}
