package io.tapelake.queries.derived;

import static java.util.Objects.requireNonNull;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Fields;
import io.tapelake.queries.day.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/**
 * Finds the fills of other trading dates that some trades may change. It goes by ids and times
 * alone, so it may name a day too many, which costs only work.
 */
final class OtherDays {
  static final List<Column> COLUMNS =
      List.of(
          Column.TRADING_DATE,
          Column.SYMBOL,
          Column.EVENT_TYPE,
          Column.TS_NS,
          Column.EXEC_ID,
          Column.REF_EXEC_ID,
          Column.MATCH_ID);

  private static final List<String> AMENDMENTS = List.of("BUST", "CORRECTION");

  /** As far back as {@code executions} follows a reference, and a day for another calendar. */
  private static final int REACH_DAYS = 90 + 1;

  private static final long COPY_NS = Duration.ofSeconds(1).toNanos();

  private record Name(String symbol, String id) {}

  private final Set<Name> named = new HashSet<>();
  private final SortedSet<LocalDate> amendmentDates = new TreeSet<>();
  private final Map<LocalDate, LongSummaryStatistics> fillTimes = new HashMap<>();

  /** Takes any row of {@code orders} with the {@link #COLUMNS}. */
  void add(Record row) {
    String type = String.valueOf(Fields.get(row, Column.EVENT_TYPE));
    LocalDate date = (LocalDate) requireNonNull(Fields.get(row, Column.TRADING_DATE));
    if (AMENDMENTS.contains(type)) {
      named.addAll(names(row, Column.REF_EXEC_ID));
      amendmentDates.add(date);
    } else if (type.equals("FILL") && Fields.get(row, Column.TS_NS) instanceof Long tsNs) {
      fillTimes
          .computeIfAbsent(date, unused -> new LongSummaryStatistics())
          .accept(tsNs.longValue());
    }
  }

  /** Takes the busts and corrections that a date had at a tag. */
  void addBefore(Table orders, String tag, LocalDate date) {
    Snapshot before = orders.snapshot(tag);
    if (before == null) {
      return;
    }

    try (CloseableIterable<Record> rows =
        IcebergGenerics.read(orders)
            .useSnapshot(before.snapshotId())
            .where(
                Expressions.and(Source.days(date, date), Source.in(Column.EVENT_TYPE, AMENDMENTS)))
            .select(Source.names(COLUMNS))
            .build()) {
      rows.forEach(this::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void find(Source orders, BiConsumer<LocalDate, String> found) {
    Consumer<Record> report =
        row -> {
          if (Fields.get(row, Column.TRADING_DATE) instanceof LocalDate date
              && Fields.get(row, Column.SYMBOL) instanceof String symbol) {
            found.accept(date, symbol);
          }
        };
    fillTimes.forEach(
        (date, times) -> orders.scan(copies(date, times), Source.names(COLUMNS), report));

    Set<Name> asked = new HashSet<>();
    while (!named.isEmpty()) {
      Set<Name> wanted = Set.copyOf(named);
      asked.addAll(wanted);
      orders.scan(
          targets(wanted),
          Source.names(COLUMNS),
          row -> {
            if (names(row, Column.EXEC_ID).stream().anyMatch(wanted::contains)) {
              report.accept(row);
              if ("CORRECTION".equals(Fields.text(row, Column.EVENT_TYPE))) {
                named.addAll(names(row, Column.REF_EXEC_ID));
              }
            }
          });
      named.removeAll(asked);
    }
  }

  /** A fill whose copies were dated by two calendars moves to the date of the one with a venue. */
  private static Expression copies(LocalDate date, LongSummaryStatistics times) {
    String time = Column.TS_NS.columnName();
    return Expressions.and(
        Expressions.or(
            Source.days(date.minusDays(1), date.minusDays(1)),
            Source.days(date.plusDays(1), date.plusDays(1))),
        Source.in(Column.EVENT_TYPE, List.of("FILL")),
        Expressions.notNull(time),
        Expressions.greaterThanOrEqual(time, times.getMin() - COPY_NS),
        Expressions.lessThanOrEqual(time, times.getMax() + COPY_NS));
  }

  private Expression targets(Set<Name> wanted) {
    Set<String> ids = wanted.stream().map(Name::id).collect(Collectors.toSet());
    return Expressions.and(
        Source.days(
            amendmentDates.first().minusDays(REACH_DAYS), amendmentDates.last().plusDays(1)),
        Source.in(Column.SYMBOL, wanted.stream().map(Name::symbol).collect(Collectors.toSet())),
        Source.in(Column.EVENT_TYPE, List.of("FILL", "CORRECTION")),
        Expressions.or(Source.in(Column.EXEC_ID, ids), Source.in(Column.MATCH_ID, ids)));
  }

  /** A reference may reach a fill by its match as well. */
  private static List<Name> names(Record row, Column id) {
    List<Name> names = new ArrayList<>();
    for (Column column : List.of(id, Column.MATCH_ID)) {
      if (Fields.get(row, Column.SYMBOL) instanceof String symbol
          && Fields.get(row, column) instanceof String text) {
        names.add(new Name(symbol, text));
      }
    }

    return names;
  }
}
