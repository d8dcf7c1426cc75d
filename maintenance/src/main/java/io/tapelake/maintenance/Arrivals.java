package io.tapelake.maintenance;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import io.tapelake.withdrawal.Part;
import io.tapelake.withdrawal.Withdrawal;
import io.tapelake.withdrawal.Withdrawals;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Brings the {@link Unchecked} days up to date with the lake.
 *
 * <p>Receipts give the days that {@code reconcile} goes by, and stand for market data and dead
 * letters. Orders are read too, since their trading date need not be their receipt's day.
 */
final class Arrivals {
  private static final String WITHDRAWALS = "withdrawals";

  private final Unchecked unchecked;
  private final @Nullable Amendments amendments;

  private Arrivals(Unchecked unchecked, @Nullable Amendments amendments) {
    this.unchecked = unchecked;
    this.amendments = amendments;
  }

  static void add(Lake lake, Unchecked unchecked) {
    // A first look finds every day anyway.
    boolean isFirstLook = unchecked.places().isEmpty();
    new Arrivals(unchecked, isFirstLook ? null : new Amendments()).addAll(lake);
  }

  /** Leaves out the days that only a later day's bust changes, so the result must not be stored. */
  static void addQuickly(Lake lake, Unchecked unchecked) {
    new Arrivals(unchecked, null).addAll(lake);
  }

  private void addAll(Lake lake) {
    add(lake.table(EventTable.RECEIPTS), EventTable.RECEIPTS, null);
    Table orders = lake.table(EventTable.ORDERS);
    add(orders, EventTable.ORDERS, amendments);
    if (amendments != null) {
      amendments.earlierDays(
          orders, (day, at) -> unchecked.add(day, List.of(ClosedDays.SURVEIL), at));
    }

    addWithdrawals(lake);
  }

  private void add(Table table, EventTable events, @Nullable Amendments busts) {
    NewRows rows = new NewRows(table, unchecked.places().get(events.tableName()));
    List<Column> columns =
        new ArrayList<>(busts == null ? List.of(Column.TRADING_DATE) : Amendments.COLUMNS);
    columns.add(Column.PUBLISH_NS);
    for (DataFile file : rows.files()) {
      boolean isKnown = addFromStatistics(table, file);
      if (isKnown && busts == null) {
        continue;
      }

      Map<LocalDate, LongSummaryStatistics> days = new HashMap<>();
      rows.read(
          file,
          columns,
          isKnown ? Amendments.FILTER : Expressions.alwaysTrue(),
          row -> {
            long publishNs =
                row.getField(Column.PUBLISH_NS.columnName()) instanceof Long time ? time : 0;
            LocalDate day = day(row, publishNs);
            days.computeIfAbsent(day, unused -> new LongSummaryStatistics()).accept(publishNs);
            if (busts != null) {
              busts.add(row, day, time(publishNs));
            }
          });
      days.forEach(
          (day, times) -> {
            unchecked.add(day, ClosedDays.CHECKS, time(times.getMin()));
            unchecked.add(day, ClosedDays.CHECKS, time(times.getMax()));
          });
    }

    unchecked.places().put(events.tableName(), rows.place());
  }

  /** Saves reading the usual file, whose rows are all of one day that needs every check already. */
  private boolean addFromStatistics(Table table, DataFile file) {
    Types.NestedField date = table.schema().findField(Column.TRADING_DATE.columnName());
    Number first = bound(file.lowerBounds(), date);
    Number published =
        bound(file.upperBounds(), table.schema().findField(Column.PUBLISH_NS.columnName()));
    if (first == null
        || published == null
        || !first.equals(bound(file.upperBounds(), date))
        || file.nullValueCounts() == null
        || !Objects.equals(file.nullValueCounts().get(date.fieldId()), 0L)) {
      return false;
    }

    LocalDate day = LocalDate.ofEpochDay(first.longValue());
    Unchecked.Day known = unchecked.find(day);
    if (known == null || !known.checks().containsAll(ClosedDays.CHECKS)) {
      return false;
    }

    Instant last = time(published.longValue());
    // An old file that was only rewritten must not make the day look long overdue.
    if (last.toEpochMilli() > known.lastMillis()) {
      unchecked.add(day, ClosedDays.CHECKS, last);
    }

    return true;
  }

  private void addWithdrawals(Lake lake) {
    List<Withdrawal> finished =
        Withdrawals.read(lake).all().stream()
            .filter(Withdrawal::isFinished)
            .sorted(Comparator.comparing(Arrivals::finishedAt))
            .toList();
    Unchecked.Place seen = unchecked.places().get(WITHDRAWALS);
    for (Withdrawal withdrawal :
        finished.stream().skip(seen == null ? 0 : seen.sequence()).toList()) {
      for (Part part : withdrawal.parts()) {
        List<LocalDate> days = new ArrayList<>(part.tradingDates());
        if (part.day() != null) {
          days.add(part.day());
        }

        days.forEach(day -> unchecked.add(day, ClosedDays.CHECKS, finishedAt(withdrawal)));
      }
    }

    unchecked.places().put(WITHDRAWALS, new Unchecked.Place("", finished.size(), "{}"));
  }

  private static Instant finishedAt(Withdrawal withdrawal) {
    return Objects.requireNonNull(withdrawal.finishedAt());
  }

  /** As {@code reconcile} has it: what has no day belongs to the one on which it was published. */
  private static LocalDate day(Record row, long publishNs) {
    return row.getField(Column.TRADING_DATE.columnName()) instanceof LocalDate day
        ? day
        : LocalDate.ofInstant(time(publishNs), ZoneOffset.UTC);
  }

  private static Instant time(long nanos) {
    return Instant.EPOCH.plusNanos(nanos);
  }

  private static @Nullable Number bound(
      @Nullable Map<Integer, ByteBuffer> bounds, Types.NestedField column) {
    return bounds == null
        ? null
        : Conversions.<Number>fromByteBuffer(column.type(), bounds.get(column.fieldId()));
  }
}
