package io.tapelake.deploy;

import io.tapelake.alerting.StoredAlerts;
import io.tapelake.executions.Executions;
import io.tapelake.reference.ReferenceLoader;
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
    Executions.createTables(lake);
    Withdrawals.createTables(lake);
    ReferenceLoader.createTables(lake);
    StoredAlerts.createView(lake);
  }
}
