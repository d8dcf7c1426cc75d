package io.tapelake.queries.tca;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.queries.day.Fields;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * A fill as it now stands.
 *
 * @param execIds the latest correction's, if any, and then the fill's
 * @param match the venue's number for the trade, or 0 if its id is no number
 */
record Execution(
    List<String> orderIds,
    List<String> execIds,
    long tsNs,
    @Nullable String venue,
    @Nullable String currency,
    long match,
    @Nullable BigDecimal price,
    @Nullable BigDecimal quantity,
    @Nullable String liquidity) {

  /** The columns of {@code executions} that {@link #pack} reads. */
  static final List<String> COLUMNS =
      List.of(
          "ts_ns",
          "symbol",
          "venue",
          "currency",
          "match_id",
          "liquidity",
          "exec_id",
          "correction_exec_id",
          "order_ids",
          "price",
          "quantity");

  private static final List<Column> TEXTS =
      List.of(
          Column.SYMBOL,
          Column.VENUE,
          Column.CURRENCY,
          Column.MATCH_ID,
          Column.LIQUIDITY,
          Column.EXEC_ID);
  private static final Map<String, Column> NUMBERS =
      Map.of("price", Column.LAST_PRICE, "quantity", Column.LAST_QUANTITY);

  /** Puts a row of {@code executions} in an event, so that a spool can carry it. */
  static Event pack(Record row) {
    Event event = new Event(EventTable.ORDERS);
    TEXTS.forEach(column -> event.set(column, Fields.text(row, column)));
    NUMBERS.forEach(
        (name, column) -> {
          if (row.getField(name) instanceof BigDecimal number) {
            event.set(column, number.unscaledValue().longValueExact());
          }
        });
    if (Fields.get(row, Column.TS_NS) instanceof Long tsNs) {
      event.set(Column.TS_NS, tsNs.longValue());
    }

    ((List<?>) row.getField("order_ids")).forEach(id -> event.flag(id.toString()));
    return event.set(Column.REF_EXEC_ID, (String) row.getField("correction_exec_id"));
  }

  static Execution unpack(Event event) {
    String match = Fields.text(event, Column.MATCH_ID);
    return new Execution(
        event.strings(Column.FLAGS),
        Stream.of(Column.REF_EXEC_ID, Column.EXEC_ID)
            .filter(event::has)
            .map(column -> Fields.text(event, column))
            .toList(),
        Fields.time(event),
        event.string(Column.VENUE),
        event.string(Column.CURRENCY),
        match.matches("\\d{1,18}") ? Long.parseLong(match) : 0,
        Fields.decimal(event, Column.LAST_PRICE),
        Fields.decimal(event, Column.LAST_QUANTITY),
        event.string(Column.LIQUIDITY));
  }

  Execution at(@Nullable String place) {
    return new Execution(
        orderIds, execIds, tsNs, place, currency, match, price, quantity, liquidity);
  }
}
