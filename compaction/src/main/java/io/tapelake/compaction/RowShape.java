package io.tapelake.compaction;

import io.tapelake.events.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * The columns of rewritten files, and the bytes that stand for a row on its way there.
 *
 * <p>A row is each Parquet leaf in turn: a definition level, then the value if there is one. A
 * repeated leaf has a repetition level before each further entry, and a 0 after the last. So any
 * nesting is copied exactly, and no object is made for a row.
 */
final class RowShape {
  private final Schema schema;
  private final MessageType type;
  private final ColumnDescriptor[] leaves;

  RowShape(Schema schema) {
    this.schema = schema;
    this.type = ParquetSchemaUtil.convert(schema, "table");
    this.leaves = type.getColumns().toArray(ColumnDescriptor[]::new);
  }

  Schema schema() {
    return schema;
  }

  MessageType type() {
    return type;
  }

  int leafCount() {
    return leaves.length;
  }

  ColumnDescriptor leaf(int index) {
    return leaves[index];
  }

  /** The index of a column that is not nested, or -1 if there is none. */
  int indexOf(Column column) {
    String[] path = {column.columnName()};
    return IntStream.range(0, leaves.length)
        .filter(index -> Arrays.equals(leaves[index].getPath(), path))
        .findFirst()
        .orElse(-1);
  }

  /**
   * For each leaf, the file's own, or null where the file is older than the column.
   *
   * @return empty if the file stores a column in another way, as after a change of type
   */
  Optional<List<@Nullable ColumnDescriptor>> leavesIn(MessageType file) {
    Map<Integer, Type> stored = new HashMap<>();
    file.getFields().forEach(field -> stored.put(field.getId().intValue(), field));
    List<@Nullable ColumnDescriptor> found = new ArrayList<>();
    for (Type field : type.getFields()) {
      Type theirs = stored.get(field.getId().intValue());
      if (theirs == null && field.isRepetition(Repetition.OPTIONAL)) {
        leavesOf(field).forEach(unused -> found.add(null));
      } else if (theirs != null && outline(theirs).equals(outline(field))) {
        found.addAll(leavesOf(theirs));
      } else {
        return Optional.empty();
      }
    }

    return Optional.of(found);
  }

  private static List<ColumnDescriptor> leavesOf(Type field) {
    return new MessageType("table", field).getColumns();
  }

  /** All about a column but its names. */
  private static List<@Nullable Object> outline(Type field) {
    List<@Nullable Object> parts = new ArrayList<>();
    parts.add(field.getRepetition());
    parts.add(field.getId());
    if (field.isPrimitive()) {
      parts.add(field.asPrimitiveType().getPrimitiveTypeName());
      parts.add(field.asPrimitiveType().getTypeLength());
      parts.add(field.getLogicalTypeAnnotation());
    } else {
      field.asGroupType().getFields().forEach(child -> parts.add(outline(child)));
    }

    return parts;
  }
}
