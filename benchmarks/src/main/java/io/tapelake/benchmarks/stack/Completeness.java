package io.tapelake.benchmarks.stack;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.reconciliation.ChannelDay;
import io.tapelake.reconciliation.Difference;
import io.tapelake.reconciliation.Reconciler;
import io.tapelake.reconciliation.Report;
import io.tapelake.reconciliation.Scope;
import io.tapelake.tables.Lake;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Checks that the tables hold every event once: by {@code reconcile}, and by Trino's counts. */
final class Completeness {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private Completeness() {}

  /** Returns a sentence that says so, or throws. */
  static String require(Stack stack, Lake lake, Sent sent) throws SQLException {
    System.err.println("Reconciling");
    Report report;
    try (Reconciler reconciler = new Reconciler(stack.settings().kafka(), lake, PATIENCE)) {
      report = reconciler.check(Scope.EVERYTHING, List.of());
    }

    Map<EventTable, Long> counted = new EnumMap<>(EventTable.class);
    for (EventTable table : Sent.TABLES) {
      String count = stack.query("SELECT count(*) FROM " + table.tableName()).get(0).get(0);
      counted.put(table, Long.parseLong(count));
    }

    return judge(report, counted, sent);
  }

  static String judge(Report report, Map<EventTable, Long> counted, Sent sent) {
    List<Difference> differences = report.differences();
    if (!differences.isEmpty()) {
      throw new TapelakeException(
          "Cannot reconcile the run. The first of %d differences: %s"
              .formatted(differences.size(), differences.get(0).sentence()));
    }

    for (EventTable table : Sent.TABLES) {
      requireEqual(
          "Trino's " + table.tableName(), counted.getOrDefault(table, 0L), sent.rows(table));
    }

    requireEqual(
        "`reconcile`", report.days().stream().mapToLong(ChannelDay::rows).sum(), sent.events());
    return String.format(
        Locale.ROOT,
        "`reconcile` is clean, and Trino counts what was sent: %,d rows of market data and %,d of orders.",
        sent.rows(EventTable.MARKET_DATA),
        sent.rows(EventTable.ORDERS));
  }

  private static void requireEqual(String where, long rows, long sent) {
    if (rows != sent) {
      throw new TapelakeException(
          "Cannot find each event once: %d were sent, and %s has %d.".formatted(sent, where, rows));
    }
  }
}
