package io.tapelake.compaction;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.io.InputFile;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Reads a Parquet file's rows as the bytes of a {@link RowShape}. Not thread-safe. */
final class RowReader {
  private static final PrimitiveConverter UNUSED = new PrimitiveConverter() {};

  /** Takes a row, which is valid until it returns. */
  interface Rows {
    /** {@code starts} has the position of each leaf in the row. */
    void accept(RowBytes row, int[] starts) throws IOException;
  }

  private final RowShape shape;
  private final @Nullable ColumnReader[] readers;
  private final PrimitiveTypeName[] types;
  private final int[] presentLevels;
  private final boolean[] repeated;
  private final int[] starts;
  private final RowBytes row = new RowBytes(1024);

  RowReader(RowShape shape) {
    this.shape = shape;
    this.readers = new ColumnReader[shape.leafCount()];
    this.types = new PrimitiveTypeName[readers.length];
    this.presentLevels = new int[readers.length];
    this.repeated = new boolean[readers.length];
    this.starts = new int[readers.length];
    for (int i = 0; i < readers.length; i++) {
      types[i] = shape.leaf(i).getPrimitiveType().getPrimitiveTypeName();
      presentLevels[i] = shape.leaf(i).getMaxDefinitionLevel();
      repeated[i] = shape.leaf(i).getMaxRepetitionLevel() > 0;
    }
  }

  /**
   * Gives all of the file's rows, whatever deletes there are.
   *
   * @return false, having given none, if the file's columns are not stored as the shape's are
   */
  boolean read(InputFile file, Rows rows) throws IOException {
    // Iceberg's reader ignores checksums. A copy would give damaged values new, good ones.
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification()
            .build();
    try (ParquetFileReader reader = ParquetFileReader.open(new ParquetInput(file), options)) {
      MessageType type = reader.getFileMetaData().getSchema();
      if (type.getFields().stream().anyMatch(field -> field.getId() == null)) {
        throw new TapelakeException(
            "Cannot rewrite " + file.location() + ": its columns have no Iceberg field ids.");
      }

      List<@Nullable ColumnDescriptor> stored = shape.leavesIn(type).orElse(null);
      for (int group = 0; stored != null && group < reader.getRowGroups().size(); group++) {
        BlockMetaData block = reader.getRowGroups().get(group);
        if (block.getRowCount() > 0) {
          try (PageReadStore pages = reader.readRowGroup(group)) {
            startGroup(stored, block, pages);
            for (long left = block.getRowCount(); left > 0; left--) {
              nextRow();
              rows.accept(row, starts);
            }
          }
        }
      }

      return stored != null;
    }
  }

  private void startGroup(
      List<@Nullable ColumnDescriptor> stored, BlockMetaData block, PageReadStore pages) {
    // Half of the columns are often empty, and need no decoding.
    Set<ColumnPath> allNull = new HashSet<>();
    for (ColumnChunkMetaData chunk : block.getColumns()) {
      if (!chunk.getStatistics().hasNonNullValue()
          && chunk.getStatistics().getNumNulls() == chunk.getValueCount()) {
        allNull.add(chunk.getPath());
      }
    }

    for (int i = 0; i < readers.length; i++) {
      ColumnDescriptor leaf = stored.get(i);
      readers[i] =
          leaf == null
                  || (presentLevels[i] == 1 && allNull.contains(ColumnPath.get(leaf.getPath())))
              ? null
              : new ColumnReaderImpl(leaf, pages.getPageReader(leaf), UNUSED, null);
    }
  }

  private void nextRow() {
    row.clear();
    for (int i = 0; i < readers.length; i++) {
      starts[i] = row.size();
      ColumnReader reader = readers[i];
      if (reader == null) {
        row.addByte(0);
      } else {
        nextEntry(i, reader);
        while (repeated[i] && reader.getCurrentRepetitionLevel() > 0) {
          row.addByte(reader.getCurrentRepetitionLevel());
          nextEntry(i, reader);
        }
      }

      if (repeated[i]) {
        row.addByte(0);
      }
    }
  }

  private void nextEntry(int leaf, ColumnReader reader) {
    int level = reader.getCurrentDefinitionLevel();
    row.addByte(level);
    if (level == presentLevels[leaf]) {
      switch (types[leaf]) {
        case INT64 -> row.addNumber(reader.getLong());
        case INT32 -> row.addNumber(reader.getInteger());
        case BOOLEAN -> row.addNumber(reader.getBoolean() ? 1 : 0);
        case FLOAT -> row.addNumber(Float.floatToRawIntBits(reader.getFloat()));
        case DOUBLE -> row.addNumber(Double.doubleToRawLongBits(reader.getDouble()));
        case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
          Binary value = reader.getBinary();
          row.addNumber(value.length());
          row.add(value.toByteBuffer());
        }
      }
    }

    reader.consume();
  }
}
