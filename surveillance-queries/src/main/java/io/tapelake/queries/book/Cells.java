package io.tapelake.queries.book;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * One column of one row group. A page is read when one of its rows is first asked for, so pages
 * without a wanted row cost nothing. Text is given as its number in the scan's {@link Texts}.
 */
final class Cells {
  static final long NULL = Long.MIN_VALUE;

  private final SeekableInputStream in;
  private final int rows;
  private @Nullable Chunk chunk;
  private @Nullable PageDecoder decoder;
  private long[] values = {NULL};
  private int first;
  private int end;

  // Zero where all rows have one value.
  private int mask;

  Cells(RowGroup group, NestedField field, SeekableInputStream in, Texts texts) {
    this.in = in;
    this.rows = group.rows();
    this.end = rows;
    Chunk stored = group.chunks().get(field.fieldId());
    if (stored == null || !stored.bounds.mayHaveValues) {
      return;
    }

    Type.TypeID type = field.type().typeId();
    byte[] constant = stored.bounds.constant();
    if (constant != null && type == Type.TypeID.STRING) {
      values[0] = texts.id(constant);
    } else if (constant != null && type == Type.TypeID.DATE) {
      values[0] = stored.bounds.min();
    } else {
      this.chunk = stored;
      this.decoder = new PageDecoder(stored, type == Type.TypeID.DECIMAL, texts);
      this.end = 0;
      this.mask = -1;
    }
  }

  long get(int row) {
    if (row >= end || row < first) {
      load(row);
    }

    return values[(row - first) & mask];
  }

  /** What the statistics say of the page that has this row. */
  Bounds bounds(int row) {
    return chunk == null ? Bounds.UNKNOWN : pages().get(page(row)).bounds();
  }

  /** The first row after the page that has this row. */
  int pageEnd(int row) {
    if (chunk == null) {
      return rows;
    }

    int next = page(row) + 1;
    return next < pages().size() ? pages().get(next).firstRow() : rows;
  }

  private void load(int row) {
    Chunk.Page page = pages().get(page(row));
    this.first = page.firstRow();
    this.end = pageEnd(row);
    try {
      this.values = Objects.requireNonNull(decoder).decode(in, page, end - first);
    } catch (IOException | RuntimeException e) {
      // A damaged page can fail in any way.
      throw new UncheckedIOException(new IOException(e.getMessage(), e));
    }
  }

  private int page(int row) {
    List<Chunk.Page> pages = pages();
    int low = 0;
    int high = pages.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (pages.get(middle).firstRow() <= row) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }

    return low;
  }

  private List<Chunk.Page> pages() {
    try {
      return Objects.requireNonNull(chunk).pages(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
