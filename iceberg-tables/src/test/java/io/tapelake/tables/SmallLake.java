package io.tapelake.tables;

import static org.apache.iceberg.types.Types.NestedField.optional;

import io.tapelake.catalog.CatalogServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** An empty schema, reached both through a lake and as another engine would reach it. */
final class SmallLake implements AutoCloseable {
  static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "day", Types.DateType.get()),
          optional(3, "price", Types.DecimalType.of(18, 8)));

  final CatalogServer server;
  final RESTCatalog engine;
  final Lake lake;

  SmallLake(Path folder) {
    this.server = CatalogServer.start(folder, 0, Map.of("id", "secret"));
    this.engine = server.settings("id").connect();
    engine.createNamespace(Lake.NAMESPACE);
    this.lake = Lake.open(server.settings("id"));
  }

  /** Creates a table as the other engine. */
  Table create(String name) {
    return create(name, Map.of());
  }

  Table create(String name, Map<String, String> properties) {
    return engine.createTable(
        Lake.identifier(name), SCHEMA, PartitionSpec.unpartitioned(), properties);
  }

  Table throughLake(String name) {
    return lake.catalog().loadTable(Lake.identifier(name));
  }

  /** Commits rows, and returns the snapshot's id. */
  static long append(Table table, long... ids) {
    table.newAppend().appendFile(file(table, ids)).commit();
    return table.currentSnapshot().snapshotId();
  }

  /** Row N is of day N of 2020 and priced N.5, but row 0 has neither. */
  static DataFile file(Table table, long... ids) {
    try {
      DataWriter<Record> writer =
          Parquet.writeData(newFile(table))
              .forTable(table)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        for (long id : ids) {
          Record row = GenericRecord.create(SCHEMA);
          row.setField("id", id);
          row.setField("day", id == 0 ? null : LocalDate.ofYearDay(2020, (int) id));
          row.setField("price", id == 0 ? null : new BigDecimal(id + ".50000000"));
          writer.write(row);
        }
      }

      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static OutputFile newFile(Table table) {
    return table
        .io()
        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
  }

  static String location(Table table) {
    return Listing.metadata(table).metadataFileLocation();
  }

  @Override
  public void close() throws IOException {
    lake.close();
    engine.close();
    server.close();
  }
}
