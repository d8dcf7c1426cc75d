package io.tapelake.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import io.tapelake.tables.StoredRows;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** Tables that are filled as the archive job fills them, and read by Iceberg's own reader. */
final class RewriteLake implements AutoCloseable {
  static final LocalDate DAY = LocalDate.of(2026, 3, 2);
  static final Instant MIDNIGHT = DAY.atStartOfDay(ZoneOffset.UTC).toInstant();
  static final Instant DAY_OPEN = MIDNIGHT.plus(Duration.ofHours(25));
  static final Instant DAY_CLOSED = MIDNIGHT.plus(Duration.ofHours(26));

  final Lake lake;

  private final Path folder;
  private final CatalogServer server;

  RewriteLake(Path folder) {
    this.folder = folder;
    this.server = CatalogServer.start(folder, 0, Map.of("id", "secret"));
    this.lake = Lake.open(server.settings("id"));
    lake.createTables();
    Executions.createTables(lake);
  }

  CompactionSettings settings(long fileBytes, int buckets, Duration quiet) {
    return new CompactionSettings(
        fileBytes, buckets, buckets, Duration.ofHours(2), quiet, folder.resolve("scratch"));
  }

  CompactionSettings settings() {
    return settings(512 << 20, 3, Duration.ZERO);
  }

  /** Runs what is due, and names it. */
  List<String> compact(Instant now) {
    return run(new Compaction(lake, settings()), now);
  }

  static List<String> run(Duty duty, Instant now) {
    List<Task> tasks = duty.due(now);
    tasks.forEach(task -> assertThat(task.work().get()).contains("checked"));
    return tasks.stream().map(task -> task.name() + " " + task.subject()).sorted().toList();
  }

  static Event event(EventTable table, String symbol, long secondOfDay, long sequence) {
    return new Event(table)
        .set(Column.SYMBOL, symbol)
        .set(Column.TRADING_DATE, DAY.toEpochDay())
        .set(Column.TS_NS, Duration.ofDays(DAY.toEpochDay()).plusSeconds(secondOfDay).toNanos())
        .set(Column.SEQUENCE, sequence);
  }

  /** One commit. */
  void append(List<Event> events) throws IOException {
    EventTable kind = events.get(0).table();
    Table table = lake.table(kind);
    long first = Progress.of(table).next("topic", 0);
    long offset = first;
    try (BatchWriter writer = new BatchWriter(table, kind)) {
      BatchBuilder builder = new BatchBuilder(kind);
      for (int i = 0; i < events.size(); i++) {
        builder.add(events.get(i));
        if (builder.isFull() || i == events.size() - 1) {
          byte[] value = builder.take().setChannel("feed").build().toByteArray();
          writer.write(Batch.parse(kind, value, "topic", 0, offset++));
        }
      }

      GuardedCommits.append(
          table, writer.finish(), List.of(new OffsetRange("topic", "id", 0, first, offset)));
    }
  }

  static List<FileScanTask> files(Table table) throws IOException {
    table.refresh();
    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().includeColumnStats().planFiles()) {
      tasks.forEach(files::add);
    }

    return files;
  }

  static List<Record> rows(Table table, FileScanTask file) throws IOException {
    return all(StoredRows.records(table, file, table.schema()));
  }

  static List<Record> rows(Table table) throws IOException {
    table.refresh();
    return all(IcebergGenerics.read(table).build());
  }

  /** How often each row is there. */
  static Map<Record, Long> contents(Table table) throws IOException {
    return rows(table).stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }

  static List<Record> all(CloseableIterable<Record> records) throws IOException {
    List<Record> rows = new ArrayList<>();
    try (records) {
      records.forEach(rows::add);
    }

    return rows;
  }

  @Override
  public void close() {
    lake.close();
    server.close();
  }
}
