package io.tapelake.tables;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import org.apache.parquet.column.statistics.Statistics;
import org.jspecify.annotations.Nullable;

/** A dictionary of 32-bit or 64-bit integers. */
final class NumberDictionary implements Dictionary {
  private final int width;
  private final @Nullable Long2IntOpenHashMap ids;
  private final LongArrayList values = new LongArrayList();

  /** The width is {@link Integer#BYTES} or {@link Long#BYTES}. */
  NumberDictionary(int width) {
    this(width, new Long2IntOpenHashMap(16, 0.5f));
  }

  private NumberDictionary(int width, @Nullable Long2IntOpenHashMap ids) {
    this.width = width;
    this.ids = ids;
  }

  @Override
  public int id(long value) {
    int id = ids == null ? -1 : ids.getOrDefault(value, -1);
    if (id < 0) {
      id = values.size();
      values.add(value);
      if (ids != null) {
        ids.put(value, id);
      }
    }

    return id;
  }

  @Override
  public int size() {
    return values.size();
  }

  @Override
  public int plainBytes(int id) {
    return width;
  }

  @Override
  public long plainBytes() {
    return (long) width * values.size();
  }

  @Override
  public void writePlain(int id, ByteBuffer out) {
    if (width == Long.BYTES) {
      out.putLong(values.getLong(id));
    } else {
      out.putInt((int) values.getLong(id));
    }
  }

  @Override
  public void addTo(Statistics<?> statistics, int id) {
    if (width == Long.BYTES) {
      statistics.updateStats(values.getLong(id));
    } else {
      statistics.updateStats((int) values.getLong(id));
    }
  }

  @Override
  public Dictionary forPlainPage() {
    return new NumberDictionary(width, null);
  }
}
