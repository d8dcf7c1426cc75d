package io.tapelake.executions;

import io.tapelake.events.Column;
import io.tapelake.events.ColumnType;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Objects;

/** Rows of {@code orders}, written as {@code column=value} over defaults. */
final class Rows {
  static final LocalDate DAY = LocalDate.of(2026, 3, 2);

  private static final String DEFAULTS =
      "day=0 second=0 channel=session symbol=ACME side=BUY venue=XNAS order=1 account=A"
          + " last_price=10 last_quantity=100 protocol=FIX.4.4 sequence=1";

  record Row(String channel, Event event) {}

  private Rows() {}

  static Row fill(String execId, String fields) {
    return row("event_type=FILL exec_id=" + execId + " " + fields);
  }

  static Row bust(String refExecId, String fields) {
    return row(
        "event_type=BUST exec_id=B" + refExecId + " ref_exec_id=" + refExecId + " " + fields);
  }

  static Row correction(String execId, String refExecId, String fields) {
    return row(
        "event_type=CORRECTION exec_id=" + execId + " ref_exec_id=" + refExecId + " " + fields);
  }

  /** Besides columns, there are {@code day}, {@code second}, {@code channel} and {@code order}. */
  static Row row(String fields) {
    Event event = new Event(EventTable.ORDERS);
    String channel = "";
    String order = "";
    long day = 0;
    long second = 0;
    for (String field : (DEFAULTS + " " + fields).trim().split(" +", -1)) {
      String[] parts = field.split("=", -1);
      switch (parts[0]) {
        case "channel" -> channel = parts[1];
        case "day" -> day = DAY.toEpochDay() + Long.parseLong(parts[1]);
        case "second" -> second = Long.parseLong(parts[1]);
        case "order" -> {
          order = parts[1];
          event.set(Column.CLIENT_ORDER_ID, order.isEmpty() ? null : "C" + order);
          event.set(Column.VENUE_ORDER_ID, order.isEmpty() ? null : "V" + order);
        }
        default -> set(event, Objects.requireNonNull(event.table().column(parts[0])), parts[1]);
      }
    }

    event
        .set(Column.ORDER_ID, channel + "/" + order)
        .set(Column.SENDER, channel)
        .set(Column.TARGET, "FIRM")
        .set(Column.TRADING_DATE, day)
        .set(Column.TS_NS, Duration.ofDays(day).plusHours(15).plusSeconds(second).toNanos());
    return new Row(channel, event);
  }

  private static void set(Event event, Column column, String value) {
    if (value.isEmpty()) {
      event.unset(column);
    } else if (column.type().isNumber()) {
      event.set(
          column, Long.parseLong(value) * (column.type() == ColumnType.DECIMAL ? Decimals.ONE : 1));
    } else {
      event.set(column, value);
    }
  }
}
