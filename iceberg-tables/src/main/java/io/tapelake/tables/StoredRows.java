package io.tapelake.tables;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ByteBuffers;

/** Reads a table's rows back as the events that were published, without Trino. */
public final class StoredRows {
  private StoredRows() {}

  /**
   * Reads the table as it was last loaded or refreshed, in no order. Mapped columns return to
   * {@code extra}.
   *
   * @param rows takes each event with its record, which alone has the {@linkplain Column#isDerived
   *     derived} columns
   */
  public static void scan(
      Table table,
      EventTable events,
      List<Column> columns,
      Expression filter,
      BiConsumer<Event, Record> rows) {
    Mappings mappings = Mappings.of(table, table.schema(), events);
    List<String> names = new ArrayList<>();
    columns.forEach(column -> names.add(column.columnName()));
    if (columns.contains(Column.EXTRA)) {
      mappings.columns().forEach(column -> names.add(column.name()));
    }

    try (CloseableIterable<Record> records =
        IcebergGenerics.read(table).select(names).where(filter).build()) {
      for (Record record : records) {
        rows.accept(event(events, columns, mappings, record), record);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Event event(
      EventTable events, List<Column> columns, Mappings mappings, Record record) {
    Event event = new Event(events);
    for (Column column : columns) {
      Object value = record.getField(column.columnName());
      if (column == Column.EXTRA) {
        set(event, column, mappings.decodedExtra(record));
      } else if (column == Column.FLAGS) {
        set(event, column, Mappings.decodedFlags(record));
      } else if (value != null && !column.isDerived()) {
        set(event, column, value);
      }
    }

    return event;
  }

  private static void set(Event event, Column column, Object value) {
    switch (column.type()) {
      case LONG, INT -> event.set(column, ((Number) value).longValue());
      case DECIMAL -> event.set(column, ((BigDecimal) value).unscaledValue().longValueExact());
      case DATE -> event.set(column, ((LocalDate) value).toEpochDay());
      case BOOLEAN -> event.set(column, (boolean) value);
      case STRING -> event.set(column, value.toString());
      case BYTES -> event.set(column, ByteBuffers.toByteArray((ByteBuffer) value));
      case LIST -> ((List<?>) value).forEach(flag -> event.flag(flag.toString()));
      case MAP -> ((Map<?, ?>) value).forEach((k, v) -> event.extra(k.toString(), v.toString()));
      case TIMESTAMP -> throw new IllegalArgumentException(column + " is derived");
    }
  }
}
