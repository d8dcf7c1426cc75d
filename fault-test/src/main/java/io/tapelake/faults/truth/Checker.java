package io.tapelake.faults.truth;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/** Reads the tables with Iceberg's own reader, and holds them against the truth. */
public final class Checker implements Closeable {
  private static final Namespace SCHEMA = Namespace.of("surveillance");

  private final RESTCatalog catalog = new RESTCatalog();
  private final Truth truth;

  /** Connects to a catalog with these properties of Iceberg's REST client. */
  public Checker(Map<String, String> client, Truth truth) {
    Map<String, String> properties = new HashMap<>(client);
    properties.put("io-impl", ReadOnlyFiles.class.getName());
    catalog.initialize("check", properties);
    this.truth = truth;
  }

  /** What the current snapshot says, which costs no scan and is no proof. */
  public long statedRows(String table) {
    Snapshot snapshot = load(table).currentSnapshot();
    return snapshot == null
        ? 0
        : Long.parseLong(snapshot.summary().getOrDefault("total-records", "0"));
  }

  /** Compares {@code market_data}, {@code orders}, {@code dead_letters} and {@code receipts}. */
  public List<Comparison> archived() {
    List<Comparison> all = new ArrayList<>();
    all.add(compare(truth.marketData));
    all.add(orders());
    all.add(compare(truth.deadLetters));
    all.add(receipts());
    return all;
  }

  /**
   * Compares {@code executions}, {@code alerts} and {@code commits}, which follow a little later.
   */
  public List<Comparison> derived() {
    return List.of(executions(), alerts(), commits());
  }

  public Comparison executions() {
    return compare(truth.executions);
  }

  public TaskCounts taskCounts() {
    TaskCounts counts = new TaskCounts();
    if (catalog.tableExists(TableIdentifier.of(SCHEMA, "maintenance_runs"))) {
      scan("maintenance_runs", counts::read);
    }

    return counts;
  }

  /** Whether none of the table's files is partitioned as it was when it landed. */
  public boolean isSettled(String name) throws IOException {
    Table table = load(name);
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      return StreamSupport.stream(tasks.spliterator(), false)
          .noneMatch(task -> task.file().specId() == table.spec().specId());
    }
  }

  @Override
  public void close() throws IOException {
    catalog.close();
  }

  private Comparison compare(Expected expected) {
    Comparison comparison = new Comparison(expected);
    scan(expected.table(), comparison::read);
    return comparison.finish();
  }

  /** The decoder chooses each order's id, and must keep to it when it starts again. */
  private Comparison orders() {
    Comparison comparison = new Comparison(truth.orders);
    Map<String, String> ids = new HashMap<>();
    Map<String, String> orders = new HashMap<>();
    scan(
        "orders",
        row -> {
          comparison.read(row);
          String order = Row.text(row.apply("client_order_id"));
          String id = Row.text(row.apply("order_id"));
          if (!ids.computeIfAbsent(order, unused -> id).equals(id)
              || !orders.computeIfAbsent(id, unused -> order).equals(order)) {
            comparison.note("changed", order + " is not the one order with order_id " + id);
          }
        });
    return comparison.finish();
  }

  private Comparison receipts() {
    Map<String, Map<String, Long>> channels = new TreeMap<>();
    scan(
        "receipts",
        row -> {
          Map<String, Long> sums =
              channels.computeIfAbsent(Row.text(row.apply("channel")), unused -> new HashMap<>());
          for (String column : Truth.SUMS) {
            sums.merge(column, (Long) Objects.requireNonNullElse(row.apply(column), 0L), Long::sum);
          }
        });
    Comparison comparison = new Comparison(truth.receipts());
    channels.forEach(
        (channel, sums) ->
            comparison.read(column -> column.equals("channel") ? channel : sums.get(column)));
    return comparison.finish();
  }

  /**
   * The truth does not say which alerts are due, so this can find only doubled ones. The live job
   * and a replay each number their own versions.
   */
  private Comparison alerts() {
    List<Row> rows = new ArrayList<>();
    scan(
        "alerts",
        row ->
            rows.add(
                new Row()
                    .with("alert_id", row.apply("alert_id"))
                    .with("source", row.apply("source"))
                    .with("version", row.apply("version"))));
    Expected distinct = new Expected("alerts", "alert_id", "source", "version");
    rows.forEach(distinct::put);
    Comparison comparison = new Comparison(distinct);
    rows.forEach(row -> comparison.read(row::value));
    return comparison.finish();
  }

  /** A killed command's row reaches {@code audit} a minute later, so that table never rests. */
  private Comparison commits() {
    Comparison comparison = new Comparison(snapshots());
    scan(
        "commits",
        row -> {
          if (!Row.text(row.apply("table_name")).equals("audit")) {
            comparison.read(row);
          }
        });
    return comparison.finish();
  }

  /**
   * Sequence numbers say which commits a table has had, and its snapshots what some of them were.
   */
  private Expected snapshots() {
    Expected commits = new Expected("commits", "table_name", "sequence_number");
    for (TableIdentifier table : catalog.listTables(SCHEMA)) {
      if (!table.name().equals(commits.table()) && !table.name().equals("audit")) {
        TreeMap<Long, Snapshot> kept = new TreeMap<>();
        load(table.name()).snapshots().forEach(one -> kept.put(one.sequenceNumber(), one));
        for (long number = 1; !kept.isEmpty() && number <= kept.lastKey(); number++) {
          commits.put(commit(table.name(), number, kept.get(number)));
        }
      }
    }

    return commits;
  }

  private static Row commit(String table, long number, @Nullable Snapshot snapshot) {
    Row row =
        new Row()
            .with("table_name", table)
            .with("sequence_number", number)
            .with("missed_commits", 0);
    return snapshot == null
        ? row
        : row.with("snapshot_id", snapshot.snapshotId())
            .with("parent_snapshot_id", snapshot.parentId())
            .with("committed_at", Instant.ofEpochMilli(snapshot.timestampMillis()))
            .with("added_rows", snapshot.summary().getOrDefault("added-records", "0"));
  }

  private void scan(String table, Consumer<Function<String, @Nullable Object>> rows) {
    new TableScan(load(table)).forEach(record -> rows.accept(record::getField));
  }

  private Table load(String table) {
    return catalog.loadTable(TableIdentifier.of(SCHEMA, table));
  }
}
