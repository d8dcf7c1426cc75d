package io.tapelake.tables;

import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.ColumnType;
import io.tapelake.events.ColumnValues;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;

/**
 * Writes one Parquet column of one row group.
 *
 * <p>Every level is 0 or 1: a column is optional, or it is a required list or map of required
 * strings. Definition level 0 then means null or empty.
 */
final class ChunkWriter {
  private static final int PAGE_ROWS = 32_768;
  private static final long PAGE_BYTES = 2 << 20;

  private final Column column;
  private final ColumnDescriptor descriptor;
  private final PageWriter pages;
  private final ValueEncoder encoder;

  // A batch holds a map's keys and values in turn, where Parquet has a column for each.
  private final int step;
  private final int phase;

  private final PageInts repetitions = new PageInts();
  private final PageInts definitions = new PageInts();
  private int pageRows;
  private int pageValues;

  ChunkWriter(Column column, ColumnDescriptor descriptor, PageWriter pages) {
    boolean isMap = column.type() == ColumnType.MAP;
    this.column = column;
    this.descriptor = descriptor;
    this.pages = pages;
    this.encoder = encoder(column);
    this.step = isMap ? 2 : 1;
    this.phase = isMap && descriptor.getPrimitiveType().getName().equals("value") ? 1 : 0;
  }

  /** Adds the rows from {@code from} up to but not including {@code to}. */
  void add(Batch batch, int from, int to) throws IOException {
    ColumnValues values = batch.column(column);
    int first = values.valuesBefore(from);
    int count = (values.valuesBefore(to) - first) / step;
    if (count == 0) {
      repetitions.addRun(0, to - from);
      definitions.addRun(0, to - from);
    } else {
      if (column.type().isRepeated()) {
        addRepeatedLevels(values, from, to, count);
      } else {
        addOptionalLevels(values, from, to, count);
      }

      encoder.add(batch, values, first + phase, count, step);
    }

    pageRows += to - from;
    pageValues += count;
    if (pageRows >= PAGE_ROWS || encoder.pageBytes() >= PAGE_BYTES) {
      writePage();
    }
  }

  /** Roughly the compressed size so far. */
  long bytes() {
    return pages.getMemSize();
  }

  void finish() throws IOException {
    if (pageRows > 0) {
      writePage();
    }

    encoder.finish(pages);
  }

  private void addOptionalLevels(ColumnValues values, int from, int to, int count) {
    if (count == to - from) {
      definitions.addRun(1, count);
      return;
    }

    int shift = definitions.size() - from;
    int[] levels = definitions.extend(to - from);
    for (int row = from; row < to; row++) {
      levels[row + shift] = values.has(row) ? 1 : 0;
    }
  }

  private void addRepeatedLevels(ColumnValues values, int from, int to, int count) {
    // Each entry has a level, and so has each row without entries.
    int levels = count;
    for (int row = from; row < to; row++) {
      levels += values.has(row) ? 0 : 1;
    }

    int next = definitions.size();
    int[] repeats = repetitions.extend(levels);
    int[] defined = definitions.extend(levels);
    Arrays.fill(repeats, next, next + levels, 0);
    Arrays.fill(defined, next, next + levels, 0);
    int start = values.valuesBefore(from);
    for (int row = from; row < to; row++) {
      if (values.has(row)) {
        int end = values.valuesBefore(row + 1);
        int entries = (end - start) / step;
        Arrays.fill(repeats, next + 1, next + entries, 1);
        Arrays.fill(defined, next, next + entries, 1);
        next += entries;
        start = end;
      } else {
        next++;
      }
    }
  }

  private void writePage() throws IOException {
    Statistics<?> statistics = Statistics.createStats(descriptor.getPrimitiveType());
    statistics.incrementNumNulls(definitions.size() - pageValues);
    ValueEncoder.Page page = encoder.takePage(statistics);
    BytesInput bytes =
        BytesInput.concat(
            column.type().isRepeated() ? levels(repetitions) : BytesInput.empty(),
            levels(definitions),
            page.bytes());
    pages.writePage(
        bytes,
        definitions.size(),
        pageRows,
        statistics,
        Encoding.RLE,
        Encoding.RLE,
        page.encoding());
    repetitions.clear();
    definitions.clear();
    this.pageRows = 0;
    this.pageValues = 0;
  }

  private static BytesInput levels(PageInts levels) {
    BytesInput encoded = levels.encode(1);
    return BytesInput.concat(BytesInput.fromInt(Math.toIntExact(encoded.size())), encoded);
  }

  private static ValueEncoder encoder(Column column) {
    return switch (column.type()) {
      // Those that are derived have one value a batch.
      case LONG -> column.isDerived() ? numbers(Long.BYTES) : new DeltaEncoder();
      case TIMESTAMP -> new DeltaEncoder();
      case DECIMAL -> numbers(Long.BYTES);
      case INT, DATE -> numbers(Integer.BYTES);
      case BOOLEAN -> new BooleanEncoder();
      case STRING, BYTES, LIST, MAP -> new DictionaryEncoder(new BinaryDictionary());
    };
  }

  private static ValueEncoder numbers(int width) {
    return new DictionaryEncoder(new NumberDictionary(width));
  }
}
