package io.tapelake.queries.book;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * What a Parquet footer says of one row group's flat columns. A data file never changes, so this
 * may be kept and shared.
 *
 * @param firstRow its place in the file
 * @param chunks by Iceberg's field id
 */
record RowGroup(long firstRow, int rows, Map<Integer, Chunk> chunks) {
  private static final int TAIL = 8;
  private static final int MAGIC = 0x31524150;

  static List<RowGroup> read(FileIO io, DataFile file, Set<Integer> fieldIds) throws IOException {
    FileMetaData footer;
    try (SeekableInputStream in = io.newInputFile(file).newStream()) {
      long end = file.fileSizeInBytes() - TAIL;
      ByteBuffer tail = ByteBuffer.wrap(Chunk.bytes(in, end, TAIL)).order(ByteOrder.LITTLE_ENDIAN);
      int length = tail.getInt();
      if (tail.getInt() != MAGIC || length <= 0 || length > end) {
        throw new IOException("it is not a plain Parquet file");
      }

      footer =
          Util.readFileMetaData(new ByteArrayInputStream(Chunk.bytes(in, end - length, length)));
    }

    // Chunks come in the order of the schema's leaves.
    List<SchemaElement> leaves = footer.schema.stream().filter(SchemaElement::isSetType).toList();
    if (leaves.stream().noneMatch(SchemaElement::isSetField_id)) {
      throw new IOException("its columns have no field ids");
    }

    List<RowGroup> groups = new ArrayList<>();
    long firstRow = 0;
    for (org.apache.parquet.format.RowGroup group : footer.row_groups) {
      Map<Integer, Chunk> chunks = new HashMap<>();
      for (int i = 0; i < leaves.size(); i++) {
        if (fieldIds.contains(leaves.get(i).field_id)) {
          chunks.put(leaves.get(i).field_id, new Chunk(leaves.get(i), group.columns.get(i)));
        }
      }

      groups.add(new RowGroup(firstRow, Math.toIntExact(group.num_rows), chunks));
      firstRow += group.num_rows;
    }

    return groups;
  }

  Bounds bounds(int fieldId) {
    Chunk chunk = chunks.get(fieldId);
    return chunk == null ? Bounds.ALL_NULL : chunk.bounds;
  }
}
