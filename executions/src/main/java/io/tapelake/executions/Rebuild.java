package io.tapelake.executions;

import io.tapelake.events.Column;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.Progress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Makes {@code executions} agree again with an {@code orders} that has lost rows. */
final class Rebuild {
  private static final String MARK = "tapelake.rebuild";

  /** Asks updates to wait, so that a long rebuild can win. Nothing is unsafe if they do not. */
  private static final String PAUSED_UNTIL = "tapelake.paused-until";

  private static final Duration LEAST_PAUSE = Duration.ofSeconds(10);
  private static final int TRIES = 20;

  // A removed row bears on what it names, on what names it, and on their other candidates.
  private static final int MARGIN_DAYS = References.REACH_DAYS + 2;

  private final Table orders;
  private final Table executions;
  private final FileKeys fileKeys;
  private final int limit;
  private final Clock clock;

  Rebuild(Table orders, Table executions, FileKeys fileKeys, int limit, Clock clock) {
    this.orders = orders;
    this.executions = executions;
    this.fileKeys = fileKeys;
    this.limit = limit;
    this.clock = clock;
  }

  static boolean isPausing(DerivedCommit step, Clock clock) {
    String until = step.lastSummary().get(PAUSED_UNTIL);
    return until != null && clock.instant().isBefore(Instant.parse(until));
  }

  void run(Set<LocalDate> dates) {
    // Any update that read the older orders began before this snapshot, and so cannot commit.
    mark(Map.of(MARK, "start"));
    rowsByDay(dates).forEach((day, rows) -> rebuild(day, 1 + rows / limit));
  }

  /** The days that may be wrong, each with the most rows that either table has for it. */
  private Map<Long, Integer> rowsByDay(Set<LocalDate> dates) {
    long first = dates.stream().mapToLong(LocalDate::toEpochDay).min().orElseThrow();
    long last = dates.stream().mapToLong(LocalDate::toEpochDay).max().orElseThrow();
    Expression filter =
        Expressions.or(
            OrderFiles.days(first - MARGIN_DAYS, last + MARGIN_DAYS),
            OrderFiles.days(Trade.NO_DAY, Trade.NO_DAY));
    Map<Long, Integer> fills = new TreeMap<>();
    executions.refresh();
    ExecutionsTable.scan(executions, filter, row -> fills.merge(day(row), 1, Integer::sum));

    Map<Long, Integer> rows = new TreeMap<>();
    orders.refresh();
    new OrderFiles(orders).scan(filter, trade -> rows.merge(trade.day(), 1, Integer::sum));
    fills.forEach((day, count) -> rows.merge(day, count, Math::max));
    rows.keySet()
        .removeIf(
            day ->
                day != Trade.NO_DAY
                    && dates.stream()
                        .allMatch(date -> Math.abs(date.toEpochDay() - day) > MARGIN_DAYS));
    return rows;
  }

  private void rebuild(long day, int slices) {
    for (int tries = 0; tries < TRIES; tries++) {
      Instant start = clock.instant();
      DerivedCommit step = DerivedCommit.begin(executions);
      Changes changes = changes(step.progress(), day, slices);

      // After a pause, even an empty snapshot is needed, to end it.
      if ((changes.isEmpty() && tries == 0)
          || changes.commit(step, List.of(), Map.of(MARK, "day"))) {
        return;
      }

      Duration pause = Duration.between(start, clock.instant()).multipliedBy(3).plus(LEAST_PAUSE);
      mark(Map.of(MARK, "pause", PAUSED_UNTIL, clock.instant().plus(pause).toString()));
    }

    throw outrun();
  }

  private Changes changes(Progress covered, long day, int slices) {
    ExecutionsTable.requireWritable(executions);
    orders.refresh();
    if (!DerivedCommit.between(Progress.of(orders), covered).isEmpty()) {
      throw new TapelakeException(
          "Cannot rebuild executions: orders was rolled back and is behind it. Let the archive job"
              + " catch up, and try again.");
    }

    OrderFiles files = new OrderFiles(orders);
    List<Record> oldRows = new ArrayList<>();
    List<Trade> seeds = new ArrayList<>();
    Changes changes = new Changes(executions);
    for (int number = 0; number < slices; number++) {
      Slice slice = new Slice(day, number, slices);
      seeds.clear();
      files.scan(
          OrderFiles.days(day, day),
          trade -> {
            if (trade.is(Trade.FILL) && trade.place().isIn(covered) && slice.has(trade)) {
              seeds.add(trade);
            }
          });
      Map<String, Record> newRows =
          new Standing(Relatives.of(files, fileKeys, covered, seeds)).rows();
      newRows.values().removeIf(row -> !slice.has(row));
      oldRows.clear();
      ExecutionsTable.scan(
          executions,
          OrderFiles.days(day, day),
          row -> {
            if (slice.has(row)) {
              oldRows.add(row);
            }
          });
      changes.add(oldRows, newRows);
    }

    return changes;
  }

  private void mark(Map<String, String> summary) {
    for (int tries = 0; tries < TRIES; tries++) {
      if (DerivedCommit.begin(executions).commit(List.of(), List.of(), List.of(), summary)) {
        return;
      }
    }

    throw outrun();
  }

  private static TapelakeException outrun() {
    return new TapelakeException(
        "Cannot rebuild executions: another writer came first " + TRIES + " times. Try again.");
  }

  private static long day(Record row) {
    return row.getField("trading_date") instanceof LocalDate date
        ? date.toEpochDay()
        : Trade.NO_DAY;
  }

  /** A part of a day that fits in memory. A fill falls where its first copy does. */
  private record Slice(long day, int number, int count) {
    boolean has(Trade trade) {
      boolean isNumbered = trade.event().has(Column.SEQUENCE);
      return trade.day() == day
          && has(trade.channel(), isNumbered ? Long.valueOf(trade.number(Column.SEQUENCE)) : null);
    }

    boolean has(Record row) {
      return Rebuild.day(row) == day && has(row.getField("channel"), row.getField("sequence"));
    }

    private boolean has(@Nullable Object channel, @Nullable Object sequence) {
      // The multiplier spreads sequence numbers that rise in even steps.
      return ((Objects.hash(channel, sequence) * 0x9E3779B9) >>> 8) % count == number;
    }
  }
}
