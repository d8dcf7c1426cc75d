package io.tapelake.tables;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;

/** A small table that only gains rows, as it was when loaded. */
public final class Journal {
  private static final String VERSION = "1";

  private final Table table;

  private Journal(String name, Table table) {
    this.table = table;
    if (!VERSION.equals(table.properties().get(versionProperty(name)))) {
      throw new TapelakeException(
          "Cannot use table " + name + ": a later release or another program made it.");
    }
  }

  /** Loads the table, which it creates if it is missing. */
  public static Journal open(Lake lake, String name, Schema schema) {
    return open(lake, name, schema, Map.of());
  }

  /** The same with more properties for a table that it creates. */
  public static Journal open(Lake lake, String name, Schema schema, Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.put(versionProperty(name), VERSION);
    DerivedTables.createTable(lake, name, schema, properties);
    return load(lake, name);
  }

  /** Loads a table that must exist. */
  public static Journal load(Lake lake, String name) {
    return new Journal(name, lake.catalog().loadTable(Lake.identifier(name)));
  }

  /** In no order. A table that is missing has none. */
  public static List<Record> rows(Lake lake, String name) {
    // Loading a table whose metadata file is lost fails as if there were no such table.
    TableIdentifier identifier = Lake.identifier(name);
    return lake.catalog().listTables(identifier.namespace()).contains(identifier)
        ? new Journal(name, lake.catalog().loadTable(identifier)).rows()
        : List.of();
  }

  public List<Record> rows() {
    return rows(Expressions.alwaysTrue(), "*");
  }

  /** Some columns of the rows that match. */
  public List<Record> rows(Expression filter, String... columns) {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> records =
        IcebergGenerics.read(table).where(filter).select(columns).build()) {
      records.forEach(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return rows;
  }

  public Record newRow() {
    return GenericRecord.create(table.schema());
  }

  /** Adds the row, unless the table has changed since it was loaded. */
  public boolean append(Record row) {
    return append(List.of(row));
  }

  /** The same for several rows, in one commit. */
  public boolean append(List<Record> rows) {
    Snapshot base = table.currentSnapshot();
    Instant begun = Instant.now();
    try {
      table
          .newAppend()
          .appendFile(write(rows))
          .validateWith(
              ancestors -> {
                FileAge.require(table, begun, Instant.now());
                Iterator<Snapshot> newestFirst = ancestors.iterator();
                return newestFirst.hasNext()
                    ? base != null && newestFirst.next().snapshotId() == base.snapshotId()
                    : base == null;
              })
          .commit();
      return true;
    } catch (ValidationException e) {
      return false;
    }
  }

  private DataFile write(List<Record> rows) {
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    try {
      DataWriter<Record> writer =
          Parquet.writeData(table.io().newOutputFile(location))
              .forTable(table)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(rows);
      }

      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + location + ": " + e.getMessage(), e);
    }
  }

  private static String versionProperty(String name) {
    return "tapelake." + name + "-version";
  }
}
