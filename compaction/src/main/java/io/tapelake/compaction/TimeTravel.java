package io.tapelake.compaction;

import io.tapelake.tables.Lake;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * How far back a table can be read.
 *
 * @param earliest the first time that {@code FOR TIMESTAMP AS OF} accepts; null without a snapshot
 * @param recentSnapshots how many snapshots it reaches
 * @param snapshots how many there are; the others can be read by tag or id
 */
public record TimeTravel(
    String table, @Nullable Instant earliest, int recentSnapshots, int snapshots) {

  /** For the tables of events and {@code executions}, by name. */
  public static List<TimeTravel> of(Lake lake) {
    return OwnTables.ofRecords(lake).stream()
        .map(name -> of(name, lake.catalog().loadTable(Lake.identifier(name))))
        .toList();
  }

  /** For one table, as it was last loaded. */
  public static TimeTravel of(String name, Table table) {
    List<HistoryEntry> log = table.history();
    return new TimeTravel(
        name,
        log.isEmpty() ? null : Instant.ofEpochMilli(log.get(0).timestampMillis()),
        log.size(),
        Tags.metadata(table).snapshots().size());
  }
}
