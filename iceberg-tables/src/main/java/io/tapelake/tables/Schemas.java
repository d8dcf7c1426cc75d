package io.tapelake.tables;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** The Iceberg shape of the event tables, which follows from their {@link Column}s. */
final class Schemas {
  private Schemas() {}

  static Schema of(EventTable table) {
    AtomicInteger ids = new AtomicInteger();
    List<NestedField> fields = new ArrayList<>();
    for (Column column : table.columns()) {
      fields.add(field(column, ids));
    }

    return new Schema(fields);
  }

  /** By day alone: streaming into buckets as well makes many small files, and is slow. */
  static PartitionSpec spec(Schema schema) {
    return schema.findField(Column.TS.columnName()) == null
        ? PartitionSpec.unpartitioned()
        : PartitionSpec.builderFor(schema).day(Column.TS.columnName()).build();
  }

  static Map<String, String> properties(EventTable table) {
    Map<String, String> properties = new HashMap<>();
    properties.put(TableProperties.FORMAT_VERSION, "2");
    properties.put(TableProperties.PARQUET_COMPRESSION, "zstd");
    properties.put(TableProperties.COMMIT_NUM_RETRIES, "10");
    // Each commit writes the whole snapshot list again.
    properties.put(TableProperties.METADATA_COMPRESSION, "gzip");
    properties.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
    // Bounds on free text prune nothing, and would copy it into the manifests.
    for (Column column : List.of(Column.RAW, Column.TEXT)) {
      if (table.has(column)) {
        properties.put(
            TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + column.columnName(), "counts");
      }
    }

    return properties;
  }

  /**
   * The part of the table's schema that batches fill. Optional columns that users added stay null.
   *
   * @throws TapelakeException if a change to the table would lose or misread a column
   */
  static Schema writable(Table table, EventTable events) {
    List<NestedField> fields = new ArrayList<>();
    for (Column column : events.columns()) {
      NestedField expected = field(column, new AtomicInteger());
      NestedField actual = table.schema().findField(column.columnName());
      if (actual == null || !sameShape(actual, expected)) {
        throw refusal(table, "it needs the column " + expected.name() + " " + expected.type());
      }

      fields.add(actual);
    }

    for (NestedField field : table.schema().columns()) {
      if (field.isRequired() && events.column(field.name()) == null) {
        throw refusal(table, "its required column " + field.name() + " would have no value");
      }
    }

    Schema schema = new Schema(fields);
    if (!table.spec().compatibleWith(spec(schema))) {
      throw refusal(table, "its partitioning for new files has been changed");
    }

    return schema;
  }

  private static boolean sameShape(NestedField actual, NestedField expected) {
    return actual.isOptional() == expected.isOptional()
        && renumbered(actual.type()).equals(renumbered(expected.type()));
  }

  private static Type renumbered(Type type) {
    return TypeUtil.assignFreshIds(type, new AtomicInteger()::incrementAndGet);
  }

  private static NestedField field(Column column, AtomicInteger ids) {
    int id = ids.incrementAndGet();
    Type text = Types.StringType.get();
    Type type =
        switch (column.type()) {
          case LONG -> Types.LongType.get();
          case INT -> Types.IntegerType.get();
          case DECIMAL -> Types.DecimalType.of(Decimals.PRECISION, Decimals.SCALE);
          case DATE -> Types.DateType.get();
          case TIMESTAMP -> Types.TimestampType.withZone();
          case BOOLEAN -> Types.BooleanType.get();
          case STRING -> text;
          case BYTES -> Types.BinaryType.get();
          case LIST -> Types.ListType.ofRequired(ids.incrementAndGet(), text);
          case MAP ->
              Types.MapType.ofRequired(ids.incrementAndGet(), ids.incrementAndGet(), text, text);
        };
    return column.type().isRepeated()
        ? NestedField.required(id, column.columnName(), type, column.description())
        : NestedField.optional(id, column.columnName(), type, column.description());
  }

  private static TapelakeException refusal(Table table, String cause) {
    return new TapelakeException("Cannot write to table " + table.name() + ": " + cause + ".");
  }
}
