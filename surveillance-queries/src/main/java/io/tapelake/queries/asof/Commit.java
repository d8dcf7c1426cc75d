package io.tapelake.queries.asof;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** One commit of a table, as its snapshot or its row of the ledger describes it. */
record Commit(
    String tableUuid,
    long id,
    @Nullable Long parentId,
    long sequence,
    Instant time,
    String operation,
    @Nullable Integer schemaId,
    Map<String, String> summary) {

  static Commit of(Table table, Snapshot snapshot) {
    return new Commit(
        table.uuid().toString(),
        snapshot.snapshotId(),
        snapshot.parentId(),
        snapshot.sequenceNumber(),
        Instant.ofEpochMilli(snapshot.timestampMillis()),
        Objects.toString(snapshot.operation(), ""),
        snapshot.schemaId(),
        Objects.requireNonNullElse(snapshot.summary(), Map.of()));
  }

  static Commit of(Record row) {
    Map<String, String> summary = new HashMap<>();
    ((Map<?, ?>) row.getField("summary"))
        .forEach((key, value) -> summary.put(key.toString(), value.toString()));
    return new Commit(
        (String) row.getField("table_uuid"),
        (Long) row.getField("snapshot_id"),
        (Long) row.getField("parent_snapshot_id"),
        (Long) row.getField("sequence_number"),
        ((OffsetDateTime) row.getField("committed_at")).toInstant(),
        Objects.toString(row.getField("operation"), ""),
        (Integer) row.getField("schema_id"),
        summary);
  }

  /** A count of the summary. Writers leave out those of zero. */
  long count(String key) {
    return Long.parseLong(summary.getOrDefault(key, "0"));
  }

  boolean hasDeletes() {
    return count(SnapshotSummary.TOTAL_DELETE_FILES_PROP) > 0;
  }

  @Override
  public String toString() {
    return "commit " + id + " of " + time;
  }
}
