package io.tapelake.queries.day;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.queries.asof.Pins;
import io.tapelake.reference.Reference;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a pinned table that lie below some Kafka offsets. So rows that were inserted through
 * SQL never count, as they do not for {@code executions}.
 */
public record Source(PinnedTable pinned, Progress end) {
  /** The columns that {@link #covers} reads. Every scanned row has them. */
  public static final List<Column> PLACE =
      List.of(Column.KAFKA_TOPIC, Column.KAFKA_PARTITION, Column.KAFKA_OFFSET);

  /** All that the commit had. */
  public static Source of(Pins pins, EventTable table) {
    PinnedTable pinned = pins.table(table.tableName());
    return new Source(pinned, pinned.progress());
  }

  /** The instruments and calendars at their pinned commits. */
  public static Reference reference(Lake lake, Pins pins) {
    Reference reference = Reference.builtIn();
    for (ReferenceKind kind : List.of(ReferenceKind.INSTRUMENTS, ReferenceKind.CALENDARS)) {
      String name = kind.tableName();
      if (pins.names().contains(name) || lake.catalog().tableExists(Lake.identifier(name))) {
        List<Record> rows = new ArrayList<>();
        pins.table(name).forEach(Expressions.alwaysTrue(), List.of(), rows::add);
        reference = reference.with(kind, rows);
      }
    }

    return reference;
  }

  public static boolean covers(Progress progress, Record row) {
    return Fields.get(row, Column.KAFKA_TOPIC) instanceof String topic
        && Fields.get(row, Column.KAFKA_PARTITION) instanceof Integer partition
        && Fields.get(row, Column.KAFKA_OFFSET) instanceof Long offset
        && offset < progress.next(topic, partition);
  }

  /** A trading date's rows: of all symbols for null, else of these and of none. */
  public static Expression day(LocalDate date, @Nullable Set<String> symbols) {
    String symbol = Column.SYMBOL.columnName();
    Expression day = days(date, date);
    return symbols == null
        ? day
        : Expressions.and(
            day, Expressions.or(Expressions.isNull(symbol), in(Column.SYMBOL, symbols)));
  }

  public static Expression days(LocalDate first, LocalDate last) {
    String date = Column.TRADING_DATE.columnName();
    return Expressions.and(
        Expressions.notNull(date),
        Expressions.greaterThanOrEqual(date, first.toEpochDay()),
        Expressions.lessThanOrEqual(date, last.toEpochDay()));
  }

  /** Iceberg's own test of a set fails on a null. */
  public static Expression in(Column column, Collection<String> values) {
    return Expressions.and(
        Expressions.notNull(column.columnName()), Expressions.in(column.columnName(), values));
  }

  public static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::columnName).toList();
  }

  public Table table() {
    return pinned.table();
  }

  /** Gives the rows in no order. */
  public void scan(Expression filter, List<String> columns, Consumer<Record> rows) {
    pinned.forEach(
        filter,
        Stream.concat(columns.stream(), names(PLACE).stream()).toList(),
        row -> {
          if (covers(end, row)) {
            rows.accept(row);
          }
        });
  }

  /** That of the snapshot which is scanned. */
  Schema schema() {
    Long snapshot = pinned.snapshotToScan();
    return snapshot == null ? table().schema() : SnapshotUtil.schemaFor(table(), snapshot);
  }
}
