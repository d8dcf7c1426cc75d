package io.tapelake.benchmarks;

import io.tapelake.deploy.Settings;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/** Has each contender rewrite the same files of {@code market_data}, and checks what it leaves. */
public final class RewriteRace {
  private static final EventTable KIND = EventTable.MARKET_DATA;
  private static final String PEER = "peer";

  private final Settings settings;
  private final Lake lake;
  private final TrinoProbe trino;
  private final Path scratch;
  private final PrintWriter out;
  private final Table table;
  private final long landed;
  private final List<String> checksum;

  RewriteRace(Settings settings, Lake lake, TrinoProbe trino, Path scratch, PrintWriter out)
      throws SQLException {
    this.settings = settings;
    this.lake = lake;
    this.trino = trino;
    this.scratch = scratch;
    this.out = out;
    this.table = lake.table(KIND);
    this.landed = table.currentSnapshot().snapshotId();
    this.checksum = checksum(trino, KIND.tableName());
    out.printf("Landed: %s rows, %s%n", checksum.get(0), size(table));
  }

  public static long bytes(Table table) {
    table.refresh();
    return Long.parseLong(table.currentSnapshot().summary().get("total-files-size"));
  }

  /** Runs a task in a new JVM, and returns that process's peak memory in MiB. */
  public static String rewrite(RewriteMain.Order order, long heapMegabytes) throws IOException {
    // Flink's network buffers are direct memory, whose usual limit is the heap's.
    List<String> flags = List.of("-Xmx" + heapMegabytes + "m", "-XX:MaxDirectMemorySize=192m");
    try (ChildJvm child = new ChildJvm(RewriteMain.class, "", flags, Path.of(order.scratch()))) {
      child.request(order);
      Optional<String> reply = child.reply(RewriteMain.DONE);
      if (reply.isEmpty()) {
        throw new TapelakeException("Cannot " + order.task() + " the day: " + child.log());
      }

      return reply.get();
    }
  }

  /** The table is left as the task leaves it. */
  void tapelake(String title, String task, Instant now, int buckets, long heapMegabytes)
      throws IOException, SQLException {
    table.refresh();
    table.manageSnapshots().setCurrentSnapshot(landed).commit();
    long start = System.nanoTime();
    String peak =
        rewrite(
            new RewriteMain.Order(
                settings.catalog(), task, KIND.tableName(), now, buckets, scratch.toString()),
            heapMegabytes);
    report(
        title,
        start,
        table,
        KIND.tableName(),
        "Peak memory %s MiB, with a heap of %d.".formatted(peak, heapMegabytes));
  }

  /** Runs {@code optimize} on another table of the same files, with these properties if any. */
  void trino(String title, String properties) throws IOException, SQLException {
    Table peer = lake.catalog().createTable(Lake.identifier(PEER), table.schema(), table.spec());
    AppendFiles append = peer.newAppend();
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().useSnapshot(landed).includeColumnStats().planFiles()) {
      tasks.forEach(task -> append.appendFile(task.file()));
    }

    append.commit();
    if (!properties.isEmpty()) {
      trino.execute("ALTER TABLE " + PEER + " SET PROPERTIES " + properties);
    }

    long start = System.nanoTime();
    trino.execute("ALTER TABLE " + PEER + " EXECUTE optimize");
    report(title, start, peer, PEER, "");
    lake.catalog().dropTable(Lake.identifier(PEER), false);
  }

  private void report(String title, long start, Table result, String name, String memory)
      throws SQLException {
    double seconds = (System.nanoTime() - start) / 1e9;
    List<String> found = checksum(trino, name);
    if (!found.equals(checksum)) {
      throw new TapelakeException(
          "Cannot time %s: it turned %s into %s.".formatted(title, checksum, found));
    }

    out.printf(
        "%s: %.1f s, %,.0f rows a second, %s. %s%n",
        title, seconds, Long.parseLong(checksum.get(0)) / seconds, size(result), memory);
  }

  // All columns would take Trino nearly as long as a rewrite.
  private static List<String> checksum(TrinoProbe trino, String name) throws SQLException {
    return trino
        .query(
            "SELECT count(*), to_hex(checksum(ROW(ts_ns, sequence, symbol, event_type, price,"
                + " quantity, venue_order_id))) FROM "
                + name)
        .row();
  }

  private static String size(Table table) {
    long bytes = bytes(table);
    String files = table.currentSnapshot().summary().get("total-data-files");
    return "%s files, %.1f MB".formatted(files, bytes / 1e6);
  }
}
