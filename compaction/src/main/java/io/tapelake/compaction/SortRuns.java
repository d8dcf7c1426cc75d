package io.tapelake.compaction;

import com.github.luben.zstd.ZstdCompressCtx;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.SerializationUtil;

/** Reads files, sorts as many rows at a time as fit in memory, and gives each run in slices. */
final class SortRuns implements Stage<List<FileScanTask>, Slice> {
  private static final int SLICE_BYTES = 64 << 10;

  // A slice that ends with its symbol is soon finished, so the merge holds few at a time.
  private static final int LEAST_SLICE_BYTES = 8 << 10;

  // The merge holds a slice of every run, so this many runs take no more memory than one did.
  private static final int SLICES_A_RUN = 512;

  private final LiveRows reader;
  private final SortKeys keys;
  private final int runBytes;
  private final int sliceBytes;
  private final RowBytes run = new RowBytes(SLICE_BYTES);
  private final RowBytes slice = new RowBytes(SLICE_BYTES);
  private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(1);

  /** Row {@code i} has its key from bound {@code 2i} of the run, and its bytes from the next. */
  private final IntArrayList bounds = IntArrayList.of(0);

  SortRuns(RewriteTarget target, SettledLayout layout, int runBytes) {
    RowShape shape = new RowShape(target.schema());
    this.reader = target.newReader(shape);
    this.keys = new SortKeys(shape, layout);
    this.runBytes = runBytes;
    this.sliceBytes = Math.max(LEAST_SLICE_BYTES, Math.min(SLICE_BYTES, runBytes / SLICES_A_RUN));
  }

  @Override
  public void accept(List<FileScanTask> files, Consumer<Slice> output) {
    for (FileScanTask file : files) {
      reader.read(file, (row, starts) -> add(row, starts, output));
    }
  }

  @Override
  public void finish(Consumer<Slice> output) {
    endRun(output);
    output.accept(new Slice("", 0, SerializationUtil.serializeToBytes(reader.tally())));
  }

  @Override
  public void close() {
    compressor.close();
  }

  private void add(RowBytes row, int[] starts, Consumer<Slice> output) {
    keys.addKey(row, starts, run);
    bounds.add(run.size());
    run.add(row.array(), 0, row.size());
    bounds.add(run.size());
    if (run.size() >= runBytes) {
      endRun(output);
    }
  }

  private void endRun(Consumer<Slice> output) {
    byte[] bytes = run.array();
    int[] at = bounds.elements();
    int[] order = IntStream.range(0, bounds.size() / 2).map(row -> 2 * row).toArray();
    IntArrays.mergeSort(
        order, (a, b) -> Arrays.compareUnsigned(bytes, at[a], at[a + 1], bytes, at[b], at[b + 1]));
    int first = 0;
    for (int i = 0; i < order.length; i++) {
      int row = order[i];
      for (int part = row; part < row + 2; part++) {
        slice.addNumber(at[part + 1] - at[part]);
        slice.add(bytes, at[part], at[part + 1] - at[part]);
      }

      if (i + 1 == order.length || endsSlice(row, order[i + 1])) {
        int key = at[order[first]];
        output.accept(
            new Slice(
                HexFormat.of().formatHex(bytes, key, at[order[first] + 1]),
                SortKeys.place(bytes, key),
                compressor.compress(Arrays.copyOf(slice.array(), slice.size()))));
        slice.clear();
        first = i + 1;
      }
    }

    run.clear();
    bounds.size(1);
  }

  private boolean endsSlice(int row, int next) {
    byte[] bytes = run.array();
    int[] at = bounds.elements();
    int same = Arrays.mismatch(bytes, at[row], at[row + 1], bytes, at[next], at[next + 1]);
    boolean endsPartition = same >= 0 && same < Long.BYTES;
    boolean endsSymbol = same >= 0 && same < at[row + 1] - at[row] - SortKeys.TIME_BYTES;
    return endsPartition || slice.size() >= (endsSymbol ? LEAST_SLICE_BYTES : sliceBytes);
  }
}
