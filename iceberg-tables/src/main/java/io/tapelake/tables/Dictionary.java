package io.tapelake.tables;

import io.tapelake.events.Batch;
import java.nio.ByteBuffer;
import org.apache.parquet.column.statistics.Statistics;

/** The distinct values of a column chunk, numbered from 0 in order of arrival. */
interface Dictionary {
  /** Says which batch the following values come from. */
  default void startBatch(Batch batch) {}

  /** The id of a number, or of a code of the current batch. A new value is added. */
  int id(long value);

  int size();

  /** The size of a value in Parquet's plain encoding. */
  int plainBytes(int id);

  /** The sum of {@link #plainBytes} over all ids. */
  long plainBytes();

  /** Writes a value in plain encoding to a little-endian buffer. */
  void writePlain(int id, ByteBuffer out);

  void addTo(Statistics<?> statistics, int id);

  /** An empty dictionary for one page of plain values, which need not spot repeats. */
  Dictionary forPlainPage();
}
