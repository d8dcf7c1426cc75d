package io.tapelake.queries.asof;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.compaction.Compaction;
import io.tapelake.compaction.CompactionSettings;
import io.tapelake.compaction.Task;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.queries.WorkTables;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;

/** A lake on the embedded catalog, which is filled as the jobs fill it and then made to forget. */
public final class PastLake implements AutoCloseable {
  public static final LocalDate DAY = LocalDate.of(2026, 3, 2);

  public final Lake lake;

  private final Path folder;
  private final CatalogServer server;
  private long sequence;

  public PastLake(Path folder) {
    this.folder = folder;
    this.server = CatalogServer.start(folder, 0, Map.of("id", "secret"));
    this.lake = Lake.open(settings());
    lake.createTables();
    Executions.createTables(lake);
    Ledger.createTables(lake);
  }

  public CatalogSettings settings() {
    return server.settings("id");
  }

  public Table table(String name) {
    return lake.catalog().loadTable(Lake.identifier(name));
  }

  public long current(String name) {
    return table(name).currentSnapshot().snapshotId();
  }

  public Event add(String symbol) {
    return event(EventTable.MARKET_DATA, "ADD").set(Column.SYMBOL, symbol);
  }

  public Event fill(String execId) {
    return trade("FILL", execId, execId, 10);
  }

  public Event bust(String execId) {
    return trade("BUST", "B" + execId, execId, 10).set(Column.REF_EXEC_ID, execId);
  }

  public Event correction(String execId, long price) {
    return trade("CORRECTION", "C" + execId, execId, price).set(Column.REF_EXEC_ID, execId);
  }

  /** One commit with a Kafka record for each event, and then one of executions. */
  public List<DataFile> load(Event... events) {
    EventTable kind = events[0].table();
    Table table = lake.table(kind);
    Progress progress = Progress.of(table);
    long[] next = {progress.next("topic", 0), progress.next("topic", 1)};
    List<OffsetRange> ranges = new ArrayList<>();
    List<DataFile> files;
    try (BatchWriter writer = new BatchWriter(table, kind)) {
      for (Event event : events) {
        int partition = event.number(Column.SEQUENCE) % 3 == 0 ? 1 : 0;
        long offset = next[partition]++;
        BatchBuilder builder = new BatchBuilder(kind);
        builder.add(event);
        byte[] value = builder.take().setChannel("feed").build().toByteArray();
        writer.write(Batch.parse(kind, value, "topic", partition, offset));
        ranges.add(new OffsetRange("topic", "id", partition, offset, offset + 1));
      }

      files = writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    GuardedCommits.append(table, files, ranges);
    if (kind == EventTable.ORDERS) {
      new Executions(lake).catchUp();
    }

    return files;
  }

  /** Takes files out of a table, as a withdrawal, a disposal or SQL would. */
  public void remove(String name, List<DataFile> files, Map<String, String> summary) {
    DeleteFiles delete = table(name).newDelete();
    files.forEach(delete::deleteFile);
    summary.forEach(delete::set);
    delete.commit();
  }

  /** The nightly rewrite, and whatever else is due then. It names what it ran. */
  public List<String> rewrite() {
    CompactionSettings settings =
        new CompactionSettings(
            512 << 20, 2, 2, Duration.ofHours(2), Duration.ZERO, folder.resolve("scratch"));
    List<Task> tasks =
        new Compaction(lake, settings)
            .due(DAY.plusDays(2).atStartOfDay().toInstant(ZoneOffset.UTC));
    tasks.forEach(task -> assertThat(task.work().get()).isNotEmpty());
    return tasks.stream().map(task -> task.name() + " " + task.subject()).toList();
  }

  /** Copies the ledger, and expires every snapshot that is neither current nor tagged. */
  public void expire(String... names) {
    new Ledger(lake).copy();
    for (String name : names) {
      table(name).expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    }
  }

  /** Every column of every row, by Iceberg's own reader. */
  public List<String> stored(String name) {
    Table table = table(name);
    return WorkTables.read(IcebergGenerics.read(table)).stream()
        .map(row -> describe(table, row))
        .sorted()
        .toList();
  }

  public static List<String> rows(PinnedTable table) {
    List<String> rows = new ArrayList<>();
    table.forEach(
        Expressions.alwaysTrue(), List.of(), row -> rows.add(describe(table.table(), row)));
    return rows.stream().sorted().toList();
  }

  @Override
  public void close() {
    lake.close();
    server.close();
  }

  private static String describe(Table table, Record row) {
    return table.schema().columns().stream()
        .map(field -> field.name() + "=" + row.getField(field.name()))
        .collect(Collectors.joining(" "));
  }

  private Event trade(String type, String execId, String order, long price) {
    return event(EventTable.ORDERS, type)
        .set(Column.SYMBOL, "ACME")
        .set(Column.SIDE, "BUY")
        .set(Column.EXEC_ID, execId)
        .set(Column.ORDER_ID, order)
        .set(Column.LAST_PRICE, price * Decimals.ONE)
        .set(Column.LAST_QUANTITY, 100 * Decimals.ONE);
  }

  private Event event(EventTable table, String type) {
    sequence++;
    return new Event(table)
        .set(Column.EVENT_TYPE, type)
        .set(Column.VENUE, "XNAS")
        .set(Column.TRADING_DATE, DAY.toEpochDay())
        .set(Column.TS_NS, Duration.ofDays(DAY.toEpochDay()).plusSeconds(sequence).toNanos())
        .set(Column.SEQUENCE, sequence);
  }
}
