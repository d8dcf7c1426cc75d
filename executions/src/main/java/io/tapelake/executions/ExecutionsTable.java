package io.tapelake.executions;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** The shape of {@code executions}, and reading it. */
final class ExecutionsTable {
  static final String FILL_ID = "fill_id";

  static final List<Column> PARTIES =
      List.of(
          Column.FIRM,
          Column.CLIENT_ID,
          Column.ACCOUNT,
          Column.TRADER,
          Column.DESK,
          Column.ALGO_ID);

  private static final List<Column> LEADING =
      List.of(Column.TS_NS, Column.TRADING_DATE, Column.VENUE, Column.SYMBOL, Column.SIDE);
  private static final List<Column> DETAILS =
      concat(
          List.of(
              Column.CURRENCY,
              Column.EXEC_ID,
              Column.ORDER_ID,
              Column.CLIENT_ORDER_ID,
              Column.VENUE_ORDER_ID,
              Column.MATCH_ID,
              Column.LIQUIDITY),
          PARTIES,
          List.of(Column.CAPACITY, Column.SOURCE_SYMBOL, Column.ISIN));

  /** The columns that come from whichever copy has them. */
  static final List<Column> COPIED = concat(LEADING, DETAILS, List.of());

  /** The columns that say where the first copy came from. */
  static final List<Column> PROVENANCE =
      List.of(
          Column.FLAGS,
          Column.CHANNEL,
          Column.SEQUENCE,
          Column.INGRESS_NS,
          Column.PUBLISH_NS,
          Column.KAFKA_TOPIC,
          Column.KAFKA_PARTITION,
          Column.KAFKA_OFFSET);

  static final Schema SCHEMA = schema();

  // A step deletes the rows that today's rules would have written, so the rules are a format.
  private static final String RULES = "tapelake.executions-rules";
  private static final String RULES_VERSION = "1";

  private ExecutionsTable() {}

  static void create(Lake lake) {
    DerivedTables.createTable(lake, Executions.TABLE, SCHEMA, Map.of(RULES, RULES_VERSION));
  }

  /** Refuses a table whose rows would be lost or misread. */
  static void requireWritable(Table table) {
    String rules = table.properties().get(RULES);
    if (!RULES_VERSION.equals(rules)) {
      throw refusal(table, "its " + RULES + " is " + rules + ", and not " + RULES_VERSION);
    }

    for (NestedField expected : SCHEMA.columns()) {
      NestedField actual = table.schema().findField(expected.name());
      if (actual == null || !actual.type().toString().equals(expected.type().toString())) {
        throw refusal(table, "it needs the column " + expected.name() + " " + expected.type());
      }
    }
  }

  /** Reads the table as it was last refreshed, as records of {@link #SCHEMA}. */
  static void scan(Table table, Expression filter, Consumer<Record> rows) {
    Record blank = GenericRecord.create(SCHEMA);
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).where(filter).build()) {
      for (Record stored : records) {
        rows.accept(copyInto(blank.copy(), stored));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Goes by name, since users may have added columns. */
  static Record copyInto(Record target, Record source) {
    SCHEMA.columns().forEach(field -> target.setField(field.name(), source.getField(field.name())));
    return target;
  }

  static Fill fill(Record row) {
    return new Fill(
        (String) row.getField(FILL_ID),
        (String) row.getField("exec_id"),
        (String) row.getField("order_id"),
        (String) row.getField("venue"),
        (String) row.getField("symbol"),
        (String) row.getField("side"),
        (BigDecimal) row.getField("price"),
        (BigDecimal) row.getField("quantity"),
        texts(row, "channels"),
        texts(row, "order_ids"),
        texts(row, "flags"));
  }

  /** The columns that list an event's copies. */
  static List<NestedField> copyLists() {
    Type texts = Types.ListType.ofRequired(0, Types.StringType.get());
    return List.of(
        NestedField.required(0, "channels", texts, "Every channel that carried a copy"),
        NestedField.required(0, "order_ids", texts, "The order_id of every copy"));
  }

  private static Schema schema() {
    Schema orders = DerivedTables.schemaOf(EventTable.ORDERS);
    Type text = Types.StringType.get();
    Type decimal = orders.findType(Column.LAST_PRICE.columnName());
    List<NestedField> fields = new ArrayList<>();
    fields.add(NestedField.required(0, FILL_ID, text, "Date, venue, ExecID, side and a hash"));
    fields.add(orders.findField(Column.TS.columnName()));
    LEADING.forEach(column -> fields.add(orders.findField(column.columnName())));
    fields.add(NestedField.optional(0, "price", decimal, "The price after any correction"));
    fields.add(NestedField.optional(0, "quantity", decimal, "The size after any correction"));
    DETAILS.forEach(column -> fields.add(orders.findField(column.columnName())));
    fields.add(NestedField.optional(0, "correction_exec_id", text, "The latest correction"));
    fields.add(
        NestedField.optional(0, "corrected_ns", Types.LongType.get(), "That correction's time"));
    fields.addAll(copyLists());
    PROVENANCE.forEach(column -> fields.add(orders.findField(column.columnName())));
    return DerivedTables.schema(fields);
  }

  private static List<String> texts(Record row, String name) {
    return ((List<?>) row.getField(name)).stream().map(Object::toString).toList();
  }

  private static List<Column> concat(List<Column> first, List<Column> second, List<Column> third) {
    return Stream.of(first, second, third).flatMap(List::stream).toList();
  }

  private static TapelakeException refusal(Table table, String cause) {
    return new TapelakeException("Cannot write to table " + table.name() + ": " + cause + ".");
  }
}
