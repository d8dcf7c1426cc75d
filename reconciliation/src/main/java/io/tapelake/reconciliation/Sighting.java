package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.EventValues;
import io.tapelake.events.Origin;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A fill as one channel reported it.
 *
 * @param isSettled false if its copy may still be on the way
 */
record Sighting(String channel, Event fill, boolean isSettled) {
  static final long FILL = Fields.hash("FILL");

  /** What is read of each row of {@code orders}. */
  static final List<Column> COLUMNS =
      Stream.concat(
              Copies.COLUMNS.stream(),
              Stream.of(Column.CHANNEL, Column.SEQUENCE, Column.PUBLISH_NS, Column.KAFKA_TOPIC))
          .distinct()
          .toList();

  static Sighting of(Chunk row, boolean isSettled) {
    Event fill = new Event(EventTable.ORDERS);
    for (Column column : COLUMNS) {
      if (column.isDerived() || !row.has(column)) {
        continue;
      }

      if (column.type().isNumber()) {
        fill.set(column, row.value(column));
      } else {
        fill.set(column, row.text(column));
      }
    }

    return new Sighting(row.channel(), fill, isSettled);
  }

  boolean isOn(long day) {
    return fill.has(Column.TRADING_DATE) && fill.number(Column.TRADING_DATE) == day;
  }

  long sequence() {
    return fill.has(Column.SEQUENCE) ? fill.number(Column.SEQUENCE) : Origin.UNKNOWN;
  }

  /** Such as {@code fill E7 (BUY 100 IBM at 10.5, message 12)}. */
  String describe() {
    Map<String, Object> values = EventValues.of(fill);
    return "fill %s (%s %s %s at %s%s)"
        .formatted(
            spell(values, Column.EXEC_ID),
            spell(values, Column.SIDE),
            spell(values, Column.LAST_QUANTITY),
            spell(values, Column.SYMBOL),
            spell(values, Column.LAST_PRICE),
            sequence() < 0 ? "" : ", message " + sequence());
  }

  private static String spell(Map<String, Object> values, Column column) {
    Object value = values.getOrDefault(column.columnName(), "?");
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }
}
