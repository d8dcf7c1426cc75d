package io.tapelake.audit;

import io.tapelake.tables.Lake;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Each table's snapshot and size in words, for the before and after of a change to its rows. */
public final class TableStates {
  private final Lake lake;
  private final Map<String, String> atFirst = new HashMap<>();

  /** Notes how the tables stand. */
  public TableStates(Lake lake) {
    this.lake = lake;
    for (TableIdentifier table : lake.catalog().listTables(Namespace.of(Lake.SCHEMA))) {
      atFirst.put(table.name(), now(table.name()));
    }
  }

  public String then(String table) {
    return atFirst.getOrDefault(table, "");
  }

  public String now(String table) {
    try {
      Snapshot snapshot = lake.catalog().loadTable(Lake.identifier(table)).currentSnapshot();
      return snapshot == null
          ? "no snapshot"
          : "snapshot %d with %s stored rows"
              .formatted(
                  snapshot.snapshotId(),
                  snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP));
    } catch (RuntimeException e) {
      // The change must be recorded all the same.
      return "a snapshot that could not be read";
    }
  }
}
