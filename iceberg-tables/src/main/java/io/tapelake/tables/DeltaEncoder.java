package io.tapelake.tables;

import io.tapelake.events.Batch;
import io.tapelake.events.ColumnValues;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;

/**
 * Parquet's DELTA_BINARY_PACKED, for times and ids, which seldom repeat but lie close to the one
 * before. Differences wrap, as the format allows.
 */
final class DeltaEncoder implements ValueEncoder {
  private static final int BLOCK = 128;
  private static final int MINIBLOCK = 32;

  private final PackedBytes blocks = new PackedBytes();
  private final long[] deltas = new long[BLOCK];
  private final int[] widths = new int[BLOCK / MINIBLOCK];
  private int waiting;
  private int size;
  private long firstValue;
  private long previous;
  private long min;
  private long max;

  @Override
  public void add(Batch batch, ColumnValues values, int first, int count, int step) {
    int done = 0;
    if (size == 0) {
      this.firstValue = values.value(first);
      this.previous = firstValue;
      this.min = firstValue;
      this.max = firstValue;
      done = 1;
    }

    while (done < count) {
      int more = Math.min(count - done, BLOCK - waiting);
      addDeltas(values, first + done * step, more, step);
      done += more;
      if (waiting == BLOCK) {
        writeBlock();
      }
    }

    size += count;
  }

  @Override
  public Page takePage(Statistics<?> statistics) {
    if (size > 0) {
      statistics.updateStats(min);
      statistics.updateStats(max);
    }

    if (waiting > 0) {
      writeBlock();
    }

    PackedBytes header = new PackedBytes();
    header.addVarint(BLOCK);
    header.addVarint(widths.length);
    header.addVarint(size);
    header.addZigZag(firstValue);
    this.size = 0;
    this.firstValue = 0;
    return new Page(BytesInput.concat(header.take(), blocks.take()), Encoding.DELTA_BINARY_PACKED);
  }

  private void addDeltas(ColumnValues values, int first, int count, int step) {
    for (int i = 0; i < count; i++) {
      long value = values.value(first + i * step);
      deltas[waiting + i] = value - previous;
      this.previous = value;
      this.min = Math.min(min, value);
      this.max = Math.max(max, value);
    }

    waiting += count;
  }

  private void writeBlock() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < waiting; i++) {
      least = Math.min(least, deltas[i]);
    }

    // Padding becomes 0, so a miniblock without values has width 0 and takes no bytes.
    Arrays.fill(deltas, waiting, BLOCK, least);
    blocks.addZigZag(least);
    for (int miniblock = 0; miniblock < widths.length; miniblock++) {
      widths[miniblock] = subtractAndMeasure(miniblock * MINIBLOCK, least);
      blocks.addLittleEndian(widths[miniblock], 1);
    }

    for (int miniblock = 0; miniblock < widths.length; miniblock++) {
      blocks.addPacked(deltas, miniblock * MINIBLOCK, MINIBLOCK, widths[miniblock]);
    }

    this.waiting = 0;
  }

  private int subtractAndMeasure(int from, long least) {
    long bits = 0;
    for (int i = from; i < from + MINIBLOCK; i++) {
      deltas[i] -= least;
      bits |= deltas[i];
    }

    return Long.SIZE - Long.numberOfLeadingZeros(bits);
  }
}
