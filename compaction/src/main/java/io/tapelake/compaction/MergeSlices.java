package io.tapelake.compaction;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.IOException;
import java.util.Arrays;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.apache.iceberg.util.SerializationUtil;
import org.jspecify.annotations.Nullable;

/** Takes slices in the order of their first keys, and writes their rows in order. */
final class MergeSlices implements Stage<Slice, Written> {
  private final SettledLayout layout;
  private final NewFiles files;
  private final Tally read = new Tally();
  private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
  private final PriorityQueue<Cursor> open = new PriorityQueue<>(Cursor::compareKey);
  private @Nullable Long place;

  MergeSlices(RewriteTarget target, SettledLayout layout) {
    this.layout = layout;
    this.files = new NewFiles(target, new RowShape(target.schema()));
  }

  @Override
  public void accept(Slice slice, Consumer<Written> output) throws IOException {
    if (slice.firstKey().isEmpty()) {
      read.add(SerializationUtil.<Tally>deserializeFromBytes(slice.bytes()));
      return;
    }

    int size = Math.toIntExact(Zstd.getFrameContentSize(slice.bytes()));
    Cursor next = new Cursor(decompressor.decompress(slice.bytes(), size));
    // No later slice has a row before this one's first.
    writeUpTo(next);
    if (place == null || place != slice.place()) {
      this.place = slice.place();
      files.startPartition(layout.spec(), layout.partition(slice.place()));
    }

    open.add(next);
  }

  @Override
  public void finish(Consumer<Written> output) throws IOException {
    writeUpTo(null);
    output.accept(files.finish(read));
  }

  @Override
  public void close() throws IOException {
    decompressor.close();
    files.close();
  }

  private void writeUpTo(@Nullable Cursor limit) throws IOException {
    while (!open.isEmpty() && open.element().isAtOrBefore(limit)) {
      Cursor least = open.remove();
      Cursor second = open.peek();
      Cursor bound = second != null && second.isAtOrBefore(limit) ? second : limit;
      boolean hasMore;
      do {
        files.add(least.rows);
        hasMore = least.next();
      } while (hasMore && least.isAtOrBefore(bound));

      if (hasMore) {
        open.add(least);
      }
    }
  }

  /** A slice, at the start of its next row. */
  private static final class Cursor {
    private final RowBytes rows;
    private int keyFrom;
    private int keyTo;
    private int rowTo;

    Cursor(byte[] bytes) {
      this.rows = new RowBytes(bytes);
      next();
    }

    boolean next() {
      if (rowTo == rows.size()) {
        return false;
      }

      rows.seek(rowTo);
      int keyLength = (int) rows.nextNumber();
      this.keyFrom = rows.position();
      this.keyTo = keyFrom + keyLength;
      rows.seek(keyTo);
      int rowLength = (int) rows.nextNumber();
      this.rowTo = rows.position() + rowLength;
      return true;
    }

    int compareKey(Cursor other) {
      return Arrays.compareUnsigned(
          rows.array(), keyFrom, keyTo, other.rows.array(), other.keyFrom, other.keyTo);
    }

    boolean isAtOrBefore(@Nullable Cursor other) {
      return other == null || compareKey(other) <= 0;
    }
  }
}
