package io.tapelake.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Trino's views of what is now known. They name their columns, because Trino refuses a view whose
 * {@code *} has come to mean more. They have no owner, so they run with the reader's rights.
 */
final class ReferenceViews {
  static final String ORDERS = "orders_with_reference";

  private ReferenceViews() {}

  static void create(Lake lake) {
    for (ReferenceKind kind : ReferenceKind.values()) {
      DerivedTables.defineView(
          lake, kind.toString(), ReferenceTables.schema(kind), currentSql(kind));
    }

    Schema stored = lake.table(EventTable.ORDERS).schema();
    Schema instruments = ReferenceTables.schema(ReferenceKind.INSTRUMENTS);
    List<NestedField> fields = new ArrayList<>();
    EventTable.ORDERS
        .columns()
        .forEach(column -> fields.add(stored.findField(column.columnName())));
    if (fields.contains(null)) {
      // Someone has renamed or dropped a column, which the archive job reports.
      return;
    }

    for (String name : List.of("owner", "account_type", "stored_symbol", "instrument_currency")) {
      fields.add(NestedField.optional(0, name, Types.StringType.get()));
    }

    for (Field field : List.of(Field.TICK_SIZE, Field.MULTIPLIER, Field.PRICE_SCALE)) {
      fields.add(instruments.findField(field.columnName()));
    }

    DerivedTables.defineView(lake, ORDERS, DerivedTables.schema(fields), ordersSql());
  }

  static String currentSql(ReferenceKind kind) {
    String columns =
        ReferenceTables.schema(kind).columns().stream()
            .map(column -> '"' + column.name() + '"')
            .collect(Collectors.joining(", "));
    return """
    SELECT %s
    FROM (SELECT *, max(load_number) OVER (PARTITION BY %s) AS latest FROM %s)
    WHERE load_number = latest
    """
        .formatted(columns, kind.key().columnName(), kind.tableName());
  }

  static String ordersSql() {
    String columns =
        EventTable.ORDERS.columns().stream()
            .map(column -> expression(column) + " AS \"" + column.columnName() + '"')
            .collect(Collectors.joining(",\n  "));
    try (InputStream in = ReferenceViews.class.getResourceAsStream(ORDERS + ".sql")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8)
          .replace("${columns}", columns);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String expression(Column column) {
    return switch (column) {
      case SYMBOL -> "o.known_symbol";
      case ISIN -> "coalesce(o.isin, i.isin)";
      case TRADER -> "coalesce(o.decoded_trader, a.trader)";
      case DESK -> "coalesce(o.decoded_desk, a.desk)";
      default -> "o.\"" + column.columnName() + '"';
    };
  }
}
