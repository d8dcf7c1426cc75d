package io.tapelake.tables;

import io.tapelake.events.EventTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A column that a table has now.
 *
 * @param tag the key of {@code extra} that fills it, if it is mapped
 */
public record TableColumn(
    String name, String type, boolean isBuiltIn, @Nullable String tag, @Nullable String meaning) {

  public static List<TableColumn> of(Lake lake, EventTable events) {
    Table table = lake.table(events);
    Map<Integer, MappedColumn> mapped = Mappings.of(table, table.schema(), events).byId();
    List<TableColumn> columns = new ArrayList<>();
    for (NestedField field : table.schema().columns()) {
      MappedColumn column = mapped.get(field.fieldId());
      columns.add(
          new TableColumn(
              field.name(),
              MappedType.nameOf(field.type()),
              events.column(field.name()) != null,
              column == null ? null : column.tag(),
              field.doc()));
    }

    return columns;
  }
}
