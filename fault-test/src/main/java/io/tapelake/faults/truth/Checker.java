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
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/** Reads the tables with Iceberg's own reader, and holds them against the truth. */
public final class Checker implements Closeable {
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
    return List.of(compare(truth.executions), alerts(), compare(snapshots()));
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

  /** The truth does not say which alerts are due, so this can find only doubled ones. */
  private Comparison alerts() {
    List<Row> rows = new ArrayList<>();
    scan(
        "alerts",
        row ->
            rows.add(
                new Row()
                    .with("alert_id", row.apply("alert_id"))
                    .with("version", row.apply("version"))));
    Expected distinct = new Expected("alerts", "alert_id", "version");
    rows.forEach(distinct::put);
    Comparison comparison = new Comparison(distinct);
    rows.forEach(row -> comparison.read(row::value));
    return comparison.finish();
  }

  /** Nothing expires snapshots here, so the tables' own metadata says what the ledger must hold. */
  private Expected snapshots() {
    Expected commits = new Expected("commits", "table_name", "snapshot_id");
    for (String table :
        List.of("market_data", "orders", "dead_letters", "receipts", "executions", "alerts")) {
      for (Snapshot snapshot : load(table).snapshots()) {
        commits.put(
            new Row()
                .with("table_name", table)
                .with("snapshot_id", snapshot.snapshotId())
                .with("parent_snapshot_id", snapshot.parentId())
                .with("committed_at", Instant.ofEpochMilli(snapshot.timestampMillis()))
                .with("added_rows", snapshot.summary().getOrDefault("added-records", "0"))
                .with("missed_commits", 0));
      }
    }

    return commits;
  }

  private void scan(String table, Consumer<Function<String, @Nullable Object>> rows) {
    new TableScan(load(table)).forEach(record -> rows.accept(record::getField));
  }

  private Table load(String table) {
    return catalog.loadTable(TableIdentifier.of("surveillance", table));
  }
}
