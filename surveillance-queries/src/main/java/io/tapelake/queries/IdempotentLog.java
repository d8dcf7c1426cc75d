package io.tapelake.queries;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/**
 * A small table that only gains rows, each of which may depend on all before it.
 *
 * <p>A row commits only on top of the snapshot that it was decided on. So of two rivals one decides
 * again, and a commit that lands late cannot double its own retry. Not thread-safe.
 */
public final class IdempotentLog {
  private static final String VERSION = "1";
  private static final int TRIES = 100;
  private static final int LOST_REPLIES = 3;

  private final Table table;

  public IdempotentLog(String name, Table table) {
    this.table = table;
    if (!VERSION.equals(table.properties().get(versionProperty(name)))) {
      throw new TapelakeException(
          "Cannot use table " + table.name() + ": a later release or another program made it.");
    }
  }

  /**
   * Creates the table unless it exists.
   *
   * @param keys the columns by which reads skip files. Bounds on the others would copy free text
   *     into the manifests, which no access policy covers
   */
  public static void create(Lake lake, String name, Schema schema, String... keys) {
    Map<String, String> properties = new HashMap<>();
    properties.put(versionProperty(name), VERSION);
    properties.put(TableProperties.DEFAULT_WRITE_METRICS_MODE, "counts");
    for (String key : keys) {
      properties.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + key, "full");
    }

    DerivedTables.createTable(lake, name, schema, properties);
  }

  /** A row to fill in. */
  public Record newRow() {
    return GenericRecord.create(table.schema());
  }

  /** The rows that match, in no order, as they were at the last load or append. */
  public List<Record> read(Expression filter) {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).where(filter).build()) {
      records.forEach(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return rows;
  }

  /**
   * Adds a row once.
   *
   * @param mine matches the row, and no other
   * @param decide {@linkplain #read reads} what it needs and makes the row, or throws. It is called
   *     again whenever the table has changed
   * @return the row that matches {@code mine}, which an earlier call may have added
   */
  public Record append(Expression mine, Supplier<Record> decide) {
    int lostReplies = 0;
    for (int tries = 0; tries < TRIES; tries++) {
      table.refresh();
      Snapshot base = table.currentSnapshot();
      List<Record> added = read(mine);
      if (!added.isEmpty()) {
        return added.get(0);
      }

      if (lostReplies == LOST_REPLIES) {
        throw new TapelakeException(
            "Cannot tell whether the change to %s was made: the catalog does not answer commits."
                .formatted(table.name()));
      }

      Record row = decide.get();
      try {
        table
            .newAppend()
            .appendFile(write(row))
            .validateWith(newestFirst -> startsWith(newestFirst.iterator(), base))
            .commit();
        return row;
      } catch (ValidationException | CommitFailedException e) {
        // Someone else's commit came first.
      } catch (CommitStateUnknownException | RESTException e) {
        if (e instanceof ForbiddenException || e instanceof NotAuthorizedException) {
          throw new TapelakeException("Cannot add to " + table.name() + ": " + e.getMessage(), e);
        }

        lostReplies++;
      }
    }

    throw new TapelakeException("Cannot add to " + table.name() + ": others keep changing it.");
  }

  private static String versionProperty(String name) {
    return "tapelake." + name + "-version";
  }

  private static boolean startsWith(Iterator<Snapshot> newestFirst, @Nullable Snapshot base) {
    return base == null
        ? !newestFirst.hasNext()
        : newestFirst.hasNext() && newestFirst.next().snapshotId() == base.snapshotId();
  }

  private DataFile write(Record row) {
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    try {
      DataWriter<Record> writer =
          Parquet.writeData(table.io().newOutputFile(location))
              .forTable(table)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(row);
      }

      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
