package io.tapelake.compaction;

import io.tapelake.tables.PageCompressor;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.jspecify.annotations.Nullable;

/** Writes rows to files of bounded size, one partition after another, and reads each file back. */
final class NewFiles implements Closeable {
  private static final int ZSTD_LEVEL = 3;

  // In a small heap a file ends early, as its bloom filters wait in memory for its end.
  private static final long MOST_HELD_BYTES =
      Math.min(96L << 20, Runtime.getRuntime().maxMemory() / 12);

  private final RewriteTarget target;
  private final RowShape shape;
  private final OutputFileFactory names;
  private final PageCompressor compressor = new PageCompressor(ZSTD_LEVEL);
  private final List<DataFile> files = new ArrayList<>();
  private final Tally stored = new Tally();
  private PartitionSpec spec = PartitionSpec.unpartitioned();
  private StructLike partition = new PartitionData(spec.partitionType());
  private @Nullable RowWriter open;

  NewFiles(RewriteTarget target, RowShape shape) {
    this.target = target;
    this.shape = shape;
    this.names =
        OutputFileFactory.builderFor(target.table(), 0, 0).format(FileFormat.PARQUET).build();
  }

  void startPartition(PartitionSpec nextSpec, StructLike next) throws IOException {
    endFile();
    this.spec = nextSpec;
    this.partition = next;
  }

  /** Adds the row at the position of the bytes. */
  void add(RowBytes row) throws IOException {
    RowWriter writer = open;
    if (writer == null) {
      EncryptedOutputFile output =
          spec.isPartitioned() ? names.newOutputFile(spec, partition) : names.newOutputFile();
      writer = new RowWriter(shape, output.encryptingOutputFile(), compressor);
      this.open = writer;
    }

    writer.add(row);
    if (writer.writtenBytes() >= target.fileBytes() || writer.heldBytes() >= MOST_HELD_BYTES) {
      endFile();
    }
  }

  Written finish(Tally read) throws IOException {
    endFile();
    return new Written(files, read, stored);
  }

  @Override
  public void close() throws IOException {
    compressor.release();
    if (open != null) {
      open.abandon();
    }
  }

  private void endFile() throws IOException {
    if (open == null) {
      return;
    }

    DataFiles.Builder description = DataFiles.builder(spec);
    if (spec.isPartitioned()) {
      description.withPartition(partition);
    }

    DataFile file = open.finish(description, MetricsConfig.forTable(target.table()));
    this.open = null;
    files.add(file);
    new RowReader(shape)
        .read(target.table().io().newInputFile(file), (row, starts) -> stored.add(row));
  }
}
