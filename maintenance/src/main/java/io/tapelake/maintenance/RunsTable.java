package io.tapelake.maintenance;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code maintenance_runs} as it was when loaded. Its rows are the history, and its
 * properties are the present: changing those makes no snapshot. Load it again after any write.
 */
final class RunsTable {
  static final String NAME = "maintenance_runs";

  private static final String VERSION_KEY = "tapelake.runs-version";
  private static final String VERSION = "1";
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private static final Type TEXT = Types.StringType.get();
  private static final Type TIME = Types.TimestampType.withZone();
  private static final Schema SCHEMA =
      new Schema(
          required(1, "run_id", Types.LongType.get(), "Counts the runs from 1"),
          optional(2, "task", TEXT, "The kind of work; null in the row of the run as a whole"),
          optional(3, "subject", TEXT, "The table, or whatever else the task works on"),
          optional(4, "day", Types.DateType.get(), "The day that the task is about, if any"),
          required(5, "outcome", TEXT, "DONE, FAILED or KILLED"),
          required(6, "started_at", TIME, "When it began"),
          required(7, "ended_at", TIME, "When it ended; if killed, when it was last heard from"),
          required(8, "detail", TEXT, "What was done, or why not"),
          required(9, "command", TEXT, "The command that ran it, such as maintain"),
          required(10, "host", TEXT, "The machine that ran it"));

  private final @Nullable Table table;
  private final Map<String, String> properties;
  private final @Nullable Long snapshotId;

  private RunsTable(@Nullable Table table) {
    this.table = table;
    this.properties = table == null ? Map.of() : table.properties();
    this.snapshotId = table == null ? null : id(table.currentSnapshot());
    if (table != null && !VERSION.equals(properties.get(VERSION_KEY))) {
      throw new TapelakeException(
          "Cannot use table " + NAME + ": a later release or another program made it.");
    }
  }

  /** A missing table reads as one without runs, and cannot be written. */
  static RunsTable find(Lake lake) {
    try {
      return new RunsTable(lake.catalog().loadTable(Lake.identifier(NAME)));
    } catch (NoSuchTableException e) {
      return new RunsTable(null);
    }
  }

  static RunsTable findOrCreate(Lake lake) {
    RunsTable found = find(lake);
    if (found.table != null) {
      return found;
    }

    DerivedTables.createTable(lake, NAME, SCHEMA, Map.of(VERSION_KEY, VERSION));
    return find(lake);
  }

  <T> @Nullable T get(String key, Class<T> type) {
    String text = properties.get(key);
    try {
      return text == null ? null : JSON.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new TapelakeException(
          "Cannot read the property %s of table %s: %s"
              .formatted(key, NAME, e.getOriginalMessage()),
          e);
    }
  }

  @Nullable Holder holder() {
    return get(Holder.KEY, Holder.class);
  }

  Heartbeat heartbeat(Holder holder) {
    return Objects.requireNonNullElse(
        get(Heartbeat.key(holder.run()), Heartbeat.class),
        new Heartbeat(holder.startedMillis(), null));
  }

  /** Sets properties, whatever else has happened since the table was loaded. */
  void set(Map<String, Object> values) {
    UpdateProperties update = table().updateProperties();
    values.forEach((key, value) -> update.set(key, json(value)));
    update.commit();
  }

  /**
   * Adds rows, sets properties, and drops the heartbeats that are not among those, all at once. It
   * makes a snapshot even with no rows, as a REST catalog can refuse only a stale snapshot.
   *
   * @return false if the table has had another snapshot since it was loaded
   */
  boolean append(List<Record> rows, Map<String, Object> values) {
    Transaction transaction = table().newTransaction();
    AppendFiles append = transaction.newAppend().validateWith(this::isAsLoaded);
    if (!rows.isEmpty()) {
      append.appendFile(write(rows));
    }

    try {
      append.commit();
      UpdateProperties update = transaction.updateProperties();
      properties.keySet().stream()
          .filter(key -> key.startsWith(Heartbeat.KEY_PREFIX) && !values.containsKey(key))
          .forEach(update::remove);
      values.forEach((key, value) -> update.set(key, json(value)));
      update.commit();
      transaction.commitTransaction();
      return true;
    } catch (ValidationException e) {
      return false;
    }
  }

  Record taskRow(Holder run, Result result) {
    Record row = row(run, result.outcome(), result.startedAt(), result.endedAt(), result.detail());
    row.setField("task", result.task());
    row.setField("subject", result.subject());
    row.setField("day", result.day());
    return row;
  }

  Record row(Holder run, Outcome outcome, Instant startedAt, Instant endedAt, String detail) {
    Record row = GenericRecord.create(table().schema());
    row.setField("run_id", run.run());
    row.setField("outcome", outcome.name());
    row.setField("started_at", startedAt.truncatedTo(ChronoUnit.MILLIS).atOffset(ZoneOffset.UTC));
    row.setField("ended_at", endedAt.truncatedTo(ChronoUnit.MILLIS).atOffset(ZoneOffset.UTC));
    row.setField("detail", detail);
    row.setField("command", run.command());
    row.setField("host", run.host());
    return row;
  }

  private boolean isAsLoaded(Iterable<Snapshot> ancestors) {
    Iterator<Snapshot> newestFirst = ancestors.iterator();
    return Objects.equals(snapshotId, id(newestFirst.hasNext() ? newestFirst.next() : null));
  }

  private DataFile write(List<Record> rows) {
    String location = table().locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    try {
      DataWriter<Record> writer =
          Parquet.writeData(table().io().newOutputFile(location))
              .forTable(table())
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(rows);
      }

      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + location + ": " + e.getMessage(), e);
    }
  }

  private Table table() {
    if (table == null) {
      throw new TapelakeException("Cannot find table " + NAME + " in the catalog.");
    }

    return table;
  }

  private static @Nullable Long id(@Nullable Snapshot snapshot) {
    return snapshot == null ? null : snapshot.snapshotId();
  }

  private static String json(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
