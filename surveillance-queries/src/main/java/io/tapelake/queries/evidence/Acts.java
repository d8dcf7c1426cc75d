package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.alerting.AlertRows;
import io.tapelake.detection.Alert;
import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a pack's rows of {@code orders} into {@linkplain Act acts}, for its report. */
final class Acts {
  private Acts() {}

  /** In order of time. Rows that have none are left out. */
  static List<Act> of(
      List<JsonNode> orders, Map<String, String> owners, List<Alert.EventRef> citations) {
    List<JsonNode> rows =
        orders.stream().filter(row -> row.has("ts_ns")).sorted(Json.IN_TIME).toList();
    List<List<JsonNode>> events = Copies.group(rows, Acts::event);

    Map<String, String> sameOrder = new HashMap<>();
    for (List<JsonNode> copies : events) {
      String first = order(sameOrder, copies.get(0));
      for (JsonNode copy : copies) {
        String other = order(sameOrder, copy);
        if (!other.equals(first)) {
          sameOrder.put(other, first);
        }
      }
    }

    Map<String, String> parties = new HashMap<>();
    for (JsonNode row : rows) {
      if (row.has("account")) {
        String account = Json.text(row, "account");
        parties.putIfAbsent(
            order(sameOrder, row), owners.getOrDefault(account, "Account " + account));
      }
    }

    Set<Alert.EventRef> cited = Set.copyOf(citations);
    List<Act> acts = new ArrayList<>();
    for (List<JsonNode> copies : events) {
      ObjectNode row = Json.object();
      copies.forEach(copy -> copy.forEachEntry(row::putIfAbsent));
      String order = order(sameOrder, row);
      acts.add(
          new Act(
              Json.number(row, "ts_ns"),
              Json.text(row, "event_type"),
              order,
              parties.getOrDefault(order, "Someone with no account"),
              row,
              copies,
              copies.stream().map(Acts::reference).anyMatch(cited::contains)));
    }

    return acts;
  }

  static Alert.EventRef reference(JsonNode row) {
    return new Alert.EventRef(
        Json.number(row, "ts_ns"),
        Json.text(row, "channel"),
        Math.max(-1, Json.number(row, "sequence")),
        Json.text(row, "order_id"),
        Json.text(row, "event_type"));
  }

  static Alert alert(JsonNode row) {
    Event event = event(row, EventTable.ALERTS, EventTable.ALERTS.columns());
    // A mask may have taken any of these.
    Map.of(
            Column.SUMMARY, "",
            Column.COUNTERPARTIES, "[]",
            Column.MEASUREMENTS, "[]",
            Column.ALERT_EVENTS, "[]",
            Column.PARAMETERS, "{}",
            Column.REFERENCE_DATA, "{}")
        .forEach(
            (column, none) -> event.set(column, event.has(column) ? event.string(column) : none));
    return AlertRows.alert(event);
  }

  private static String order(Map<String, String> sameOrder, JsonNode row) {
    String order = Json.text(row, "order_id");
    for (String next = order; next != null; next = sameOrder.get(order)) {
      order = next;
    }

    return order;
  }

  private static Event event(JsonNode row) {
    return event(row, EventTable.ORDERS, Copies.COLUMNS);
  }

  private static Event event(JsonNode row, EventTable table, List<Column> columns) {
    Event event = new Event(table);
    for (Column column : columns) {
      if (row.has(column.columnName()) && !column.isDerived()) {
        String text = Json.text(row, column.columnName());
        switch (column.type()) {
          case STRING -> event.set(column, text);
          case DATE -> event.set(column, LocalDate.parse(text).toEpochDay());
          case DECIMAL ->
              event.set(
                  column, new BigDecimal(text).movePointRight(Decimals.SCALE).longValueExact());
          default -> event.set(column, Long.parseLong(text));
        }
      }
    }

    return event;
  }
}
