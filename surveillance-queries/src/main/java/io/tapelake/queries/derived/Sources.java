package io.tapelake.queries.derived;

import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.day.Source;
import io.tapelake.queries.tca.TcaReport;
import io.tapelake.reference.Reference;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;

/** What one refresh reads, at pinned commits. {@code orders} ends where {@code executions} does. */
record Sources(
    Lake lake, Source marketData, Source orders, PinnedTable executions, Reference reference) {

  static Sources current(Lake lake) {
    Pins pins = AsOf.NOW.resolve(lake, TcaReport.TABLES);
    PinnedTable executions = pins.table(Executions.TABLE);
    return new Sources(
        lake,
        Source.of(pins, EventTable.MARKET_DATA),
        new Source(pins.table(EventTable.ORDERS.tableName()), Progress.of(executions.table())),
        executions,
        Source.reference(lake, pins));
  }
}
