package io.tapelake.cli;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventValues;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints one table's events under its column names. */
final class EventPrinter {
  private final ResultPrinter printer;
  private final List<Column> leftOut;
  private List<Column> columns = List.of();

  EventPrinter(ResultPrinter printer, List<Column> leftOut) {
    this.printer = printer;
    this.leftOut = leftOut;
  }

  void print(String channel, Event event) {
    if (columns.isEmpty()) {
      // The other derived columns get their values from Kafka.
      this.columns =
          event.table().columns().stream()
              .filter(c -> !c.isDerived() || c == Column.TS || c == Column.CHANNEL)
              .filter(c -> !leftOut.contains(c))
              .toList();
      printer.start(columns.stream().map(Column::columnName).toList());
    }

    Map<String, Object> values = EventValues.of(event);
    values.put(Column.CHANNEL.columnName(), channel);
    values.putIfAbsent(Column.FLAGS.columnName(), List.of());
    values.putIfAbsent(Column.EXTRA.columnName(), Map.of());
    if (event.has(Column.TS_NS)) {
      Instant time = Instant.EPOCH.plusNanos(event.number(Column.TS_NS));
      values.put(
          Column.TS.columnName(), time.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC));
    }

    List<@Nullable Object> row = new ArrayList<>(columns.size());
    columns.forEach(column -> row.add(values.get(column.columnName())));
    printer.add(row);
  }
}
