package io.tapelake.ingest;

import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.events.live.Selection;
import io.tapelake.reference.Enricher;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Mappings;
import io.tapelake.tables.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ByteBuffers;

/** Reads events back, so that a decoder can go on where an earlier file or run stopped. */
final class StoredEvents {
  private StoredEvents() {}

  /** Gives rows as their decoder gave them, without what reference data changed. */
  static void replay(KafkaSettings kafka, Lake lake, Selection selection, Consumer<Event> rows) {
    List<Column> columns = new ArrayList<>(selection.columns());
    if (selection.table().has(Column.EXTRA) && !columns.contains(Column.EXTRA)) {
      columns.add(Column.EXTRA);
    }

    read(
        kafka,
        lake,
        new Selection(selection.table(), columns, selection.among(), selection.day()),
        row -> rows.accept(Enricher.asDecoded(row)));
  }

  /** One snapshot of the table, and then Kafka from where that snapshot ends. */
  private static void read(
      KafkaSettings kafka, Lake lake, Selection selection, Consumer<Event> rows) {
    Table table = lake.table(selection.table());
    Progress progress = Progress.of(table);
    Mappings mappings = Mappings.of(table, table.schema(), selection.table());
    List<String> names = new ArrayList<>();
    selection.columns().forEach(column -> names.add(column.columnName()));
    if (selection.columns().contains(Column.EXTRA)) {
      mappings.columns().forEach(column -> names.add(column.name()));
    }

    try (CloseableIterable<Record> records =
        IcebergGenerics.read(table).select(names).where(filter(selection)).build()) {
      for (Record record : records) {
        rows.accept(event(selection, mappings, record));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    TopicReader.read(
        kafka,
        selection.table(),
        partition -> progress.next(partition.topic(), partition.partition()),
        batch ->
            batch.events().stream()
                .filter(event -> matches(selection, batch, event))
                .forEach(rows));
  }

  private static Expression filter(Selection selection) {
    LocalDate day = selection.day();
    Expression filter =
        day == null
            ? Expressions.alwaysTrue()
            : Expressions.equal(Column.TRADING_DATE.columnName(), day.toString());
    for (Map.Entry<Column, Set<String>> among : selection.among().entrySet()) {
      filter =
          Expressions.and(filter, Expressions.in(among.getKey().columnName(), among.getValue()));
    }

    return filter;
  }

  private static boolean matches(Selection selection, Batch batch, Event event) {
    for (Map.Entry<Column, Set<String>> among : selection.among().entrySet()) {
      String value =
          among.getKey() == Column.CHANNEL ? batch.channel() : event.string(among.getKey());
      if (value == null || !among.getValue().contains(value)) {
        return false;
      }
    }

    LocalDate day = selection.day();
    return day == null
        || (event.has(Column.TRADING_DATE)
            && event.number(Column.TRADING_DATE) == day.toEpochDay());
  }

  private static Event event(Selection selection, Mappings mappings, Record record) {
    Event event = new Event(selection.table());
    for (Column column : selection.columns()) {
      Object value = record.getField(column.columnName());
      if (column == Column.EXTRA) {
        set(event, column, mappings.decodedExtra(record));
      } else if (column == Column.FLAGS) {
        set(event, column, Mappings.decodedFlags(record));
      } else if (value != null) {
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
