package io.tapelake.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.data.IcebergGenerics;

/** A lake with a ledger, and the few things that tests of retention do to it. */
final class RetentionLake implements AutoCloseable {
  static final RetentionPolicy USUAL =
      new RetentionPolicy(Duration.ofDays(7), Duration.ofDays(90), Duration.ofDays(2557), 2000);

  final Lake lake;
  final Table market;
  private final RewriteLake tables;
  private long sequence;

  RetentionLake(Path folder) {
    this.tables = new RewriteLake(folder);
    this.lake = tables.lake;
    this.market = lake.table(EventTable.MARKET_DATA);
    Ledger.createTables(lake);
  }

  /** Commits one row of market data, and returns the snapshot's id. */
  long append() {
    return append(RewriteLake.event(EventTable.MARKET_DATA, "ACME", 0, ++sequence));
  }

  long append(Event... events) {
    try {
      tables.append(List.of(events));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    market.refresh();
    return lake.table(events[0].table()).currentSnapshot().snapshotId();
  }

  /** Replaces each data file by a copy. */
  static long rewrite(Table table) throws IOException {
    List<FileScanTask> tasks = RewriteLake.files(table);
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    for (FileScanTask task : tasks) {
      String copy = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
      Files.copy(path(task.file().location()), path(copy));
      rewrite.deleteFile(task.file());
      rewrite.addFile(DataFiles.builder(task.spec()).copy(task.file()).withPath(copy).build());
    }

    rewrite.commit();
    return table.currentSnapshot().snapshotId();
  }

  List<String> run(Duty duty, Instant now) {
    List<Task> tasks = duty.due(now);
    tasks.forEach(task -> assertThat(task.work().get()).isNotBlank());
    market.refresh();
    return tasks.stream().map(Task::subject).toList();
  }

  void expireAll() {
    run(new Retention(lake, RetentionPolicy.NOTHING), Instant.now());
  }

  static List<Long> snapshots(Table table) {
    table.refresh();
    return Thinning.inOrder(Tags.metadata(table)).stream().map(Snapshot::snapshotId).toList();
  }

  static List<Object> column(IcebergGenerics.ScanBuilder scan, String name) throws IOException {
    return RewriteLake.all(scan.build()).stream().map(row -> row.getField(name)).toList();
  }

  List<Object> sequencesAt(long snapshotId) throws IOException {
    // A fresh copy, since a snapshot remembers its manifests.
    Table table = lake.table(EventTable.MARKET_DATA);
    assertThat(path(table.snapshot(snapshotId).manifestListLocation())).exists();
    return column(IcebergGenerics.read(table).useSnapshot(snapshotId), "sequence");
  }

  static Path path(String location) {
    return Path.of(location.replaceFirst("^file:/*", "/"));
  }

  static List<Path> files(Table table, String folder) throws IOException {
    try (Stream<Path> paths = Files.walk(path(table.location()).resolve(folder))) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  static void age(Path file, Duration age) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
  }

  /** The same table, with a rival that runs just before the first commit that is picked. */
  static Table racing(Table table, Predicate<TableMetadata> isPicked, Runnable rival) {
    TableOperations real = ((HasTableOperations) table).operations();
    AtomicBoolean isFirst = new AtomicBoolean(true);
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("commit")
              && isPicked.test((TableMetadata) arguments[1])
              && isFirst.getAndSet(false)) {
            rival.run();
          }

          try {
            return method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    Class<?>[] types = {TableOperations.class};
    return new BaseTable(
        (TableOperations) Proxy.newProxyInstance(types[0].getClassLoader(), types, handler),
        table.name());
  }

  @Override
  public void close() {
    tables.close();
  }
}
