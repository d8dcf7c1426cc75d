package io.tapelake.queries.derived;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.day.Source;
import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import io.tapelake.withdrawal.Withdrawal;
import io.tapelake.withdrawal.Withdrawals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * One refresh of all the derived tables. Each table's rows depend only on the source rows that its
 * own offsets cover, and each commit fails if another refresh has committed to that table since
 * this one began. So it may be killed between any two commits, or run beside another.
 */
final class Refresh {

  private final Instant startedAt = Instant.now();
  private final Step quotes;
  private final Step bars;
  private final Step tca;
  private final List<Withdrawal> withdrawals;
  private final Sources sources;
  private final Source marketData;
  private final Source orders;

  /** Fixes what the refresh will read. */
  Refresh(Lake lake) {

    this.quotes = new Step(lake, DerivedTable.QUOTES);
    this.bars = new Step(lake, DerivedTable.BARS);
    this.tca = new Step(lake, DerivedTable.TCA);

    // Before the pins, so that a withdrawal that counts as applied has left no row in them.
    this.withdrawals = Withdrawals.read(lake).all();
    this.sources = Sources.current(lake);
    this.marketData = sources.marketData();
    this.orders = sources.orders();
  }

  String run() {
    List<Step> steps = List.of(quotes, bars, tca);
    steps.forEach(step -> requireReached(marketData, marketData.end(), step.covered()));
    requireReached(orders, Progress.of(orders.table()), orders.end());
    requireReached(orders, orders.end(), tca.covered());

    Touched touched = new Touched(orders);
    touched.addMarketData(marketData, steps);
    touched.addOrders(tca);
    steps.stream()
        .flatMap(step -> step.mark().lacking(withdrawals).stream())
        .distinct()
        .forEach(touched::add);

    Collection<DayRefresh> days = touched.days().values();
    int symbols = 0;
    for (DayRefresh day : days) {
      symbols += day.run(sources, quotes, bars, tca);
    }

    List<String> written = new ArrayList<>();
    for (Step step : steps) {
      String name = step.derived().tableName();
      written.add(commit(step) ? name + " " + step.rows() : name + " left to another refresh");
    }

    return "days %s, symbols %s; rows written: %s"
        .formatted(days.size(), symbols, String.join(", ", written));
  }

  private boolean commit(Step step) {
    List<Source> read =
        step.derived().sources().stream()
            .map(table -> table == EventTable.ORDERS ? orders : marketData)
            .toList();
    Map<String, Long> sequences = new HashMap<>();
    for (Source source : read) {
      sequences.put(source.table().uuid().toString(), coveredSequence(source, step.mark()));
    }

    Set<Long> applied =
        withdrawals.stream()
            .filter(Withdrawal::isFinished)
            .map(Withdrawal::id)
            .collect(Collectors.toSet());
    return step.commit(
        read.stream().map(Source::end).toList(), new Mark(startedAt, sequences, applied));
  }

  /** That of the source's newest snapshot to have no row past the refresh's end. */
  private static long coveredSequence(Source source, Mark before) {
    if (DerivedCommit.between(source.end(), source.pinned().progress()).isEmpty()) {
      Snapshot current = source.table().currentSnapshot();
      return current == null ? 0 : current.sequenceNumber();
    }

    for (Snapshot snapshot : SnapshotUtil.currentAncestors(source.table())) {
      String offsets = snapshot.summary().get(Progress.OFFSETS);
      if (offsets != null
          && DerivedCommit.between(source.end(), Progress.parse(offsets)).isEmpty()) {
        return snapshot.sequenceNumber();
      }
    }

    return before.sequence(source.table());
  }

  /** Rows that come back after a rollback keep their offsets, and would never be seen as new. */
  private static void requireReached(Source source, Progress has, Progress needed) {
    Progress stored =
        Progress.parse(source.table().properties().getOrDefault(Progress.OFFSETS, "{}"));
    if (DerivedCommit.between(has, needed).stream()
        .anyMatch(range -> stored.topicId(range.topic()) != null)) {
      throw new TapelakeException(
          "Cannot refresh the derived tables: %s, or what is made from it, was rolled back. Let the jobs catch up, and try again."
              .formatted(source.table().name()));
    }
  }
}
