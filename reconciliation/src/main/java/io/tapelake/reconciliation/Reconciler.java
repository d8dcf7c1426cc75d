package io.tapelake.reconciliation;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.LoadListener;
import io.tapelake.ingest.Outcome;
import io.tapelake.tables.Lake;
import io.tapelake.withdrawal.Withdrawal;
import io.tapelake.withdrawal.Withdrawals;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Proves that what was received is what is stored. It only reads, so feeds, loads and the archive
 * job may run meanwhile. Not thread-safe.
 */
public final class Reconciler implements AutoCloseable {
  private static final int WINDOW_RECEIPTS = 250_000;

  /** The tables and the withdrawals at one moment. */
  private record View(Cut cut, Withdrawals withdrawals) {
    boolean isWithdrawn(Transaction.Key key) {
      return withdrawals.find(key.channel(), key.publishNs()) != null;
    }
  }

  private final KafkaSettings kafka;
  private final Lake lake;
  private final boolean ownsLake;
  private final Duration patience;
  private final int windowReceipts;

  /**
   * Connects to the catalog.
   *
   * @param patience how long the archive job may go without a commit, while Kafka has rows for it,
   *     before it is taken to have stopped
   */
  public Reconciler(KafkaSettings kafka, CatalogSettings catalog, Duration patience) {
    this(kafka, catalog, patience, WINDOW_RECEIPTS);
  }

  Reconciler(KafkaSettings kafka, CatalogSettings catalog, Duration patience, int windowReceipts) {
    this(kafka, Lake.open(catalog), true, patience, windowReceipts);
  }

  /** The same on a lake that is open, and that stays so. */
  public Reconciler(KafkaSettings kafka, Lake lake, Duration patience) {
    this(kafka, lake, false, patience, WINDOW_RECEIPTS);
  }

  private Reconciler(
      KafkaSettings kafka, Lake lake, boolean ownsLake, Duration patience, int windowReceipts) {
    this.kafka = kafka;
    this.lake = lake;
    this.ownsLake = ownsLake;
    this.patience = patience;
    this.windowReceipts = windowReceipts;
  }

  /**
   * Compares receipts with the tables, and sessions with their drop copies.
   *
   * @param pairs those that are known; others are inferred from the fills that channels share
   * @throws TapelakeException if Kafka or a table's metadata cannot be read
   */
  public Report check(Scope scope, List<Pair> pairs) {
    View view = view(scope);
    Cut cut = view.cut();
    Accounts accounts = new Accounts();
    long split = new LakeCheck(cut, scope, view::isWithdrawn, accounts).run(windowReceipts);
    ReceiptAudit.check(kafka, cut, scope, accounts);

    List<Difference> general = new ArrayList<>(unfinished(view.withdrawals(), scope));
    for (String channel : new TreeSet<>(scope.channels())) {
      Scope alone = new Scope(null, null, Set.of(channel));
      if (accounts.all().stream().noneMatch(account -> alone.has(account.key.channel()))) {
        String words = " has no receipts" + (scope.hasAllDays() ? "." : " for those days.");
        general.add(
            new Difference(Difference.Kind.RECEIPTS, channel, null, "Channel " + channel + words));
      }
    }

    List<String> notes = new ArrayList<>();
    LocalDate kept = cut.disposals().firstKeptDay();
    if (kept != null && (scope.from() == null || scope.from().isBefore(kept))) {
      notes.add("Records and receipts of the days before " + kept + " were disposed of.");
    }

    if (split > 0) {
      notes.add(
          "Partly disposed of, and so not compared: " + Words.count(split, "transaction") + ".");
    }

    for (Difference fill : FillCheck.run(cut, scope, pairs, notes)) {
      if (accounts.has(fill)) {
        accounts.add(fill);
      } else {
        general.add(fill);
      }
    }

    general.addAll(0, cut.unreadableFiles());
    for (EventTable table : Transactions.TABLES) {
      for (String column : cut.table(table).droppedColumns()) {
        notes.add(
            "Column "
                + column
                + " was dropped. Its values were checked in the data files, where"
                + " SQL no longer shows them.");
      }
    }

    return new Report(accounts.all().stream().map(Account::result).toList(), general, notes);
  }

  /**
   * Decodes a file again, and looks for each of its events and dead letters in the tables.
   *
   * @throws TapelakeException also if the file cannot be read
   */
  public FileReport check(FeedFile file, LoadListener listener) {
    try (FileCheck check = new FileCheck(file)) {
      Outcome outcome = check.decode(listener);
      View view = view(check.scope());
      return check.compare(outcome, view.cut(), view::isWithdrawn);
    }
  }

  @Override
  public void close() {
    if (ownsLake) {
      lake.close();
    }
  }

  // A withdrawal that starts or ends in between would look like lost rows, or like rows left over.
  private View view(Scope scope) {
    Withdrawals before = Withdrawals.read(lake);
    while (true) {
      Cut cut = Cut.take(kafka, lake, scope, patience);
      Withdrawals after = Withdrawals.read(lake);
      if (after.all().equals(before.all())) {
        return new View(cut, after);
      }

      before = after;
    }
  }

  private static List<Difference> unfinished(Withdrawals withdrawals, Scope scope) {
    List<Difference> differences = new ArrayList<>();
    for (Withdrawal withdrawal : withdrawals.all()) {
      boolean isInScope =
          withdrawal.parts().stream()
              .anyMatch(
                  part ->
                      scope.has(part.channel()) && (part.day() == null || scope.has(part.day())));
      if (isInScope && !withdrawal.isFinished()) {
        String sentence =
            "Withdrawal %d, begun at %s, is not finished. To finish it, run: tapelake withdraw %s"
                .formatted(withdrawal.id(), withdrawal.startedAt(), withdrawal.request());
        differences.add(new Difference(Difference.Kind.WITHDRAWAL, null, null, sentence));
      }
    }

    return differences;
  }
}
