package io.tapelake.ingest;

import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.events.live.Selection;
import io.tapelake.reference.Enricher;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import io.tapelake.tables.StoredRows;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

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
    Table table = lake.tableOrRecorded(selection.table());
    Progress progress = Progress.of(table);
    StoredRows.scan(
        table,
        selection.table(),
        selection.columns(),
        filter(selection),
        (event, record) -> rows.accept(event));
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
}
