package io.tapelake.maintenance;

import io.tapelake.detection.Engine;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.tables.StoredRows;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Finds the earlier days whose fills new busts and corrections may name. It goes by ids alone, so
 * it may name a day too many, where ids are reused, but none too few.
 */
final class Amendments {
  static final List<Column> COLUMNS =
      List.of(
          Column.TRADING_DATE,
          Column.EVENT_TYPE,
          Column.EXEC_ID,
          Column.REF_EXEC_ID,
          Column.MATCH_ID);

  private static final List<String> TYPES = List.of("BUST", "CORRECTION");
  static final Expression FILTER = Expressions.in(Column.EVENT_TYPE.columnName(), TYPES);

  private record Name(Column column, String id) {}

  /** By the amendments' own trading date: what they name, and when each was published. */
  private final Map<LocalDate, Map<Name, Instant>> names = new TreeMap<>();

  /** Takes any row of {@code orders} that has the {@link #COLUMNS}. */
  void add(Record row, LocalDate day, Instant published) {
    if (TYPES.contains(String.valueOf(row.getField(Column.EVENT_TYPE.columnName())))) {
      for (Name name : named(column -> (String) row.getField(column.columnName()))) {
        names.computeIfAbsent(day, unused -> new HashMap<>()).put(name, published);
      }
    }
  }

  /** Gives each such day that {@code surveil} would apply them to, with when they came. */
  void earlierDays(Table orders, BiConsumer<LocalDate, Instant> days) {
    names.forEach(
        (day, first) -> {
          Set<Name> asked = new HashSet<>();
          Map<Name, Instant> wanted = first;
          while (!wanted.isEmpty()) {
            asked.addAll(wanted.keySet());
            wanted = follow(orders, day, wanted, days);
            wanted.keySet().removeAll(asked);
          }
        });
  }

  /** Returns what the corrections among the named rows name in their turn. */
  private static Map<Name, Instant> follow(
      Table orders, LocalDate day, Map<Name, Instant> wanted, BiConsumer<LocalDate, Instant> days) {
    Map<Name, Instant> next = new HashMap<>();
    StoredRows.scan(
        orders,
        EventTable.ORDERS,
        COLUMNS,
        filter(day, wanted.keySet()),
        (event, unused) -> {
          Instant published = namedAt(event, wanted);
          LocalDate own = LocalDate.ofEpochDay(event.number(Column.TRADING_DATE));
          if (published == null) {
            return;
          }

          if (!"FILL".equals(event.string(Column.EVENT_TYPE))) {
            named(event::string).forEach(name -> next.put(name, published));
          } else if (own.isBefore(day)) {
            days.accept(own, published);
          }
        });
    return next;
  }

  private static Expression filter(LocalDate day, Collection<Name> wanted) {
    Expression ids = Expressions.alwaysFalse();
    for (Column column : List.of(Column.EXEC_ID, Column.MATCH_ID)) {
      List<String> values =
          wanted.stream().filter(name -> name.column() == column).map(Name::id).toList();
      if (!values.isEmpty()) {
        ids = Expressions.or(ids, Expressions.in(column.columnName(), values));
      }
    }

    String date = Column.TRADING_DATE.columnName();
    return Expressions.and(
        Expressions.greaterThanOrEqual(date, day.toEpochDay() - Engine.AMENDMENT_DAYS),
        Expressions.lessThanOrEqual(date, day.toEpochDay()),
        Expressions.in(Column.EVENT_TYPE.columnName(), "FILL", "CORRECTION"),
        ids);
  }

  private static @Nullable Instant namedAt(Event event, Map<Name, Instant> wanted) {
    for (Column column : List.of(Column.EXEC_ID, Column.MATCH_ID)) {
      Instant published = wanted.get(new Name(column, Objects.toString(event.string(column), "")));
      if (published != null) {
        return published;
      }
    }

    return null;
  }

  /** As the detectors read an amendment. */
  private static List<Name> named(Function<Column, @Nullable String> row) {
    String reference = row.apply(Column.REF_EXEC_ID);
    if (reference != null) {
      return List.of(new Name(Column.EXEC_ID, reference));
    }

    List<Name> names = new ArrayList<>();
    for (Column column : List.of(Column.EXEC_ID, Column.MATCH_ID)) {
      String id = row.apply(column);
      if (id != null) {
        names.add(new Name(column, id));
      }
    }

    return names;
  }
}
