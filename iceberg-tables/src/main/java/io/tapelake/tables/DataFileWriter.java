package io.tapelake.tables;

import io.tapelake.events.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file a column at a time, without making an object for any row. */
final class DataFileWriter {
  private static final int INDEX_BOUND_BYTES = 64;
  private static final int STATISTICS_BOUND_BYTES = 256;

  private final Layout layout;
  private final MessageType type;
  private final int[] fieldIds;
  private final PageCompressor compressor;
  private final long rowGroupBytes;
  private final String location;
  private final PositionOutputStream stream;
  private final ParquetFileWriter file;
  private final List<ChunkWriter> chunks = new ArrayList<>();
  private @Nullable ColumnChunkPageWriteStore rowGroup;
  private long rowGroupRows;

  DataFileWriter(Layout layout, OutputFile output, PageCompressor compressor, long rowGroupBytes)
      throws IOException {
    this.layout = layout;
    this.type = ParquetSchemaUtil.convert(layout.schema(), "table");
    this.fieldIds =
        type.getPaths().stream()
            .mapToInt(path -> type.getType(path[0]).getId().intValue())
            .toArray();
    this.compressor = compressor;
    this.rowGroupBytes = rowGroupBytes;
    this.location = output.location();
    this.stream = output.create();
    this.file =
        new ParquetFileWriter(
            new ParquetOutput(stream),
            type,
            ParquetFileWriter.Mode.CREATE,
            rowGroupBytes,
            /* maxPaddingSize= */ 0,
            INDEX_BOUND_BYTES,
            STATISTICS_BOUND_BYTES,
            /* pageWriteChecksumEnabled= */ true);
    file.start();
  }

  /** Adds the rows from {@code from} up to but not including {@code to}. */
  void add(MappedBatch batch, int from, int to) throws IOException {
    if (rowGroup == null) {
      startRowGroup();
    }

    for (int i = 0; i < fieldIds.length; i++) {
      chunks.get(i).add(batch.holding(fieldIds[i]), from, to);
    }

    rowGroupRows += to - from;
    if (bufferedBytes() >= rowGroupBytes) {
      endRowGroup();
    }
  }

  /** The compressed pages that are still in memory. */
  long bufferedBytes() {
    long bytes = 0;
    for (ChunkWriter chunk : chunks) {
      bytes += chunk.bytes();
    }

    return bytes;
  }

  long writtenBytes() throws IOException {
    return stream.getPos();
  }

  String location() {
    return location;
  }

  /** Ends and closes the file, and describes it to the builder. */
  DataFiles.Builder finish(DataFiles.Builder description) throws IOException {
    endRowGroup();
    file.end(Map.of("iceberg.schema", SchemaParser.toJson(layout.schema())));
    ParquetMetadata footer = file.getFooter();
    return description
        .withFormat(FileFormat.PARQUET)
        .withPath(location)
        .withFileSizeInBytes(stream.storedLength())
        .withMetrics(ParquetUtil.footerMetrics(footer, Stream.empty(), layout.metrics()))
        .withSplitOffsets(ParquetUtil.getSplitOffsets(footer));
  }

  void abandon() throws IOException {
    stream.close();
  }

  private void startRowGroup() {
    ColumnChunkPageWriteStore store =
        new ColumnChunkPageWriteStore(
            compressor,
            type,
            HeapByteBufferAllocator.getInstance(),
            INDEX_BOUND_BYTES,
            /* pageWriteChecksumEnabled= */ true);
    for (ColumnDescriptor descriptor : type.getColumns()) {
      Column column = layout.source(fieldIds[chunks.size()]);
      chunks.add(new ChunkWriter(column, descriptor, store.getPageWriter(descriptor)));
    }

    this.rowGroup = store;
  }

  private void endRowGroup() throws IOException {
    try (ColumnChunkPageWriteStore store = rowGroup) {
      if (store != null) {
        for (ChunkWriter chunk : chunks) {
          chunk.finish();
        }

        file.startBlock(rowGroupRows);
        store.flushToFileWriter(file);
        file.endBlock();
      }
    }

    chunks.clear();
    this.rowGroup = null;
    this.rowGroupRows = 0;
  }
}
