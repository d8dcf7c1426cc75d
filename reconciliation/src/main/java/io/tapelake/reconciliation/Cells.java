package io.tapelake.reconciliation;

import static io.tapelake.events.Origin.HASH;

import io.tapelake.events.Column;
import io.tapelake.events.ColumnType;
import io.tapelake.events.EventTable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;

/** One scalar column of a Parquet file, a chunk of rows at a time. */
final class Cells extends PrimitiveConverter {
  final boolean[] present = new boolean[Chunk.ROWS];
  final long[] values = new long[Chunk.ROWS];

  private final Column column;
  private final @Nullable ColumnDescriptor descriptor;
  private final long nameHash;
  private final @Nullable Binary[] binaries;
  private @Nullable ColumnReader reader;
  private long[] dictionaryValues = new long[0];
  private Binary[] dictionaryBinaries = new Binary[0];
  private int row;
  private long textHash;
  private @Nullable String text;

  /**
   * Starts before the first row group.
   *
   * @param descriptor null if the file lacks the column
   */
  Cells(EventTable table, Column column, @Nullable ColumnDescriptor descriptor) {
    this.column = column;
    this.descriptor = descriptor;
    this.nameHash = Fields.hash(column.columnName());
    boolean isKept = table != EventTable.MARKET_DATA || column == Column.CHANNEL;
    this.binaries = new Binary[isKept && !column.type().isNumber() ? Chunk.ROWS : 0];
  }

  void start(PageReadStore pages, Map<ColumnPath, ColumnChunkMetaData> chunks) {
    Arrays.fill(present, false);
    this.reader = null;
    if (descriptor == null) {
      return;
    }

    ColumnChunkMetaData chunk = chunks.get(ColumnPath.get(descriptor.getPath()));
    if (chunk == null || chunk.getStatistics().getNumNulls() != chunk.getValueCount()) {
      this.reader = new ColumnReaderImpl(descriptor, pages.getPageReader(descriptor), this, null);
    }
  }

  /** Reads the next rows, and adds this column's part of the digest to their sums. */
  void read(int rows, long[] sums) {
    ColumnReader source = reader;
    if (source == null) {
      return;
    }

    int defined = source.getDescriptor().getMaxDefinitionLevel();
    for (int i = 0; i < rows; i++) {
      present[i] = source.getCurrentDefinitionLevel() == defined;
      if (present[i]) {
        this.row = i;
        source.writeCurrentValueToConverter();
      }

      source.consume();
    }

    for (int i = column.isDerived() ? rows : 0; i < rows; i++) {
      if (present[i]) {
        sums[i] += HASH.hashLongLongToLong(nameHash, values[i]);
      }
    }
  }

  /** In {@code market_data}, only {@code channel} keeps its bytes. */
  byte @Nullable [] bytes(int at) {
    return present[at] ? Objects.requireNonNull(binaries[at]).getBytes() : null;
  }

  @Nullable String text(int at) {
    if (!present[at]) {
      return null;
    }

    if (text == null || textHash != values[at]) {
      this.text = Objects.requireNonNull(binaries[at]).toStringUsingUTF8();
      this.textHash = values[at];
    }

    return text;
  }

  @Override
  public boolean hasDictionarySupport() {
    return !column.type().isNumber();
  }

  @Override
  public void setDictionary(Dictionary dictionary) {
    this.dictionaryBinaries = new Binary[dictionary.getMaxId() + 1];
    this.dictionaryValues = new long[dictionaryBinaries.length];
    for (int id = 0; id < dictionaryBinaries.length; id++) {
      dictionaryBinaries[id] = dictionary.decodeToBinary(id);
      dictionaryValues[id] = valueOf(dictionaryBinaries[id]);
    }
  }

  @Override
  public void addValueFromDictionary(int id) {
    values[row] = dictionaryValues[id];
    if (binaries.length > 0) {
      binaries[row] = dictionaryBinaries[id];
    }
  }

  @Override
  public void addBinary(Binary value) {
    values[row] = valueOf(value);
    if (binaries.length > 0) {
      binaries[row] = value.copy();
    }
  }

  @Override
  public void addBoolean(boolean value) {
    values[row] = value ? 1 : 0;
  }

  @Override
  public void addInt(int value) {
    values[row] = value;
  }

  @Override
  public void addLong(long value) {
    values[row] = value;
  }

  // Some engines write decimals as bytes.
  private long valueOf(Binary value) {
    return column.type() == ColumnType.DECIMAL
        ? new BigInteger(value.getBytes()).longValueExact()
        : HASH.hashBytesToLong(value.getBytes());
  }
}
