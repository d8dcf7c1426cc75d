package io.tapelake.executions;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps {@code executions}, each fill as it now stands, in step with committed {@code orders}.
 *
 * <p>The table's rows depend only on the rows of {@code orders} that its offsets cover. Any number
 * of instances may work on one table, and a call that failed may simply be made again. An instance
 * is not thread-safe; keep it, since it remembers which files it need not read.
 */
public final class Executions {
  public static final String TABLE = "executions";

  private static final Logger LOG = LoggerFactory.getLogger(Executions.class);
  private static final int TRADES_PER_STEP = 20_000;

  /** In a summary: the UUID of {@code orders}, and a sequence number that is wholly covered. */
  static final String COVERED_FILES = "tapelake.orders-sequence";

  private record Skipped(Progress progress, String coveredFiles) {}

  private final Table orders;
  private final Table executions;
  private final int limit;
  private final Clock clock;
  private final FileKeys fileKeys = new FileKeys();
  private @Nullable Skipped skipped;

  public Executions(Lake lake) {
    this(lake.table(EventTable.ORDERS), table(lake), TRADES_PER_STEP, Clock.systemUTC());
  }

  Executions(Table orders, Table executions, int limit, Clock clock) {
    this.orders = orders;
    this.executions = executions;
    this.limit = limit;
    this.clock = clock;
  }

  /** After {@link Lake#createTables}, creates the table and its views where they are missing. */
  public static void createTables(Lake lake) {
    ExecutionsTable.create(lake);
    OrderViews.create(lake);
  }

  /**
   * Loads the table as it is now. {@link Progress#of} says how much of {@code orders} it covers.
   */
  public static Table table(Lake lake) {
    try {
      return lake.catalog().loadTable(Lake.identifier(TABLE));
    } catch (NoSuchTableException e) {
      throw new TapelakeException(
          "Cannot find table " + Lake.identifier(TABLE) + " in the catalog.", e);
    }
  }

  /**
   * Takes one step of bounded size toward the end of {@code orders}.
   *
   * @return whether the table has moved on, by this call or another's, so that there may be more
   */
  public boolean update() {
    // Begun before orders is read, so that a rebuild in between stops the commit.
    DerivedCommit step = DerivedCommit.begin(executions);
    orders.refresh();
    Progress covered = step.progress();
    Progress end = Progress.of(orders);
    List<OffsetRange> behind = DerivedCommit.between(covered, end);
    boolean isOrdersRolledBack = !DerivedCommit.between(end, covered).isEmpty();
    if (behind.isEmpty() || isOrdersRolledBack || Rebuild.isPausing(step, clock)) {
      return false;
    }

    ExecutionsTable.requireWritable(executions);
    OrderFiles files = new OrderFiles(orders);
    long sequence = coveredSequence(step);
    NewTrades fresh = NewTrades.read(files, covered, end, behind, sequence, limit);
    Snapshot snapshot = orders.currentSnapshot();
    String coveredFiles =
        orders.uuid()
            + "/"
            + (fresh.isAll() && snapshot != null ? snapshot.sequenceNumber() : sequence);
    if (fresh.trades().isEmpty()) {
      step.skip(behind);
      this.skipped = new Skipped(step.after(behind), coveredFiles);
      return true;
    }

    Collection<Trade> trades = Relatives.of(files, fileKeys, covered, fresh.trades());
    Standing before = new Standing(trades.stream().filter(t -> t.place().isIn(covered)).toList());
    Standing after = new Standing(trades);
    Changes changes = new Changes(executions);
    changes.add(before.rows().values(), after.rows());

    // A bust that changes nothing might do so after a rebuild, so it too needs the guard.
    if (changes.commit(step, fresh.ranges(), Map.of(COVERED_FILES, coveredFiles))) {
      warn(after, covered);
    }

    return true;
  }

  /**
   * Takes steps until the table covers what {@code orders} has now, and not what comes meanwhile.
   *
   * @throws TapelakeException if it cannot get there, as during a rebuild
   */
  public void catchUp() {
    orders.refresh();
    Progress end = Progress.of(orders);
    boolean moved = true;
    while (!DerivedCommit.between(DerivedCommit.begin(executions).progress(), end).isEmpty()) {
      if (!moved) {
        throw new TapelakeException(
            "Cannot bring executions up to date: it is being rebuilt, or orders was rolled back.");
      }

      moved = update();
    }
  }

  /**
   * Works the fills out again after rows of these trading dates were removed from {@code orders},
   * with those of other dates that the rows may have busted or corrected. Updates may run
   * meanwhile.
   */
  public void rebuild(Set<LocalDate> tradingDates) {
    if (!tradingDates.isEmpty()) {
      new Rebuild(orders, executions, fileKeys, limit, clock).run(tradingDates);
    }
  }

  /** The fills of a trading date as they now stand, by id. */
  public List<Fill> fills(LocalDate tradingDate) {
    List<Fill> fills = new ArrayList<>();
    forEachFill(tradingDate, fills::add);
    fills.sort(Comparator.comparing(Fill::fillId));
    return fills;
  }

  /** The same in no order, without holding them all. */
  public void forEachFill(LocalDate tradingDate, Consumer<Fill> fills) {
    long day = tradingDate.toEpochDay();
    executions.refresh();
    ExecutionsTable.scan(
        executions, OrderFiles.days(day, day), row -> fills.accept(ExecutionsTable.fill(row)));
  }

  /** The busts and corrections of a trading date that name no fill, or no single one. */
  public List<UnmatchedReference> unmatched(LocalDate tradingDate) {
    long day = tradingDate.toEpochDay();
    orders.refresh();
    Progress end = Progress.of(orders);
    OrderFiles files = new OrderFiles(orders);
    List<Trade> amendments = new ArrayList<>();
    files.scan(
        OrderFiles.days(day, day),
        trade -> {
          if (trade.day() == day && !trade.is(Trade.FILL)) {
            amendments.add(trade);
          }
        });
    Standing standing = new Standing(Relatives.of(files, fileKeys, end, amendments));
    return standing.unmatched().entrySet().stream()
        .filter(entry -> entry.getKey().day() == day)
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Offsets alone rule out few files, as one quiet partition keeps every file's bounds wide. */
  private long coveredSequence(DerivedCommit step) {
    String covered =
        skipped != null && skipped.progress().equals(step.progress())
            ? skipped.coveredFiles()
            : step.lastSummary().getOrDefault(COVERED_FILES, "");
    String prefix = orders.uuid() + "/";
    return covered.startsWith(prefix) ? Long.parseLong(covered.substring(prefix.length())) : 0;
  }

  private static void warn(Standing standing, Progress covered) {
    List<UnmatchedReference> references =
        standing.unmatched().entrySet().stream()
            .filter(entry -> !entry.getKey().place().isIn(covered))
            .map(Map.Entry::getValue)
            .toList();
    if (!references.isEmpty()) {
      LOG.warn(
          "{} new busts or corrections name no single fill so far. The first is {}",
          references.size(),
          references.get(0));
    }
  }
}
