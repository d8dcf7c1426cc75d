package io.tapelake.alerting;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Alert.EventRef;
import io.tapelake.detection.Alert.Measurement;
import io.tapelake.detection.Rule;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An alert as a row of {@code alerts}, and back. Its nested parts are JSON, a stored format. */
public final class AlertRows {
  private static final ObjectMapper JSON = new ObjectMapper();

  private AlertRows() {}

  public static Event row(Alert alert) {
    ArrayNode measurements = JSON.createArrayNode();
    for (Measurement measured : alert.measurements()) {
      measurements
          .addObject()
          .put("name", measured.name())
          .put("value", measured.value())
          .put("threshold", measured.threshold());
    }

    ArrayNode events = JSON.createArrayNode();
    for (EventRef event : alert.events()) {
      events
          .addObject()
          .put("ts_ns", event.tsNs())
          .put("channel", event.channel())
          .put("sequence", event.sequence() < 0 ? null : Long.valueOf(event.sequence()))
          .put("order_id", event.orderId())
          .put("event_type", event.eventType());
    }

    return new Event(EventTable.ALERTS)
        .set(Column.TS_NS, alert.decidedNs())
        .set(Column.TRADING_DATE, alert.tradingDate().toEpochDay())
        .set(Column.ALERT_ID, alert.alertId())
        .set(Column.VERSION, alert.version())
        .set(Column.ALERT_STATUS, alert.status().name())
        .set(Column.SOURCE, alert.source().name())
        .set(Column.RULE, alert.rule().ruleName())
        .set(Column.RULE_VERSION, alert.ruleVersion())
        .set(Column.OWNER, alert.owner())
        .set(Column.COUNTERPARTIES, JSON.valueToTree(alert.counterparties()).toString())
        .set(Column.DESK, alert.desk())
        .set(Column.SYMBOL, alert.symbol())
        .set(Column.START_NS, alert.startNs())
        .set(Column.END_NS, alert.endNs())
        .set(Column.SCORE, alert.score())
        .set(Column.OCCURRENCES, alert.occurrences())
        .set(Column.SUMMARY, alert.summary())
        .set(Column.MEASUREMENTS, measurements.toString())
        .set(Column.PARAMETERS, JSON.valueToTree(alert.parameters()).toString())
        .set(Column.REFERENCE_DATA, JSON.valueToTree(alert.reference()).toString())
        .set(Column.ALERT_EVENTS, events.toString())
        .set(Column.EVENTS_OMITTED, alert.eventsOmitted());
  }

  /**
   * Reads a row that has all of its decoded columns.
   *
   * @throws TapelakeException if Tapelake did not write it
   */
  public static Alert alert(Event row) {
    try {
      return new Alert(
          text(row, Column.ALERT_ID),
          (int) row.number(Column.VERSION),
          Alert.Status.valueOf(text(row, Column.ALERT_STATUS)),
          Alert.Source.valueOf(text(row, Column.SOURCE)),
          Rule.valueOf(text(row, Column.RULE).toUpperCase(Locale.ROOT)),
          (int) row.number(Column.RULE_VERSION),
          text(row, Column.OWNER),
          list(row, Column.COUNTERPARTIES, JsonNode::asText),
          row.string(Column.DESK),
          text(row, Column.SYMBOL),
          LocalDate.ofEpochDay(row.number(Column.TRADING_DATE)),
          row.number(Column.START_NS),
          row.number(Column.END_NS),
          row.number(Column.TS_NS),
          (int) row.number(Column.SCORE),
          (int) row.number(Column.OCCURRENCES),
          text(row, Column.SUMMARY),
          list(row, Column.MEASUREMENTS, AlertRows::measurement),
          map(row, Column.PARAMETERS),
          map(row, Column.REFERENCE_DATA),
          list(row, Column.ALERT_EVENTS, AlertRows::event),
          (int) row.number(Column.EVENTS_OMITTED));
    } catch (JsonProcessingException | IllegalArgumentException | IllegalStateException e) {
      throw new TapelakeException(
          "Cannot read alert " + row.string(Column.ALERT_ID) + ": " + e.getMessage(), e);
    }
  }

  /** The same from a query's values by column name, whose date is ISO 8601 text. */
  public static Alert alert(Function<String, @Nullable Object> values) {
    Event row = new Event(EventTable.ALERTS);
    for (Column column : EventTable.ALERTS.columns()) {
      Object value = column.isDerived() ? null : values.apply(column.columnName());
      if (value instanceof Number number) {
        row.set(column, number.longValue());
      } else if (value != null && column == Column.TRADING_DATE) {
        row.set(column, LocalDate.parse(value.toString()).toEpochDay());
      } else if (value != null) {
        row.set(column, value.toString());
      }
    }

    return alert(row);
  }

  private static Measurement measurement(JsonNode json) {
    return new Measurement(
        json.path("name").asText(),
        json.path("value").asDouble(),
        json.path("threshold").textValue());
  }

  private static EventRef event(JsonNode json) {
    return new EventRef(
        json.path("ts_ns").asLong(),
        json.path("channel").asText(),
        json.path("sequence").asLong(-1),
        json.path("order_id").asText(),
        json.path("event_type").asText());
  }

  private static <T> List<T> list(Event row, Column column, Function<JsonNode, T> item)
      throws JsonProcessingException {
    List<T> items = new ArrayList<>();
    JSON.readTree(text(row, column)).forEach(json -> items.add(item.apply(json)));
    return List.copyOf(items);
  }

  private static SortedMap<String, String> map(Event row, Column column)
      throws JsonProcessingException {
    SortedMap<String, String> map = new TreeMap<>();
    JSON.readTree(text(row, column))
        .properties()
        .forEach(entry -> map.put(entry.getKey(), entry.getValue().asText()));
    return map;
  }

  private static String text(Event row, Column column) {
    if (!row.has(column)) {
      throw new IllegalArgumentException("it has no " + column.columnName());
    }

    return Objects.requireNonNull(row.string(column));
  }
}
