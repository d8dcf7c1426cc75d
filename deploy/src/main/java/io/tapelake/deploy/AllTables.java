package io.tapelake.deploy;

import io.tapelake.alerting.StoredAlerts;
import io.tapelake.audit.AuditTable;
import io.tapelake.compaction.Holds;
import io.tapelake.executions.Executions;
import io.tapelake.maintenance.Maintenance;
import io.tapelake.queries.book.BookCheckpoints;
import io.tapelake.queries.cases.Cases;
import io.tapelake.queries.changes.Cursors;
import io.tapelake.queries.derived.Derived;
import io.tapelake.queries.evidence.Evidence;
import io.tapelake.queries.named.ScheduledQueries;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.tables.Disposals;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.withdrawal.Withdrawals;

/** Every table and view that the jobs and commands expect. */
public final class AllTables {
  private AllTables() {}

  /** Creates those that are missing. */
  public static void create(Lake lake) {
    lake.createTables();
    Ledger.createTables(lake);
    AuditTable.createTables(lake);
    Executions.createTables(lake);
    Withdrawals.createTables(lake);
    ReferenceLoader.createTables(lake);
    StoredAlerts.createView(lake);
    Holds.createTables(lake);
    Disposals.createTables(lake);
    Maintenance.createTables(lake);
    BookCheckpoints.createTables(lake);
    Derived.createTables(lake);
    ScheduledQueries.createTables(lake);
    Cursors.createTables(lake);
    Cases.createTables(lake);
    Evidence.createTables(lake);
  }
}
