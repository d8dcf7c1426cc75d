package io.tapelake.tables;

import com.google.protobuf.ByteString;
import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The columns of new data files: the built-in ones, and then the mapped ones.
 *
 * @param mapped by field id
 * @param idsByTag the field id of each mapped tag
 */
record Layout(
    EventTable events,
    Schema schema,
    MetricsConfig metrics,
    Map<Integer, MappedColumn> mapped,
    Map<ByteString, Integer> idsByTag) {

  static Layout of(Table table, EventTable events) {
    List<NestedField> fields = new ArrayList<>(Schemas.writable(table, events).columns());
    Map<Integer, MappedColumn> mapped = Mappings.of(table, table.schema(), events).byId();
    Map<ByteString, Integer> idsByTag = new HashMap<>();
    mapped.forEach(
        (id, column) -> {
          fields.add(NestedField.optional(id, column.name(), column.type().iceberg()));
          idsByTag.put(ByteString.copyFromUtf8(column.tag()), id);
        });
    return new Layout(events, new Schema(fields), MetricsConfig.forTable(table), mapped, idsByTag);
  }

  /** The column of a batch that holds a field's values. */
  Column source(int fieldId) {
    MappedColumn column = mapped.get(fieldId);
    return column == null
        ? Objects.requireNonNull(events.column(schema.findField(fieldId).name()))
        : column.type().carrier();
  }

  int id(Column builtIn) {
    return schema.findField(builtIn.columnName()).fieldId();
  }
}
