package io.tapelake.tables;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** The columns of {@code commits}, and the row for a snapshot. */
final class LedgerRows {
  static final String TABLE_UUID = "table_uuid";
  static final String SNAPSHOT_ID = "snapshot_id";
  static final String SEQUENCE_NUMBER = "sequence_number";
  static final String COMMITTED_AT = "committed_at";
  static final String SCHEMA_ID = "schema_id";

  private static final Type TEXT = Types.StringType.get();
  private static final Type LONG = Types.LongType.get();
  private static final Types.StructType OFFSET =
      Types.StructType.of(
          required(101, "kafka_topic", TEXT),
          required(102, "kafka_partition", Types.IntegerType.get()),
          required(103, "next_offset", LONG),
          required(104, "kafka_topic_id", TEXT));

  static final Schema SCHEMA =
      new Schema(
          required(1, "table_name", TEXT, "The table's name when the commit was copied"),
          required(2, SNAPSHOT_ID, LONG, "The commit's id, as in FOR VERSION AS OF"),
          required(3, COMMITTED_AT, Types.TimestampType.withZone(), "By the writer's clock"),
          optional(4, "parent_snapshot_id", LONG, "The commit that this one built on"),
          required(5, SEQUENCE_NUMBER, LONG, "Counts the table's commits from 1"),
          optional(6, "operation", TEXT, "append, overwrite, delete or replace"),
          optional(7, "added_rows", LONG, "Rows in the data files that it added"),
          optional(8, "removed_rows", LONG, "Rows in the data files that it removed"),
          optional(9, "total_rows", LONG, "Rows in all data files after it, before deletes"),
          optional(10, "added_deletes", LONG, "Position and equality deletes that it added"),
          optional(11, "total_deletes", LONG, "Position and equality deletes in force after it"),
          optional(
              12,
              "offsets",
              Types.ListType.ofRequired(100, OFFSET),
              "The table then covered each Kafka partition up to but not including next_offset"),
          required(13, "missed_commits", LONG, "Commits just before it that expired uncopied"),
          required(14, TABLE_UUID, TEXT, "Tells the table from another that had its name"),
          required(
              15,
              "summary",
              Types.MapType.ofRequired(105, 106, TEXT, TEXT),
              "As its writer gave it"),
          optional(16, SCHEMA_ID, Types.IntegerType.get(), "Which of the table's schemas it had"));

  private LedgerRows() {}

  /** The part of the ledger's schema that rows fill. Columns that users added stay null. */
  static Schema writable(Schema actual) {
    List<NestedField> fields = new ArrayList<>();
    for (NestedField expected : SCHEMA.columns()) {
      NestedField field = actual.findField(expected.name());
      if (field == null && expected.name().equals(SCHEMA_ID)) {
        // An older ledger gains this last column at the next createTables.
        continue;
      }

      if (field == null || field.type().typeId() != expected.type().typeId()) {
        throw new TapelakeException(
            "Cannot write to table %s: it needs the column %s %s."
                .formatted(Ledger.TABLE, expected.name(), expected.type()));
      }

      fields.add(field);
    }

    return new Schema(fields);
  }

  /** The ids and offsets in a snapshot's row, or null if the ledger has none. */
  static @Nullable Record find(Table ledger, String tableUuid, long snapshotId) {
    try (CloseableIterable<Record> rows =
        IcebergGenerics.read(ledger)
            .select(TABLE_UUID, SNAPSHOT_ID, "offsets")
            .where(Expressions.equal(TABLE_UUID, tableUuid))
            .where(Expressions.equal(SNAPSHOT_ID, snapshotId))
            .build()) {
      Iterator<Record> found = rows.iterator();
      return found.hasNext() ? found.next() : null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Record of(String name, TableMetadata table, Uncopied next, Table ledger) {
    Snapshot snapshot = next.snapshot();
    Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
    Record row = GenericRecord.create(SCHEMA);
    row.setField("table_name", name);
    row.setField(SNAPSHOT_ID, snapshot.snapshotId());
    row.setField(
        COMMITTED_AT, Instant.ofEpochMilli(snapshot.timestampMillis()).atOffset(ZoneOffset.UTC));
    row.setField("parent_snapshot_id", snapshot.parentId());
    row.setField(SEQUENCE_NUMBER, snapshot.sequenceNumber());
    row.setField("operation", snapshot.operation());
    row.setField("added_rows", sum(summary, SnapshotSummary.ADDED_RECORDS_PROP));
    row.setField("removed_rows", sum(summary, SnapshotSummary.DELETED_RECORDS_PROP));
    row.setField("total_rows", sum(summary, SnapshotSummary.TOTAL_RECORDS_PROP));
    row.setField(
        "added_deletes",
        sum(
            summary,
            SnapshotSummary.ADDED_POS_DELETES_PROP,
            SnapshotSummary.ADDED_EQ_DELETES_PROP));
    row.setField(
        "total_deletes",
        sum(
            summary,
            SnapshotSummary.TOTAL_POS_DELETES_PROP,
            SnapshotSummary.TOTAL_EQ_DELETES_PROP));
    row.setField("offsets", offsets(table, snapshot, summary, ledger));
    row.setField("missed_commits", next.missed());
    row.setField(TABLE_UUID, table.uuid());
    row.setField("summary", summary);
    row.setField(SCHEMA_ID, snapshot.schemaId());
    return row;
  }

  // Writers leave out counts of zero. One that gives no total has not counted at all.
  private static @Nullable Long sum(Map<String, String> summary, String... keys) {
    if (!summary.containsKey(SnapshotSummary.TOTAL_RECORDS_PROP)) {
      return null;
    }

    long sum = 0;
    for (String key : keys) {
      String count = summary.getOrDefault(key, "0");
      if (!count.matches("[0-9]{1,18}")) {
        return null;
      }

      sum += Long.parseLong(count);
    }

    return sum;
  }

  /** A commit by another writer, such as a compaction, covers what its parent did. */
  private static @Nullable List<?> offsets(
      TableMetadata table, Snapshot snapshot, Map<String, String> summary, Table ledger) {
    if (!summary.containsKey(Progress.OFFSETS)
        && !table.properties().containsKey(Progress.OFFSETS)) {
      return null;
    }

    Progress progress;
    try {
      progress =
          Progress.committed(
              SnapshotUtil.ancestorsOf(snapshot.snapshotId(), table::snapshot), table.properties());
    } catch (TapelakeException e) {
      // If they stay unknown, that must not keep the commit itself out of the ledger.
      return offsetsOfExpiredAncestor(table, snapshot, ledger);
    }

    List<Record> offsets = new ArrayList<>();
    JsonNode topics = JsonUtil.parse(progress.toString(), json -> json);
    for (Map.Entry<String, JsonNode> topic : topics.properties()) {
      for (int partition = 0; partition < topic.getValue().path("next").size(); partition++) {
        Record offset = GenericRecord.create(OFFSET);
        offset.setField("kafka_topic", topic.getKey());
        offset.setField("kafka_partition", partition);
        offset.setField("next_offset", progress.next(topic.getKey(), partition));
        offset.setField("kafka_topic_id", progress.topicId(topic.getKey()));
        offsets.add(offset);
      }
    }

    return offsets;
  }

  private static @Nullable List<?> offsetsOfExpiredAncestor(
      TableMetadata table, Snapshot snapshot, Table ledger) {
    Long expired = null;
    for (Snapshot ancestor : SnapshotUtil.ancestorsOf(snapshot.snapshotId(), table::snapshot)) {
      if (ancestor.summary().containsKey(Progress.OFFSETS)) {
        return null;
      }

      expired = ancestor.parentId();
    }

    Record row = expired == null ? null : find(ledger, table.uuid(), expired);
    return row == null ? null : (List<?>) row.getField("offsets");
  }
}
