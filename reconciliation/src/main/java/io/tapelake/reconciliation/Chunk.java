package io.tapelake.reconciliation;

import static io.tapelake.events.Origin.HASH;

import io.tapelake.events.Column;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.parquet.VectorizedReader;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a Parquet file, read a column at a time, and a view of one of them. Each read
 * overwrites the rows before.
 */
final class Chunk implements VectorizedReader<Chunk>, Fields {
  static final int ROWS = 4096;

  private final Map<Column, Cells> cells = new EnumMap<>(Column.class);
  private final @Nullable RepeatedCells repeated;
  private final long[] sums = new long[ROWS];
  private int size;
  private int row;

  Chunk(StoredTable table, List<Column> columns, MessageType file) {
    for (Column column : columns) {
      if (!column.type().isRepeated()) {
        Type type = stored(file, table.field(column));
        ColumnDescriptor descriptor =
            type == null ? null : file.getColumnDescription(new String[] {type.getName()});
        cells.put(column, new Cells(table.events(), column, descriptor));
      }
    }

    this.repeated = columns.contains(Column.EXTRA) ? new RepeatedCells(table, file) : null;
  }

  /** The file's column for a field, whatever it was called when the file was written. */
  static @Nullable Type stored(MessageType file, NestedField field) {
    for (Type type : file.getFields()) {
      if (type.getId() != null && type.getId().intValue() == field.fieldId()) {
        return type;
      }
    }

    return null;
  }

  int size() {
    return size;
  }

  Chunk at(int index) {
    this.row = index;
    return this;
  }

  /** What {@code EventDigest} gives for the row, if all of its columns were read. */
  long digest() {
    return HASH.hashLongLongToLong(sums[row], 0);
  }

  String channel() {
    return Objects.requireNonNullElse(text(Column.CHANNEL), "");
  }

  long publishNs() {
    return value(Column.PUBLISH_NS);
  }

  @Override
  public boolean has(Column column) {
    Cells read = cells.get(column);
    return read != null && read.present[row];
  }

  @Override
  public long value(Column column) {
    Cells read = cells.get(column);
    return read != null && read.present[row] ? read.values[row] : 0;
  }

  @Override
  public byte @Nullable [] bytes(Column column) {
    return Objects.requireNonNull(cells.get(column)).bytes(row);
  }

  @Override
  public @Nullable String text(Column column) {
    return Objects.requireNonNull(cells.get(column)).text(row);
  }

  @Override
  public Chunk read(Chunk unused, int rows) {
    Arrays.fill(sums, 0);
    cells.values().forEach(column -> column.read(rows, sums));
    if (repeated != null) {
      repeated.read(rows, sums);
    }

    this.size = rows;
    return this;
  }

  @Override
  public void setRowGroupInfo(PageReadStore pages, Map<ColumnPath, ColumnChunkMetaData> chunks) {
    cells.values().forEach(column -> column.start(pages, chunks));
    if (repeated != null) {
      repeated.start(pages);
    }
  }

  @Override
  public void setBatchSize(int rows) {}

  @Override
  public void close() {}
}
