package io.tapelake.executions;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The trades in one snapshot of {@code orders}, a file at a time. Filters only save work: they rule
 * out files and row groups, and the caller checks each row.
 */
final class OrderFiles {
  private static final String DATE = Column.TRADING_DATE.columnName();
  private static final Expression TRADES =
      Expressions.in(Column.EVENT_TYPE.columnName(), Trade.TYPES);
  private static final List<Column> COLUMNS =
      Stream.of(
              Copies.COLUMNS,
              ExecutionsTable.COPIED,
              ExecutionsTable.PROVENANCE,
              List.of(Column.REF_EXEC_ID, Column.SENDING_NS))
          .flatMap(List::stream)
          .distinct()
          .toList();

  private final Table table;
  private final @Nullable Snapshot snapshot;
  private final Schema projection;

  /** Reads the table as it was last refreshed. */
  OrderFiles(Table table) {
    this(table, table.currentSnapshot());
  }

  OrderFiles(Table table, @Nullable Snapshot snapshot) {
    List<NestedField> fields = new ArrayList<>();
    for (Column column : COLUMNS) {
      NestedField field = table.schema().findField(column.columnName());
      if (field == null) {
        throw new TapelakeException(
            "Cannot read fills from " + table.name() + ": it has no " + column.columnName() + ".");
      }

      fields.add(field);
    }

    fields.add(MetadataColumns.ROW_POSITION);
    this.table = table;
    this.snapshot = snapshot;
    this.projection = new Schema(fields);
  }

  /** Trading dates from one epoch day to another. A range around {@link Trade#NO_DAY} is null. */
  static Expression days(long from, long to) {
    return from <= Trade.NO_DAY + References.REACH_DAYS
        ? Expressions.isNull(DATE)
        : Expressions.and(
            Expressions.greaterThanOrEqual(DATE, (int) from),
            Expressions.lessThanOrEqual(DATE, (int) to));
  }

  /** Oldest first. */
  List<FileScanTask> plan(Expression filter) {
    if (snapshot == null) {
      return List.of();
    }

    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        table
            .newScan()
            .useSnapshot(snapshot.snapshotId())
            .filter(Expressions.and(TRADES, filter))
            .planFiles()) {
      tasks.forEach(files::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    files.sort(Comparator.comparingLong(OrderFiles::sequence));
    return files;
  }

  /** No row of the file was committed after this, since a rewrite never lowers it. */
  static long sequence(FileScanTask file) {
    return Objects.requireNonNullElse(file.file().dataSequenceNumber(), Long.MAX_VALUE);
  }

  void scan(Expression filter, Consumer<Trade> trades) {
    plan(filter).forEach(file -> read(file, filter, trades));
  }

  void read(FileScanTask file, Expression filter, Consumer<Trade> trades) {
    GenericDeleteFilter deletes =
        new GenericDeleteFilter(table.io(), file, table.schema(), projection);
    Schema schema = deletes.requiredSchema();
    CloseableIterable<Record> stored =
        Parquet.read(table.io().newInputFile(file.file()))
            .project(schema)
            .filter(Expressions.and(TRADES, filter))
            .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type))
            .build();
    try (CloseableIterable<Record> records = deletes.filter(stored)) {
      for (Record record : records) {
        // A row that was inserted through SQL has no place in Kafka, and no offsets cover it.
        if (field(record, Column.EVENT_TYPE) instanceof String type
            && Trade.TYPES.contains(type)
            && field(record, Column.KAFKA_TOPIC) instanceof String topic
            && field(record, Column.KAFKA_PARTITION) instanceof Integer partition
            && field(record, Column.KAFKA_OFFSET) instanceof Long offset) {
          long position = (Long) record.getField(MetadataColumns.ROW_POSITION.name());
          trades.accept(
              new Trade(
                  event(record),
                  Objects.toString(field(record, Column.CHANNEL), ""),
                  (Long) field(record, Column.PUBLISH_NS),
                  new Trade.Place(topic, partition, offset),
                  new Trade.Row(file.file().location(), position)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Event event(Record record) {
    Event event = new Event(EventTable.ORDERS);
    for (Column column : COLUMNS) {
      Object value = column.isDerived() ? null : field(record, column);
      if (value instanceof String text) {
        event.set(column, text);
      } else if (value instanceof BigDecimal decimal) {
        event.set(column, decimal.unscaledValue().longValueExact());
      } else if (value instanceof Long number) {
        event.set(column, number.longValue());
      } else if (value instanceof LocalDate date) {
        event.set(column, date.toEpochDay());
      } else if (value instanceof List<?> flags) {
        flags.forEach(flag -> event.flag(flag.toString()));
      }
    }

    return event;
  }

  private static @Nullable Object field(Record record, Column column) {
    return record.getField(column.columnName());
  }
}
