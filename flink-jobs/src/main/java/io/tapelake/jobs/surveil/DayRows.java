package io.tapelake.jobs.surveil;

import io.tapelake.detection.Engine;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.reference.Enricher;
import io.tapelake.tables.Lake;
import io.tapelake.tables.StoredRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ScanTaskParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/**
 * One trading day's rows and the later busts and corrections that may undo its alerts, with symbols
 * and desks by the reference data as it is now.
 */
final class DayRows {
  private static final List<String> AMENDMENTS = List.of("BUST", "CORRECTION");

  // The enricher finds a row's decoded symbol in extra.
  private static final List<Column> MARKET_COLUMNS =
      Stream.concat(Engine.MARKET_DATA_COLUMNS.stream(), Stream.of(Column.CHANNEL, Column.EXTRA))
          .toList();

  private final LocalDate date;
  private final Table orders;
  private final Table marketData;
  private final Enricher enricher;

  DayRows(Lake lake, LocalDate date) {
    this.date = date;
    this.orders = lake.table(EventTable.ORDERS);
    this.marketData = lake.table(EventTable.MARKET_DATA);
    this.enricher = Enricher.following(lake);
  }

  List<Messages.Part> parts(EventTable table) {
    boolean isOrders = table == EventTable.ORDERS;
    String day = Column.TRADING_DATE.columnName();
    Expression amendments =
        Expressions.and(
            Expressions.in(Column.EVENT_TYPE.columnName(), AMENDMENTS),
            Expressions.greaterThan(day, date.toString()),
            Expressions.lessThanOrEqual(day, date.plusDays(Engine.AMENDMENT_DAYS).toString()));
    Expression own = Expressions.equal(day, date.toString());
    List<Messages.Part> parts = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        (isOrders ? orders : marketData)
            .newScan()
            .filter(isOrders ? Expressions.or(own, amendments) : own)
            .ignoreResiduals()
            .planFiles()) {
      tasks.forEach(task -> parts.add(new Messages.Part(isOrders, ScanTaskParser.toJson(task))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return parts;
  }

  /** Gives each such event that has a symbol, with its channel. */
  void read(Messages.Part part, BiConsumer<Event, String> events) {
    EventTable table = part.orders() ? EventTable.ORDERS : EventTable.MARKET_DATA;
    List<Column> columns =
        (part.orders() ? table.columns() : MARKET_COLUMNS)
            .stream()
                .filter(
                    column ->
                        column == Column.CHANNEL || !(column.isDerived() || column == Column.RAW))
                .toList();
    StoredRows.scan(
        part.orders() ? orders : marketData,
        table,
        columns,
        ScanTaskParser.fromJson(part.task(), true),
        (event, record) -> {
          if (isOwn(event) || isLaterAmendment(event)) {
            enricher.accept(Enricher.asDecoded(event));
            if (event.has(Column.SYMBOL)) {
              events.accept(event, String.valueOf(record.getField(Column.CHANNEL.columnName())));
            }
          }
        });
  }

  boolean isOwn(Event event) {
    return daysAfter(event) == 0;
  }

  private boolean isLaterAmendment(Event event) {
    long days = daysAfter(event);
    return days > 0
        && days <= Engine.AMENDMENT_DAYS
        && event.table() == EventTable.ORDERS
        && event.has(Column.TS_NS)
        && AMENDMENTS.contains(String.valueOf(event.string(Column.EVENT_TYPE)));
  }

  private long daysAfter(Event event) {
    return event.has(Column.TRADING_DATE)
        ? event.number(Column.TRADING_DATE) - date.toEpochDay()
        : -1;
  }
}
