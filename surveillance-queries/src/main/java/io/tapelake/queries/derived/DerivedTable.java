package io.tapelake.queries.derived;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.day.Shape;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The tables that a refresh keeps, in the order in which it commits them. */
@SuppressWarnings("ImmutableEnumChecker") // A shape never changes once it is built.
enum DerivedTable {
  QUOTES(Shapes.QUOTES, EventTable.MARKET_DATA),
  BARS(Shapes.BARS, EventTable.MARKET_DATA),
  TCA(Shapes.TCA, EventTable.MARKET_DATA, EventTable.ORDERS);

  // A refresh adds to rows that an earlier release wrote, so the rules are a format.
  private static final String RULES = "tapelake.derived-rules";
  private static final String RULES_VERSION = "1";
  private static final int ROW_GROUP_BYTES = 16 << 20;

  private final Schema schema;
  private final List<EventTable> sources;

  DerivedTable(Shape<?> shape, EventTable... sources) {
    this.schema = DerivedTables.schema(shape.fields());
    this.sources = List.of(sources);
  }

  String tableName() {
    return name().toLowerCase(Locale.ROOT);
  }

  List<EventTable> sources() {
    return sources;
  }

  /** By trading date, so that a day's deletes stay with its rows. */
  void create(Lake lake) {
    DerivedTables.createTable(
        lake,
        tableName(),
        schema,
        PartitionSpec.builderFor(schema).identity(Column.TRADING_DATE.columnName()).build(),
        Map.of(
            RULES,
            RULES_VERSION,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
            Integer.toString(ROW_GROUP_BYTES)));
  }

  @Nullable Table find(Lake lake) {
    try {
      return lake.catalog().loadTable(Lake.identifier(tableName()));
    } catch (NoSuchTableException e) {
      return null;
    }
  }

  /** Refuses a table that is someone else's, or whose rows would be misread or doubled. */
  Table loadWritable(Lake lake) {
    Table table = lake.catalog().loadTable(Lake.identifier(tableName()));
    if (!RULES_VERSION.equals(table.properties().get(RULES))) {
      throw refusal("its " + RULES + " is not " + RULES_VERSION);
    }

    if (table.specs().size() > 1) {
      throw refusal("its partitioning has been changed");
    }

    for (NestedField expected : schema.columns()) {
      NestedField actual = table.schema().findField(expected.name());
      if (actual == null || !actual.type().equals(expected.type())) {
        throw refusal("its column " + expected.name() + " has been changed");
      }
    }

    return table;
  }

  private TapelakeException refusal(String cause) {
    return new TapelakeException(
        "Cannot refresh table %s: %s. Rename or drop it, and it is made again."
            .formatted(tableName(), cause));
  }
}
