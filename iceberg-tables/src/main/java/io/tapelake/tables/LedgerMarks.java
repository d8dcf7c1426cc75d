package io.tapelake.tables;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.Comparator;
import java.util.OptionalLong;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * How far each table has been copied, as the summary of the ledger's own commit says. The marks
 * only save reading the ledger's rows, which decide whenever a mark is missing or in doubt.
 *
 * <p>Stored as {@code {"TABLE-UUID":{"last":SNAPSHOT-ID,"unnumbered":SUM}}}. The sum is of the ids
 * of snapshots without a sequence number, as format v1 makes them.
 */
final class LedgerMarks {
  static final String KEY = "tapelake.copied.v1";

  private final JsonNode marks;

  private LedgerMarks(JsonNode marks) {
    this.marks = marks;
  }

  /** There are none once another writer has changed the ledger's rows. */
  static LedgerMarks of(Table ledger) {
    String text = "{}";
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(ledger)) {
      if (!DataOperations.REPLACE.equals(snapshot.operation())) {
        text = snapshot.summary().getOrDefault(KEY, text);
        break;
      }
    }

    return new LedgerMarks(JsonUtil.parse(text, json -> json));
  }

  /** The stored form, once all snapshots of these tables are in the ledger. */
  static String after(Collection<TableMetadata> tables) {
    ObjectNode json = JsonUtil.mapper().createObjectNode();
    for (TableMetadata table : tables) {
      table.snapshots().stream()
          .max(Comparator.comparingLong(Snapshot::sequenceNumber))
          .ifPresent(
              last ->
                  json.putObject(table.uuid())
                      .put("last", last.snapshotId())
                      .put("unnumbered", unnumbered(table)));
    }

    return json.toString();
  }

  /**
   * The sequence number up to which the table is copied. A mark names a snapshot and not a number,
   * since a table that is registered again at an older commit uses its numbers a second time.
   */
  OptionalLong copiedThrough(TableMetadata table) {
    JsonNode mark = marks.path(table.uuid());
    Snapshot last = mark.has("last") ? table.snapshot(mark.path("last").asLong()) : null;
    return last == null || mark.path("unnumbered").asLong() != unnumbered(table)
        ? OptionalLong.empty()
        : OptionalLong.of(last.sequenceNumber());
  }

  private static long unnumbered(TableMetadata table) {
    return table.snapshots().stream()
        .filter(snapshot -> snapshot.sequenceNumber() == 0)
        .mapToLong(Snapshot::snapshotId)
        .sum();
  }
}
