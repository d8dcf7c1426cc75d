package io.tapelake.compaction;

import io.tapelake.events.Column;
import io.tapelake.tables.PageCompressor;
import io.tapelake.tables.ParquetOutput;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a {@link RowShape} to one Parquet file, with bloom filters on ids. */
final class RowWriter {
  // Small, so that a query of one symbol and a few seconds reads little else.
  private static final int GROUP_ROWS = 64 * 1024;
  private static final long GROUP_BYTES = 32L << 20;
  private static final long SPLIT_BYTES = 64L << 20;
  private static final int PAGE_ROWS = 16 * 1024;
  private static final int SIZE_CHECK_ROWS = 16;
  private static final int BOUND_BYTES = 64;
  private static final int CHUNK_FOOTER_BYTES = 1024;
  private static final double FALSE_POSITIVES = 0.01;
  private static final List<Column> LOOKED_UP =
      List.of(Column.ORDER_ID, Column.CLIENT_ORDER_ID, Column.VENUE_ORDER_ID, Column.CLIENT_ID);

  private final RowShape shape;
  private final PageCompressor compressor;
  private final ParquetProperties properties;
  private final String location;
  private final PositionOutputStream stream;
  private final ParquetFileWriter file;
  private final Leaf[] leaves;
  private @Nullable ColumnChunkPageWriteStore pages;
  private @Nullable ColumnWriteStore columns;
  private int groupRows;
  private long heldBytes;

  RowWriter(RowShape shape, OutputFile output, PageCompressor compressor) throws IOException {
    this.shape = shape;
    this.compressor = compressor;
    this.properties = properties(shape);
    this.location = output.location();
    this.stream = output.create();
    this.file =
        new ParquetFileWriter(
            new ParquetOutput(stream),
            shape.type(),
            ParquetFileWriter.Mode.CREATE,
            GROUP_BYTES,
            /* maxPaddingSize= */ 0,
            /* encryptionProperties= */ null,
            properties);
    this.leaves = new Leaf[shape.leafCount()];
    file.start();
  }

  /** Adds the row at the position of the bytes, which it moves. The bytes may then be reused. */
  void add(RowBytes row) throws IOException {
    ColumnWriteStore store = columns == null ? startGroup() : columns;
    for (Leaf leaf : leaves) {
      leaf.add(row);
    }

    store.endRecord();
    groupRows++;
    if (groupRows == GROUP_ROWS
        || (groupRows % SIZE_CHECK_ROWS == 0 && store.getBufferedSize() >= GROUP_BYTES)) {
      endGroup();
    }
  }

  /** Less the row group that is in memory. */
  long writtenBytes() throws IOException {
    return stream.getPos();
  }

  /** Roughly what Parquet keeps in memory for the file's end: bloom filters, bounds and indexes. */
  long heldBytes() {
    return heldBytes;
  }

  /** Ends and closes the file, and describes it to the builder. */
  DataFile finish(DataFiles.Builder description, MetricsConfig metrics) throws IOException {
    endGroup();
    file.end(Map.of("iceberg.schema", SchemaParser.toJson(shape.schema())));
    ParquetMetadata footer = file.getFooter();
    return description
        .withFormat(FileFormat.PARQUET)
        .withPath(location)
        .withFileSizeInBytes(stream.storedLength())
        .withMetrics(ParquetUtil.footerMetrics(footer, Stream.empty(), metrics))
        .withSplitOffsets(splitOffsets(footer))
        .build();
  }

  void abandon() throws IOException {
    stream.close();
  }

  // Trino makes a split of each offset, and reads the whole footer again for each.
  private static List<Long> splitOffsets(ParquetMetadata footer) {
    List<Long> offsets = new ArrayList<>();
    for (long offset : ParquetUtil.getSplitOffsets(footer)) {
      if (offsets.isEmpty() || offset - offsets.get(offsets.size() - 1) >= SPLIT_BYTES) {
        offsets.add(offset);
      }
    }

    return offsets;
  }

  private ColumnWriteStore startGroup() {
    ColumnChunkPageWriteStore store =
        new ColumnChunkPageWriteStore(
            compressor,
            shape.type(),
            properties.getAllocator(),
            BOUND_BYTES,
            /* pageWriteChecksumEnabled= */ true);
    ColumnWriteStore writers = properties.newColumnWriteStore(shape.type(), store);
    List<Integer> filtered = LOOKED_UP.stream().map(shape::indexOf).toList();
    for (int i = 0; i < leaves.length; i++) {
      leaves[i] =
          new Leaf(shape.leaf(i), writers.getColumnWriter(shape.leaf(i)), filtered.contains(i));
    }

    this.pages = store;
    this.columns = writers;
    return writers;
  }

  private void endGroup() throws IOException {
    if (pages == null || columns == null) {
      return;
    }

    file.startBlock(groupRows);
    columns.flush();
    pages.flushToFileWriter(file);
    for (Leaf leaf : leaves) {
      heldBytes += CHUNK_FOOTER_BYTES + leaf.addBloomFilter(file);
    }

    file.endBlock();
    columns.close();
    pages.close();
    this.pages = null;
    this.columns = null;
    this.groupRows = 0;
  }

  private static ParquetProperties properties(RowShape shape) {
    ParquetProperties.Builder builder =
        ParquetProperties.builder()
            .withWriterVersion(ParquetProperties.WriterVersion.PARQUET_2_0)
            .withPageRowCountLimit(PAGE_ROWS)
            .withMinRowCountForPageSizeCheck(SIZE_CHECK_ROWS)
            .withColumnIndexTruncateLength(BOUND_BYTES)
            .withStatisticsTruncateLength(4 * BOUND_BYTES)
            .withSizeStatisticsEnabled(false);
    // Times and ids are near their neighbours, so differences are smaller than a dictionary.
    for (NestedField field : shape.schema().columns()) {
      if (field.type() instanceof Types.LongType || field.type() instanceof Types.TimestampType) {
        builder.withDictionaryEncoding(field.name(), false);
      }
    }

    // But these two repeat for every row of a Kafka record.
    return builder
        .withDictionaryEncoding(Column.PUBLISH_NS.columnName(), true)
        .withDictionaryEncoding(Column.KAFKA_OFFSET.columnName(), true)
        .build();
  }

  /** One leaf of one row group. */
  private static final class Leaf {
    private final ColumnDescriptor descriptor;
    private final ColumnWriter writer;
    private final PrimitiveTypeName type;
    private final int presentLevel;
    private final boolean isRepeated;
    private final @Nullable LongSet hashes;
    private final BloomFilter hasher = new BlockSplitBloomFilter(0);
    private Binary last = Binary.EMPTY;
    private byte[] lastBytes = new byte[0];

    Leaf(ColumnDescriptor descriptor, ColumnWriter writer, boolean hasBloomFilter) {
      this.descriptor = descriptor;
      this.writer = writer;
      this.type = descriptor.getPrimitiveType().getPrimitiveTypeName();
      this.presentLevel = descriptor.getMaxDefinitionLevel();
      this.isRepeated = descriptor.getMaxRepetitionLevel() > 0;
      this.hashes = hasBloomFilter ? new LongOpenHashSet() : null;
    }

    void add(RowBytes row) {
      int repetition = 0;
      do {
        int level = row.nextByte();
        if (level == presentLevel) {
          addValue(row, repetition);
        } else {
          writer.writeNull(repetition, level);
        }

        repetition = isRepeated ? row.nextByte() : 0;
      } while (repetition > 0);
    }

    // Parquet's own filters have their size before the values are known, and so waste space.
    int addBloomFilter(ParquetFileWriter file) {
      if (hashes == null || hashes.isEmpty()) {
        return 0;
      }

      int bits = BlockSplitBloomFilter.optimalNumOfBits(hashes.size(), FALSE_POSITIVES);
      BloomFilter filter = new BlockSplitBloomFilter(bits / Byte.SIZE);
      hashes.forEach(filter::insertHash);
      file.addBloomFilter(descriptor.getPath()[0], filter);
      return filter.getBitsetSize();
    }

    private void addValue(RowBytes row, int repetition) {
      long number = row.nextNumber();
      switch (type) {
        case INT64 -> writer.write(number, repetition, presentLevel);
        case INT32 -> writer.write((int) number, repetition, presentLevel);
        case BOOLEAN -> writer.write(number != 0, repetition, presentLevel);
        case FLOAT -> writer.write(Float.intBitsToFloat((int) number), repetition, presentLevel);
        case DOUBLE -> writer.write(Double.longBitsToDouble(number), repetition, presentLevel);
        case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
            writer.write(nextBinary(row, (int) number), repetition, presentLevel);
      }

      if (hashes != null && type == PrimitiveTypeName.INT64) {
        hashes.add(hasher.hash(number));
      } else if (hashes != null && type == PrimitiveTypeName.BINARY) {
        hashes.add(hasher.hash(last));
      }
    }

    private Binary nextBinary(RowBytes row, int length) {
      int from = row.position();
      row.seek(from + length);
      if (!Arrays.equals(row.array(), from, from + length, lastBytes, 0, lastBytes.length)) {
        this.lastBytes = Arrays.copyOfRange(row.array(), from, from + length);
        this.last = Binary.fromConstantByteArray(lastBytes);
      }

      return last;
    }
  }
}
