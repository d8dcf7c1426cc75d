package io.tapelake.maintenance;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.compaction.Task;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/**
 * A real catalog with no Kafka, a clock that is set by hand, and day checks that only take note.
 */
final class TestLake extends Clock implements DayChecks, AutoCloseable {
  static final Duration CLOSE_AFTER = Duration.ofHours(2);

  final Lake lake;
  final CatalogSettings catalog;
  final List<Stage> stages = new ArrayList<>();
  final List<String> losses = new ArrayList<>();
  final Set<LocalDate> differing = new HashSet<>();
  volatile Instant now = Instant.parse("2026-03-10T12:00:00Z");
  Duration quiet = Duration.ZERO;

  private final CatalogServer server;
  private final List<Batch> batches = new ArrayList<>();

  TestLake(Path folder) {
    this.server = CatalogServer.start(folder, 0, Map.of("test", "secret"));
    this.catalog = server.settings("test");
    this.lake = Lake.open(catalog);
    lake.createTables();
  }

  static Task task(String name, Supplier<String> work) {
    return new Task(name, "orders", null, "do it", work);
  }

  Lease.Terms terms() {
    return new Lease.Terms(this, Duration.ZERO, line -> {}, losses::add);
  }

  Maintenance maintenance() {
    return new Maintenance(lake, new ClosedDays(lake, this, CLOSE_AFTER, quiet), stages, terms());
  }

  List<String> run() {
    return run(Request.USUAL);
  }

  List<String> run(Request request) {
    List<String> results = new ArrayList<>();
    maintenance().run(request, result -> results.add(result.outcome() + " " + result.title()));
    return results;
  }

  void pass(Duration time) {
    this.now = now.plus(time);
  }

  /** Commits events as one Kafka record that was published just now. */
  void append(Event... events) throws IOException {
    EventTable kind = events[0].table();
    Table table = lake.table(kind);
    long offset = Progress.of(table).next("topic", 0);
    BatchBuilder rows = new BatchBuilder(kind);
    List.of(events).forEach(rows::add);
    long nanos = ChronoUnit.NANOS.between(Instant.EPOCH, now);
    byte[] bytes = rows.take().setChannel("line").setPublishNs(nanos).build().toByteArray();
    Batch batch = Batch.parse(kind, bytes, "topic", 0, offset);
    batches.add(batch);
    GuardedCommits.append(
        table,
        write(kind, List.of(batch)),
        List.of(new OffsetRange("topic", "id", 0, offset, offset + 1)));
  }

  /** Joins all of a table's files, and expires every earlier snapshot with its files. */
  void rewriteAndExpire(EventTable kind) throws IOException {
    Table table = lake.table(kind);
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    table.newScan().planFiles().forEach(task -> rewrite.deleteFile(task.file()));
    write(kind, batches.stream().filter(batch -> batch.table() == kind).toList())
        .forEach(rewrite::addFile);
    rewrite.commit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  Table runs() {
    return lake.catalog().loadTable(Lake.identifier(RunsTable.NAME));
  }

  /** The rows of the table of runs, as run, task and outcome, in order of their text. */
  List<String> recorded() {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(runs()).build()) {
      for (Record row : records) {
        rows.add(
            row.getField("run_id") + " " + row.getField("task") + " " + row.getField("outcome"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    rows.sort(Comparator.naturalOrder());
    return rows;
  }

  @Override
  public String reconcile(LocalDate day) {
    if (differing.contains(day)) {
      throw new TapelakeException("Rows are missing.");
    }

    return "agrees";
  }

  @Override
  public String surveil(LocalDate day) {
    return "no alerts";
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {
    lake.close();
    server.close();
  }

  private List<DataFile> write(EventTable kind, List<Batch> some) throws IOException {
    try (BatchWriter writer = new BatchWriter(lake.table(kind), kind)) {
      for (Batch batch : some) {
        writer.write(batch);
      }

      return writer.finish();
    }
  }
}
