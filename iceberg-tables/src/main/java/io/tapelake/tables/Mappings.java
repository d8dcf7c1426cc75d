package io.tapelake.tables;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A table's mapped columns, and the way back from a stored row to the event that was decoded.
 *
 * <p>Each mapping is a table property named by field id, so it follows a rename and ends with a
 * drop, whichever engine makes them. The property outlives its column, for old snapshots.
 */
public final class Mappings {
  /** The flag of a row with a tag that its column cannot hold. Only the writer sets it. */
  public static final String NOT_CONVERTED = "NOT_CONVERTED";

  private final Map<Integer, MappedColumn> byId;

  private Mappings(Map<Integer, MappedColumn> byId) {
    this.byId = Collections.unmodifiableMap(byId);
  }

  /** Those in one of the table's schemas: the current one, or an old snapshot's. */
  public static Mappings of(Table table, Schema schema, EventTable events) {
    Map<Integer, MappedColumn> byId = new LinkedHashMap<>();
    for (NestedField field : schema.columns()) {
      String tag = table.properties().get(property(field.fieldId()));
      MappedType type = tag == null ? null : MappedType.of(field.type());
      if (tag != null
          && type != null
          && events.has(Column.EXTRA)
          && events.column(field.name()) == null
          && byId.values().stream().noneMatch(earlier -> earlier.tag().equals(tag))) {
        byId.put(field.fieldId(), new MappedColumn(events, field.name(), tag, type));
      }
    }

    return new Mappings(byId);
  }

  public List<MappedColumn> columns() {
    return List.copyOf(byId.values());
  }

  /** What {@code extra} held as decoded. The row must have it and all of {@link #columns}. */
  public Map<String, String> decodedExtra(Record row) {
    Map<String, String> extra = new LinkedHashMap<>();
    ((Map<?, ?>) row.getField(Column.EXTRA.columnName()))
        .forEach((key, value) -> extra.put(key.toString(), value.toString()));
    for (MappedColumn column : byId.values()) {
      Object value = row.getField(column.name());
      if (value != null) {
        extra.putIfAbsent(column.tag(), TagValues.usualText(value));
      }
    }

    return extra;
  }

  /** What {@code flags} held as decoded. */
  public static List<String> decodedFlags(Record row) {
    return ((List<?>) row.getField(Column.FLAGS.columnName()))
        .stream().map(Object::toString).filter(flag -> !flag.equals(NOT_CONVERTED)).toList();
  }

  static String property(int fieldId) {
    return "tapelake.column." + fieldId + ".tag";
  }

  Map<Integer, MappedColumn> byId() {
    return byId;
  }
}
