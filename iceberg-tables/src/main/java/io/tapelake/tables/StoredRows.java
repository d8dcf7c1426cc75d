package io.tapelake.tables;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;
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
    List<String> names = names(table, events, columns);
    give(
        table,
        events,
        columns,
        IcebergGenerics.read(table).select(names).where(filter).build(),
        rows);
  }

  /** The same for all rows of one file that are not deleted. */
  public static void scan(
      Table table,
      EventTable events,
      List<Column> columns,
      FileScanTask file,
      BiConsumer<Event, Record> rows) {
    give(
        table,
        events,
        columns,
        records(table, file, table.schema().select(names(table, events, columns))),
        rows);
  }

  /** A file's rows that are not deleted. Columns that deletes need come after those asked for. */
  public static CloseableIterable<Record> records(Table table, FileScanTask file, Schema wanted) {
    if (file.file().format() != FileFormat.PARQUET) {
      throw new TapelakeException(
          "Cannot read " + file.file().location() + ": it is not a Parquet file.");
    }

    GenericDeleteFilter deletes = new GenericDeleteFilter(table.io(), file, table.schema(), wanted);
    Schema schema = deletes.requiredSchema();
    return deletes.filter(
        Parquet.read(table.io().newInputFile(file.file()))
            .project(schema)
            .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
            .build());
  }

  /**
   * For a copy of a file, which must keep dropped columns: receipts' digests cover their values.
   */
  public static Schema everyColumn(Table table) {
    Map<Integer, NestedField> dropped = new TreeMap<>();
    for (Schema past : new TreeMap<>(table.schemas()).values()) {
      for (NestedField field : past.columns()) {
        int id = field.fieldId();
        if (table.schema().findField(id) == null) {
          dropped.put(id, NestedField.optional(id, "_tapelake_dropped_" + id, field.type()));
        }
      }
    }

    List<NestedField> fields = new ArrayList<>(table.schema().columns());
    fields.addAll(dropped.values());
    return new Schema(fields);
  }

  private static List<String> names(Table table, EventTable events, List<Column> columns) {
    List<String> names = new ArrayList<>();
    columns.forEach(column -> names.add(column.columnName()));
    if (columns.contains(Column.EXTRA)) {
      Mappings.of(table, table.schema(), events)
          .columns()
          .forEach(column -> names.add(column.name()));
    }

    return names;
  }

  private static void give(
      Table table,
      EventTable events,
      List<Column> columns,
      CloseableIterable<Record> records,
      BiConsumer<Event, Record> rows) {
    Mappings mappings = Mappings.of(table, table.schema(), events);
    try (records) {
      for (Record record : records) {
        rows.accept(event(events, columns, mappings, record), record);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The event of a record that has these columns, and with {@code extra} the mapped ones. */
  public static Event event(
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
