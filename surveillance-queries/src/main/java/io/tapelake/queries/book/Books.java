package io.tapelake.queries.book;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.tables.Lake;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The way to order books. Keep one for as long as the lake is open: it remembers what cannot
 * change, such as each snapshot's files and their footers, and never a result. Thread-safe.
 */
public final class Books {
  // About 500 million settled rows.
  private static final int ROW_GROUPS = 4096;
  private static final int FILES = 16_384;

  private record DayKey(long snapshotId, TradingDay day) {}

  final Lake lake;
  final Sizes sizes;
  final Supplier<Optional<Table>> checkpointTable;
  final Cache<String, List<RowGroup>> footers = new Cache<>(ROW_GROUPS, List::size);
  final Cache<String, List<Census.Part>> censuses = new Cache<>(16L * ROW_GROUPS, List::size);

  // A plan holds its table's metadata too, so even an empty one weighs much.
  private final Cache<DayKey, StoredDay> days =
      new Cache<>(FILES, day -> FILES / 16 + day.files().size());

  private final Cache<DayKey, Optional<DayCheckpoints>> checkpoints =
      new Cache<>(FILES, day -> FILES / 16);
  private final Cache<Long, List<DataFile>> appended =
      new Cache<>(FILES, files -> 1 + files.size());

  public Books(Lake lake) {
    this(lake, Sizes.DEFAULT, () -> CheckpointTable.load(lake));
  }

  Books(Lake lake, Sizes sizes, Supplier<Optional<Table>> checkpointTable) {
    this.checkpointTable = checkpointTable;
    this.lake = lake;
    this.sizes = sizes;
  }

  /** Books that are always replayed from the start of their day, as a check on the others. */
  public static Books withoutCheckpoints(Lake lake) {
    return new Books(lake, Sizes.DEFAULT, Optional::empty);
  }

  /** {@code market_data} as it is now. Later commits do not change the view. */
  public MarketView current() {
    Table table = lake.table(EventTable.MARKET_DATA);
    return new MarketView(this, table, table.currentSnapshot(), null);
  }

  /** {@code market_data} at a snapshot, which must still exist. */
  public MarketView at(long snapshotId) {
    Table table = lake.table(EventTable.MARKET_DATA);
    return new MarketView(this, table, snapshot(table, snapshotId), null);
  }

  /** {@code market_data} at any commit: pass {@code pins.table("market_data")}. */
  public MarketView at(PinnedTable pinned) {
    Table table = pinned.table();
    Long snapshotId = pinned.snapshotToScan();
    return new MarketView(
        this,
        table,
        snapshotId == null ? null : snapshot(table, snapshotId),
        pinned.includesAll() ? null : new KafkaLimit(pinned, pinned.progress()));
  }

  StoredDay day(Table table, @Nullable Snapshot snapshot, TradingDay day) {
    return snapshot == null
        ? StoredDay.plan(this, table, null, day)
        : days.get(
            new DayKey(snapshot.snapshotId(), day),
            () -> StoredDay.plan(this, table, snapshot, day));
  }

  Optional<DayCheckpoints> checkpoints(Table table, TradingDay day) {
    Snapshot snapshot = table.currentSnapshot();
    return snapshot == null
        ? Optional.empty()
        : checkpoints.get(
            new DayKey(snapshot.snapshotId(), day),
            () -> DayCheckpoints.read(table, snapshot.snapshotId(), day.date(), footers));
  }

  /** The files that a commit added, with the bounds of their times and dates. */
  List<DataFile> appended(Table table, Snapshot append) {
    Set<Integer> bounded =
        Set.of(
            StoredFile.field(table, Replay.TS).fieldId(),
            StoredFile.field(table, Replay.DATE).fieldId());
    return appended.get(
        append.snapshotId(),
        () -> {
          List<DataFile> files = new ArrayList<>();
          for (DataFile file :
              SnapshotChanges.builderFor(table).snapshot(append).build().addedDataFiles()) {
            files.add(file.copyWithStats(bounded));
          }

          return files;
        });
  }

  private static Snapshot snapshot(Table table, long snapshotId) {
    Snapshot snapshot = table.snapshot(snapshotId);
    if (snapshot == null) {
      throw new TapelakeException(
          "Cannot read market_data at snapshot " + snapshotId + ": it has no such snapshot.");
    }

    return snapshot;
  }
}
