package io.tapelake.compaction;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.FileAge;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;

/**
 * Once a day, removes the files that no snapshot names: those of commits that failed, those that a
 * killed expiry left, and metadata files that have dropped out of the table's log.
 */
public final class OrphanRemoval implements Duty {
  /** No writer commits a file of half this age, which leaves a day for retries and bad clocks. */
  public static final Duration LEAST_AGE = FileAge.LIMIT.multipliedBy(2);

  private static final String NAME = "orphans";
  private static final String SWEPT_AT = "tapelake.swept-at";
  private static final Duration INTERVAL = Duration.ofDays(1);

  private final Lake lake;
  private final Duration age;

  public OrphanRemoval(Lake lake, Duration age) {
    if (age.compareTo(LEAST_AGE) < 0) {
      throw new TapelakeException(
          "Cannot remove orphans that are less than %d days old: a writer may still commit them."
              .formatted(LEAST_AGE.toDays()));
    }

    this.lake = lake;
    this.age = age;
  }

  @Override
  public List<Task> due(Instant now) {
    String plan = "remove the files that nothing names, if over " + age.toHours() + " hours old";
    return OwnTables.tasks(
        lake,
        NAME,
        (name, table) ->
            OwnTables.mayDeleteFiles(table) && OwnTables.isStale(table, SWEPT_AT, now, INTERVAL)
                ? List.of(new Task(NAME, name, null, plan, () -> sweep(name, table, now)))
                : List.of());
  }

  private String sweep(String name, Table table, Instant now) {
    // Writers go by the real time, so a later one would not be safe.
    Instant limit = Collections.min(List.of(now, Instant.now())).minus(age);
    List<FileInfo> orphans = new Orphans(lake, name, table).before(limit);
    SnapshotFiles.delete(table, orphans.stream().map(FileInfo::location).toList());
    Tags.change(table, metadata -> metadata.setProperties(Map.of(SWEPT_AT, now.toString())));
    return "orphans: %d removed, of %d bytes"
        .formatted(orphans.size(), orphans.stream().mapToLong(FileInfo::size).sum());
  }
}
