package io.tapelake.benchmarks.stack;

import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Transaction;
import picocli.CommandLine.Option;

/**
 * Gives new tables the snapshots that hours of commits would. Each commit rewrites the list of
 * them, so a new table is far cheaper to commit to than one in use. These add no rows.
 */
final class Ageing {
  private static final List<String> TABLES =
      List.of(
          EventTable.MARKET_DATA.tableName(),
          EventTable.ORDERS.tableName(),
          EventTable.RECEIPTS.tableName(),
          EventTable.ALERTS.tableName(),
          Executions.TABLE);

  // Fillers stand for a real summary's counts, and its offsets or the ledger's marks.
  private static final int FILLERS = 5;
  private static final int FILLER_CHARACTERS = 35;
  private static final int LEDGER_FILLER_CHARACTERS = 175;

  @Option(names = "--snapshots", description = "That each busy table has at the start.")
  int snapshots = 2000;

  void apply(Stack stack) throws InterruptedException {
    System.err.println("Giving each busy table " + snapshots + " snapshots");
    try (Lake lake = Lake.open(stack.settings().catalog())) {
      apply(lake);
    }
  }

  private void apply(Lake lake) throws InterruptedException {
    List<Future<Transaction>> staged = new ArrayList<>();
    for (String table : TABLES) {
      staged.add(Waits.start("ageing", () -> stage(lake, table, FILLER_CHARACTERS)));
    }

    for (Future<Transaction> table : staged) {
      Waits.result(table).commitTransaction();
    }

    // Copy first: a copy by the derive job would make the ledger's transaction start again.
    new Ledger(lake).copy();
    stage(lake, Ledger.TABLE, LEDGER_FILLER_CHARACTERS).commitTransaction();
  }

  private Transaction stage(Lake lake, String table, int characters) {
    Transaction transaction = lake.catalog().loadTable(Lake.identifier(table)).newTransaction();
    for (int i = 0; i < snapshots; i++) {
      AppendFiles append = transaction.newFastAppend();
      for (int filler = 0; filler < FILLERS; filler++) {
        append.set("filler-" + filler, (i + ",").repeat(characters).substring(0, characters));
      }

      append.commit();
    }

    return transaction;
  }
}
