package io.tapelake.executions;

import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.EventTable;
import io.tapelake.executions.Rows.Row;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** The two tables, with rows put into {@code orders} as the archive job would put them. */
record Books(Table orders, Table executions) {
  private static final String TOPIC = "orders";
  private static final int PARTITIONS = 2;

  static Books inMemory() {
    InMemoryCatalog catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("test"));
    return new Books(
        create(catalog, "orders", DerivedTables.schemaOf(EventTable.ORDERS)),
        create(catalog, "executions", ExecutionsTable.SCHEMA));
  }

  Executions updater(int limit) {
    return new Executions(orders, executions, limit, Clock.systemUTC());
  }

  static void catchUp(Executions updater) {
    for (int step = 0; updater.update(); step++) {
      if (step == 100) {
        throw new AssertionError("The updates do not end");
      }
    }
  }

  /** One commit, and the updates that follow it. */
  List<DataFile> load(Row... rows) {
    List<DataFile> files = append(List.of(rows));
    catchUp(updater(100));
    return files;
  }

  /** One commit, with a Kafka record for each row. */
  List<DataFile> append(List<Row> rows) {
    orders.refresh();
    Progress progress = Progress.of(orders);
    long[] next = {progress.next(TOPIC, 0), progress.next(TOPIC, 1)};
    List<OffsetRange> ranges = new ArrayList<>();
    try (BatchWriter writer = new BatchWriter(orders, EventTable.ORDERS)) {
      for (Row row : rows) {
        BatchBuilder builder = new BatchBuilder(EventTable.ORDERS);
        builder.add(row.event());
        byte[] value = builder.take().setChannel(row.channel()).build().toByteArray();
        int partition = Math.floorMod(row.event().toString().hashCode(), PARTITIONS);
        long offset = next[partition]++;
        writer.write(Batch.parse(EventTable.ORDERS, value, TOPIC, partition, offset));
        ranges.add(new OffsetRange(TOPIC, "id", partition, offset, offset + 1));
      }

      List<DataFile> files = writer.finish();
      GuardedCommits.append(orders, files, ranges);
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void remove(List<DataFile> files) {
    DeleteFiles delete = orders.newDelete();
    files.forEach(delete::deleteFile);
    delete.commit();
  }

  /** Each fill as {@code EXEC_ID QUANTITY@PRICE} and its flags, sorted. */
  List<String> fills() {
    return rows().stream().map(Books::describe).sorted().toList();
  }

  List<Record> rows() {
    executions.refresh();
    return read(IcebergGenerics.read(executions));
  }

  List<Record> rowsAt(long snapshotId) {
    return read(IcebergGenerics.read(executions).useSnapshot(snapshotId));
  }

  List<String> fillsAt(long snapshotId) {
    return rowsAt(snapshotId).stream().map(Books::describe).sorted().toList();
  }

  static String describe(Record row) {
    Fill fill = ExecutionsTable.fill(row);
    String flags = String.join(" ", fill.flags());
    return (fill.execId() + " " + plain(fill.quantity()) + "@" + plain(fill.price()) + " " + flags)
        .trim();
  }

  private static String plain(@Nullable BigDecimal number) {
    return number == null ? "null" : number.stripTrailingZeros().toPlainString();
  }

  private static List<Record> read(IcebergGenerics.ScanBuilder scan) {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = scan.build()) {
      records.forEach(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    rows.sort(Comparator.comparing(row -> (String) row.getField("fill_id")));
    return rows;
  }

  private static Table create(InMemoryCatalog catalog, String name, Schema schema) {
    return catalog.createTable(
        TableIdentifier.of("test", name),
        schema,
        PartitionSpec.builderFor(schema).day("ts").build(),
        Map.of("tapelake.executions-rules", "1"));
  }
}
