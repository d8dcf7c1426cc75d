package io.tapelake.health;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * One table as the catalog has it.
 *
 * @param source the table whose topics it follows, or null if it follows none
 * @param at a time just before it was loaded
 */
record TableState(
    String name,
    @Nullable EventTable source,
    Table table,
    Instant at,
    @Nullable Duration commitLatency) {
  static final String EXECUTIONS = "executions";
  static final String COMMITS = "commits";

  static List<String> names() {
    List<String> names = new ArrayList<>();
    Arrays.stream(EventTable.values()).map(EventTable::tableName).forEach(names::add);
    names.addAll(List.of(EXECUTIONS, COMMITS));
    return names;
  }

  /** Empty for a derived table that this lake does not have. */
  static Optional<TableState> load(Lake lake, String name, Clock clock) throws IOException {
    Instant at = clock.instant();
    for (EventTable events : EventTable.values()) {
      if (events.tableName().equals(name)) {
        Table table = lake.table(events);
        return Optional.of(new TableState(name, events, table, at, commitLatency(table)));
      }
    }

    try {
      Table table = lake.catalog().loadTable(Lake.identifier(name));
      return Optional.of(
          new TableState(
              name, name.equals(EXECUTIONS) ? EventTable.ORDERS : null, table, at, null));
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  void report(@Nullable Backlog backlog, boolean isFlinkWell, Limits limits, Report report) {
    Snapshot current = table.currentSnapshot();
    Row row =
        report
            .add(new Row(Kind.TABLE, name))
            .set(
                Figure.LAST_COMMIT,
                current == null ? null : Instant.ofEpochMilli(current.timestampMillis()))
            .set(Figure.COMMIT_LATENCY_SECONDS, commitLatency);
    if (backlog == null) {
      return;
    }

    // Up to when the table was loaded: it may have taken these rows since.
    Duration lag = backlog.total.age(at);
    row.set(Figure.HEALTHY, true)
        .set(Figure.COMPLETE_THROUGH, backlog.completeThrough())
        .set(Figure.LAG_RECORDS, backlog.total.records)
        .set(Figure.LAG_SECONDS, lag);
    if (backlog.isCut) {
      report.note(
          "Table " + name + " has too much waiting to read: its lag_records is an upper bound.");
    }

    // Executions wait for the commit of their orders, and then for their own.
    Duration allowed =
        limits.maxLag().plus(limits.commitInterval().multipliedBy(name.equals(EXECUTIONS) ? 2 : 1));
    if (lag.compareTo(isFlinkWell ? allowed : limits.commitInterval()) > 0) {
      String why = isFlinkWell ? "; the limit is " + Words.of(allowed) : ", and Flink is unwell";
      report.fail(
          row,
          Check.LAG,
          "Table %s lags Kafka by %s and %s%s%s."
              .formatted(
                  name,
                  Words.of(lag),
                  backlog.isCut ? "up to " : "",
                  Words.count(backlog.total.records, "record"),
                  why));
    }

    if (!name.equals(EXECUTIONS)) {
      judgeRetention(backlog, lag, limits, row, report);
    } else if (!backlog.losses.isEmpty()) {
      // It reads orders and not Kafka, so it can still catch up.
      report.fail(
          row, Check.LAG, "Table " + name + " is further behind than Kafka's records reach.");
    }
  }

  private void judgeRetention(
      Backlog backlog, Duration lag, Limits limits, Row row, Report report) {
    Duration retention = backlog.retention;
    if (!backlog.losses.isEmpty()) {
      row.set(Figure.RETENTION_LEFT_SECONDS, Duration.ZERO);
      report.fail(
          row, Check.LOST, "Table " + name + " cannot go on: " + backlog.losses.get(0) + ".");
    } else if (retention != null) {
      Duration left = lag.compareTo(retention) < 0 ? retention.minus(lag) : Duration.ZERO;
      row.set(Figure.RETENTION_LEFT_SECONDS, left);
      if (lag.toMillis() > retention.toMillis() * limits.maxRetentionUsed()) {
        report.fail(
            row,
            Check.RETENTION,
            "Kafka may delete rows that table %s still needs %s; it keeps them for %s."
                .formatted(
                    name,
                    left.isZero() ? "at any moment" : "in " + Words.of(left),
                    Words.of(retention)));
      }
    }
  }

  /** From the statistics of the files that the current snapshot added, if it is an append. */
  private static @Nullable Duration commitLatency(Table table) throws IOException {
    Snapshot current = table.currentSnapshot();
    Types.NestedField column = table.schema().findField(Column.PUBLISH_NS.columnName());
    if (current == null || column == null || !DataOperations.APPEND.equals(current.operation())) {
      return null;
    }

    Waiting rows = new Waiting();
    for (ManifestFile manifest : current.dataManifests(table.io())) {
      if (Objects.equals(manifest.snapshotId(), current.snapshotId())) {
        try (CloseableIterable<DataFile> files =
            ManifestFiles.read(manifest, table.io(), table.specs())) {
          for (DataFile file : files) {
            ByteBuffer least =
                file.lowerBounds() == null ? null : file.lowerBounds().get(column.fieldId());
            // A merged manifest lists older files too.
            if (least != null
                && Objects.equals(file.fileSequenceNumber(), current.sequenceNumber())) {
              rows.add(
                  1,
                  Instant.EPOCH.plusNanos(Conversions.<Long>fromByteBuffer(column.type(), least)));
            }
          }
        }
      }
    }
    return rows.records == 0 ? null : rows.age(Instant.ofEpochMilli(current.timestampMillis()));
  }
}
