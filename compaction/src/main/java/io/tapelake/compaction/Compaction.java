package io.tapelake.compaction;

import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.tables.Lake;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites data files, with no change to any row.
 *
 * <ul>
 *   <li>{@code settle} sorts a closed day of {@code market_data}, {@code orders} or {@code
 *       executions} into buckets.
 *   <li>{@code pack} joins the other small files, at most once an hour.
 *   <li>{@code fold} applies deletes to the data, and drops the delete files.
 * </ul>
 */
public final class Compaction implements Duty {
  private static final Duration PACK_INTERVAL = Duration.ofHours(1);

  private static final int LEAST_BOOKKEEPING_FILES = 100;

  // A trickle that never ends must not put a rewrite off for ever.
  private static final int MOST_QUIET_PERIODS = 6;

  private final Lake lake;
  private final CompactionSettings settings;
  private final RewriteJob job;

  public Compaction(Lake lake, CompactionSettings settings) {
    this(lake, settings, RewriteJob.forThisProcess());
  }

  Compaction(Lake lake, CompactionSettings settings, RewriteJob job) {
    this.lake = lake;
    this.settings = settings;
    this.job = job;
  }

  /** Rewrites on the cluster of the {@code flink run} that started this program. */
  public static Compaction onCluster(Lake lake, CompactionSettings settings, int parallelism) {
    return new Compaction(lake, settings, RewriteJob.onCluster(parallelism));
  }

  @Override
  public List<Task> due(Instant now) {
    return OwnTables.tasks(lake, Summaries.PACK, (name, table) -> due(name, table, now));
  }

  private List<Task> due(String name, Table table, Instant now) {
    Rewriter rewriter = new Rewriter(table, settings, job, Clock.systemUTC());
    NavigableMap<Long, Instant> commits = commitTimes(table);
    Unsettled unsettled = new Unsettled(table);
    boolean isMarket = name.equals(EventTable.MARKET_DATA.tableName());
    boolean settles =
        isMarket || name.equals(EventTable.ORDERS.tableName()) || name.equals(Executions.TABLE);
    Map<LocalDate, List<DataFile>> closed = new TreeMap<>();
    List<DataFile> open = new ArrayList<>();
    for (DataFile file : unsettled.files()) {
      LocalDate day = unsettled.dayOf(file);
      boolean isClosed = settles && day != null && isClosed(day, now);
      (isClosed ? closed.computeIfAbsent(day, unused -> new ArrayList<>()) : open).add(file);
    }

    List<Task> tasks = new ArrayList<>();
    int buckets = isMarket ? settings.marketBuckets() : settings.orderBuckets();
    closed.forEach(
        (day, late) -> {
          if (hasWaited(late, commits, now)) {
            String plan = "sort " + Amounts.files(late) + " into buckets";
            tasks.add(
                new Task(
                    Summaries.SETTLE,
                    name,
                    day,
                    plan,
                    () -> rewriter.settle(day, buckets, !isMarket)));
          }
        });

    List<List<DataFile>> bins = Bins.of(open, settings.fileBytes());
    List<DataFile> files = bins.stream().flatMap(List::stream).toList();
    int least = OwnTables.growsWithMaintenance(name) ? LEAST_BOOKKEEPING_FILES : 1;
    if (files.size() >= least && !wasPackedAfter(table, now.minus(PACK_INTERVAL))) {
      Expression bounds = bounds(files, unsettled);
      String plan = "join " + Amounts.files(files);
      tasks.add(new Task(Summaries.PACK, name, null, plan, () -> rewriter.pack(bins, bounds)));
    }

    List<DeleteFile> deletes = Rewriter.deleteFiles(table);
    if (!deletes.isEmpty() && hasWaited(deletes, commits, now)) {
      String plan = "apply and drop " + Amounts.count(deletes.size(), "delete file");
      tasks.add(new Task(Summaries.FOLD, name, null, plan, rewriter::fold));
    }

    return tasks;
  }

  private boolean isClosed(LocalDate day, Instant now) {
    Instant end = day.plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant();
    return !now.isBefore(end.plus(settings.closeAfter()));
  }

  private boolean hasWaited(
      List<? extends ContentFile<?>> files, NavigableMap<Long, Instant> commits, Instant now) {
    List<Instant> times =
        files.stream()
            .map(file -> commits.floorEntry(file.dataSequenceNumber()))
            .map(commit -> commit == null ? Instant.EPOCH : commit.getValue())
            .toList();
    Duration quiet = settings.quiet();
    return quiet.isZero()
        || Collections.max(times).plus(quiet).isBefore(now)
        || Collections.min(times).plus(quiet.multipliedBy(MOST_QUIET_PERIODS)).isBefore(now);
  }

  /** By sequence number. */
  private static NavigableMap<Long, Instant> commitTimes(Table table) {
    NavigableMap<Long, Instant> times = new TreeMap<>();
    table.snapshots().forEach(snapshot -> times.put(snapshot.sequenceNumber(), time(snapshot)));
    return times;
  }

  private static boolean wasPackedAfter(Table table, Instant time) {
    for (Snapshot snapshot : table.snapshots()) {
      if (Summaries.PACK.equals(snapshot.summary().get(Summaries.REWRITE))
          && time(snapshot).isAfter(time)) {
        return true;
      }
    }

    return false;
  }

  private static Instant time(Snapshot snapshot) {
    return Instant.ofEpochMilli(
        PropertyUtil.propertyAsLong(
            snapshot.summary(), Summaries.COMMITTED_AT, snapshot.timestampMillis()));
  }

  /** Spares planning a scan of years of settled files. */
  private static Expression bounds(List<DataFile> files, Unsettled unsettled) {
    List<@Nullable LocalDate> days = files.stream().map(unsettled::dayOf).distinct().toList();
    return days.stream().anyMatch(Objects::isNull)
        ? Expressions.alwaysTrue()
        : SettledLayout.rowsOf(Collections.min(days), Collections.max(days));
  }
}
