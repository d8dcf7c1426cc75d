package io.tapelake.queries.book;

import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The way to order books. Keep one for as long as the lake is open: it remembers what cannot
 * change, such as each snapshot's files and their footers, and never a result. Thread-safe.
 */
public final class Books {
  private static final int ROW_GROUPS = 16_384;
  private static final int FILES = 16_384;

  private record DayKey(long snapshotId, TradingDay day) {}

  final Lake lake;
  final Sizes sizes;
  final Cache<String, List<RowGroup>> footers = new Cache<>(ROW_GROUPS, List::size);
  final Cache<String, List<Census.Part>> censuses = new Cache<>(4L * ROW_GROUPS, List::size);

  // A plan holds its table's metadata too, so even an empty one weighs much.
  private final Cache<DayKey, StoredDay> days =
      new Cache<>(FILES, day -> FILES / 16 + day.files().size());

  public Books(Lake lake) {
    this(lake, Sizes.DEFAULT);
  }

  Books(Lake lake, Sizes sizes) {
    this.lake = lake;
    this.sizes = sizes;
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

  private static Snapshot snapshot(Table table, long snapshotId) {
    Snapshot snapshot = table.snapshot(snapshotId);
    if (snapshot == null) {
      throw new TapelakeException(
          "Cannot read market_data at snapshot " + snapshotId + ": it has no such snapshot.");
    }

    return snapshot;
  }
}
