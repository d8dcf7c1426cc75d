package io.tapelake.queries;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/** Makes and writes the tables in which investigations keep their own records. */
public final class WorkTables {
  private static final String VERSION = "1";

  private WorkTables() {}

  /** Loads a table, which it creates if it is missing. */
  public static Table open(Lake lake, String name, Schema schema, PartitionSpec spec) {
    try {
      if (!lake.catalog().tableExists(Lake.identifier(name))) {
        lake.catalog()
            .createTable(
                Lake.identifier(name),
                schema,
                spec,
                Map.of(
                    TableProperties.FORMAT_VERSION,
                    "2",
                    TableProperties.METADATA_COMPRESSION,
                    "gzip",
                    TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
                    "true",
                    versionKey(name),
                    VERSION));
      }
    } catch (AlreadyExistsException e) {
      // Someone else has just made it.
    }

    return Objects.requireNonNull(find(lake, name));
  }

  public static @Nullable Table find(Lake lake, String name) {
    if (!lake.catalog().tableExists(Lake.identifier(name))) {
      return null;
    }

    Table table = lake.catalog().loadTable(Lake.identifier(name));
    if (!VERSION.equals(table.properties().get(versionKey(name)))) {
      throw new TapelakeException(
          "Cannot use table " + name + ": a later release or another program made it.");
    }

    return table;
  }

  public static List<Record> read(IcebergGenerics.ScanBuilder scan) {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = scan.build()) {
      records.forEach(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return rows;
  }

  /**
   * Writes a data file, and commits nothing.
   *
   * @param partition null for a table that has none
   * @param rows gives records of the table's schema to its argument
   */
  public static DataFile write(
      Table table, @Nullable StructLike partition, Consumer<Consumer<Record>> rows) {
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    try {
      DataWriter<Record> writer =
          Parquet.writeData(table.io().newOutputFile(location))
              .forTable(table)
              .withPartition(partition)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        rows.accept(writer::write);
      }

      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + location + ": " + e.getMessage(), e);
    }
  }

  /**
   * Commits, unless anything but a rewrite has since a snapshot. Iceberg checks on every retry.
   *
   * @param base null for the table before its first
   * @return false if another commit came first
   */
  public static boolean commitAfter(@Nullable Snapshot base, SnapshotUpdate<?> update) {
    Long baseId = base == null ? null : base.snapshotId();
    update.validateWith(
        newestFirst -> {
          Long next = null;
          for (Snapshot snapshot : newestFirst) {
            if (Objects.equals(baseId, snapshot.snapshotId())) {
              return true;
            } else if (!DataOperations.REPLACE.equals(snapshot.operation())) {
              return false;
            }

            next = snapshot.parentId();
          }

          return Objects.equals(baseId, next);
        });
    try {
      update.commit();
      return true;
    } catch (ValidationException | CommitFailedException e) {
      return false;
    }
  }

  private static String versionKey(String name) {
    return "tapelake." + name + "-version";
  }
}
