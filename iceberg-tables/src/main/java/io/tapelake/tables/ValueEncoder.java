package io.tapelake.tables;

import io.tapelake.events.Batch;
import io.tapelake.events.ColumnValues;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;

/** Encodes the values of one column chunk, page by page. Nulls never reach it. */
interface ValueEncoder {
  /** The encoded values of a page. The bytes are valid until more values are added. */
  record Page(BytesInput bytes, Encoding encoding) {}

  /** Adds {@code count} values, which lie {@code step} apart from index {@code first}. */
  void add(Batch batch, ColumnValues values, int first, int count, int step);

  /** The size of the page's variable-length values before encoding. */
  default long pageBytes() {
    return 0;
  }

  /** Ends the page, and records its least and greatest value. */
  Page takePage(Statistics<?> statistics);

  /** Ends the chunk. */
  default void finish(PageWriter pages) throws IOException {}
}
