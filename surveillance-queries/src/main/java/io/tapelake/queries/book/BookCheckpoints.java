package io.tapelake.queries.book;

import io.tapelake.compaction.Duty;
import io.tapelake.compaction.Task;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code book_checkpoints} in step with {@code market_data}. A day is due whenever its files
 * have changed, so run this after rewrites. Until they expire, the commits in between prove that
 * the rows are the same, which spares making the checkpoints again.
 */
public final class BookCheckpoints implements Duty {
  public static final String TABLE = CheckpointTable.NAME;

  /** The name of its tasks. */
  public static final String TASK = "checkpoints";

  // A file is in one UTC day, unless its rows have no time, and those are in no book.
  private static final int MOST_DAYS_OF_A_FILE = 3;

  private final Books books;

  public BookCheckpoints(Lake lake) {
    this(new Books(lake));
  }

  BookCheckpoints(Books books) {
    this.books = books;
  }

  /** Creates the table if it is missing. */
  public static void createTables(Lake lake) {
    CheckpointTable.create(lake);
  }

  /** The latest day comes first. */
  @Override
  public List<Task> due(Instant now) {
    Table market = books.lake.table(EventTable.MARKET_DATA);
    Optional<Table> table = CheckpointTable.load(books.lake);
    Map<Long, Long> wanted = digests(market);
    Map<Long, Long> made = table.map(BookCheckpoints::stampedDigests).orElse(Map.of());
    Set<Long> days = new TreeSet<>(Comparator.reverseOrder());
    days.addAll(wanted.keySet());
    days.addAll(made.keySet());
    List<Task> tasks = new ArrayList<>();
    for (long epochDay : days) {
      TradingDay day = new TradingDay(LocalDate.ofEpochDay(epochDay));
      // Manifests alone settle nearly every day.
      String plan =
          Objects.equals(wanted.get(epochDay), made.get(epochDay))
              ? null
              : plan(shortcuts(market, table, day), made.containsKey(epochDay));
      if (plan != null) {
        tasks.add(new Task(TASK, TABLE, day.date(), plan, () -> update(day)));
      }
    }

    return tasks;
  }

  private static @Nullable String plan(Shortcuts found, boolean hasRows) {
    DayCheckpoints old = found.checkpoints();
    if (found.day().files().isEmpty()) {
      return hasRows ? "remove the checkpoints of a day without market data" : null;
    } else if (old == null) {
      return "make the day's book checkpoints";
    }

    return old.stamp().digest() == found.day().digest()
        ? null
        : "bring the day's book checkpoints up to date";
  }

  private String update(TradingDay day) {
    createTables(books.lake);
    Table table = CheckpointTable.load(books.lake).orElseThrow();
    Table market = books.lake.table(EventTable.MARKET_DATA);
    Shortcuts found = shortcuts(market, Optional.of(table), day);
    if (found.day().files().isEmpty()) {
      CheckpointTable.remove(table, day.date());
      return "removed the checkpoints";
    }

    return CheckpointRun.run(found, market.currentSnapshot(), table);
  }

  private Shortcuts shortcuts(Table market, Optional<Table> table, TradingDay day) {
    Snapshot snapshot = market.currentSnapshot();
    StoredDay stored = books.day(market, snapshot, day);
    return snapshot == null || table.isEmpty()
        ? Shortcuts.none(stored)
        : Shortcuts.of(books, stored, market, snapshot, table.get());
  }

  private static Map<Long, Long> digests(Table market) {
    NestedField dates = StoredFile.field(market, Replay.DATE);
    Map<Long, Long> digests = new HashMap<>();
    forEachFile(
        market,
        List.of(Replay.DATE),
        task -> {
          long first = StoredFile.bound(task.file().lowerBounds(), dates, Integer.MIN_VALUE);
          long last = StoredFile.bound(task.file().upperBounds(), dates, Integer.MAX_VALUE);
          for (long day = first; day <= last && last - first < MOST_DAYS_OF_A_FILE; day++) {
            digests.merge(day, Stamp.digest(Stream.of(StoredFile.identity(task))), Long::sum);
          }
        });
    return digests;
  }

  /** The last run's digest for each day, or 0 where only its stamp can tell. */
  private static Map<Long, Long> stampedDigests(Table table) {
    NestedField dates = StoredFile.field(table, Replay.DATE);
    NestedField digest = StoredFile.field(table, CheckpointTable.DIGEST);
    NestedField rows = StoredFile.field(table, CheckpointTable.ROWS);
    NestedField version = StoredFile.field(table, CheckpointTable.VERSION);
    Map<Long, List<FileScanTask>> days = new HashMap<>();
    forEachFile(
        table,
        List.of(dates.name(), digest.name(), rows.name(), version.name()),
        task ->
            days.computeIfAbsent(
                    StoredFile.bound(task.file().lowerBounds(), dates, 0), any -> new ArrayList<>())
                .add(task));
    Map<Long, Long> digests = new HashMap<>();
    days.forEach(
        (day, files) -> {
          long stored = files.stream().mapToLong(task -> task.file().recordCount()).sum();
          boolean isWhole = files.stream().allMatch(task -> task.deletes().isEmpty());
          digests.put(day, 0L);
          for (FileScanTask task : files) {
            Map<Integer, ByteBuffer> lower = task.file().lowerBounds();
            // Only a file whose one stamp counts all of the day's rows has this bound.
            if (isWhole
                && StoredFile.bound(lower, rows, -1) == stored
                && StoredFile.bound(lower, version, -1) == Packed.VERSION) {
              digests.put(day, StoredFile.bound(lower, digest, 0));
            }
          }
        });
    return digests;
  }

  private static void forEachFile(Table table, List<String> bounded, Consumer<FileScanTask> files) {
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().includeColumnStats(bounded).planFiles()) {
      tasks.forEach(files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
