package io.tapelake.alerting;

import io.tapelake.detection.Alert;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import io.tapelake.tables.StoredRows;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/** The table {@code alerts}, and its view {@code current_alerts}. */
public final class StoredAlerts {
  private static final EventTable ALERTS = EventTable.ALERTS;

  private StoredAlerts() {}

  public static void createView(Lake lake) {
    String columns =
        ALERTS.columns().stream()
            .map(column -> '"' + column.columnName() + '"')
            .collect(Collectors.joining(", "));

    // An alert never changes its day, and naming it lets a filter on the day skip files.
    DerivedTables.defineView(
        lake,
        "current_alerts",
        DerivedTables.schemaOf(ALERTS),
        """
        SELECT %s
        FROM (
          SELECT *, row_number() OVER (
            PARTITION BY trading_date, alert_id ORDER BY version DESC, kafka_offset DESC) AS age
          FROM alerts)
        WHERE age = 1
        """
            .formatted(columns));
  }

  /** Every version of a day's alerts in the order of publication, also those still in Kafka. */
  public static List<Alert> of(KafkaSettings kafka, Lake lake, LocalDate date) {
    record Row(long offset, Event event) {}

    Table table = lake.table(ALERTS);
    List<Row> stored = new ArrayList<>();
    StoredRows.scan(
        table,
        ALERTS,
        ALERTS.columns(),
        Expressions.equal(Column.TRADING_DATE.columnName(), date.toString()),
        (event, record) ->
            stored.add(new Row((Long) record.getField(Column.KAFKA_OFFSET.columnName()), event)));
    stored.sort((a, b) -> Long.compare(a.offset(), b.offset()));

    List<Alert> alerts = new ArrayList<>();
    stored.forEach(row -> alerts.add(AlertRows.alert(row.event())));
    Progress progress = Progress.of(table);
    TopicReader.read(
        kafka,
        ALERTS,
        partition -> progress.next(partition.topic(), partition.partition()),
        batch ->
            batch.events().stream()
                .map(AlertRows::alert)
                .filter(alert -> alert.tradingDate().equals(date))
                .forEach(alerts::add));
    return alerts;
  }
}
