package io.tapelake.tables;

import static io.tapelake.tables.SmallLake.append;
import static io.tapelake.tables.SmallLake.location;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.Outages;
import io.tapelake.events.EventTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocationsTest {
  private Path records;
  private SmallLake small;
  private Locations locations;
  private LocationSweep sweep;
  private Table table;

  @BeforeEach
  void start(@TempDir Path folder) {
    this.small = new SmallLake(folder);
    Path schema = folder.resolve("warehouse/surveillance");
    this.records = schema.resolve("_tapelake_locations");
    this.locations = Locations.in(schema.toString(), Map.of());
    this.sweep = new LocationSweep(small.lake);
    this.table = small.create("t");
  }

  @AfterEach
  void stop() throws IOException {
    small.close();
  }

  @Test
  void eachOwnCommitReplacesTheRecordBefore() throws IOException {
    Table own = small.throughLake("t");
    for (int id = 1; id <= 3; id++) {
      long snapshot = append(own, id);
      assertThat(locations.current("t").snapshotId()).isEqualTo(snapshot);
    }

    own.updateProperties().set("k", "v").commit();
    assertThat(locations.current("t").metadataLocation()).isEqualTo(location(own));
    assertThat(files()).hasSize(1);
  }

  @Test
  void aLateOrTornRecordHidesNothing() throws IOException {
    long first = append(table, 1);
    append(table, 2);
    TableLocation late = TableLocation.of("t", Listing.metadata(table));
    Table own = small.throughLake("t");
    own.manageSnapshots().rollbackTo(first).commit();
    Files.writeString(files().get(0).resolveSibling("torn.json"), "{\"vers");
    Files.writeString(files().get(0).resolveSibling("empty.json"), "");
    locations.record(late);
    locations.record(late);

    assertThat(locations.current("t").metadataLocation()).isEqualTo(location(own));
  }

  @Test
  void aLateRecordOfADroppedTableDoesNotHideItsSuccessor() {
    append(table, 1);
    small.engine.dropTable(Lake.identifier("t"), false);
    Table again = small.lake.catalog().createTable(Lake.identifier("t"), SmallLake.SCHEMA);
    locations.record(TableLocation.of("t", Listing.metadata(table)));

    assertThat(locations.current("t").uuid()).isEqualTo(again.uuid());
  }

  @Test
  void aCommitLandsThoughItCannotBeRecorded() throws IOException {
    Files.writeString(records, "a file where the folder should be");
    long snapshot = append(small.throughLake("t"), 1);
    assertThat(locations.newest()).isEmpty();

    Files.delete(records);
    sweep.run();
    assertThat(locations.current("t").snapshotId()).isEqualTo(snapshot);
  }

  @Test
  void theSweepFollowsOtherWriters() throws IOException {
    sweep.run();
    append(table, 1);
    List<String> warnings = new ArrayList<>();
    EmergencyRead.locate(locations, "t", warnings::add);
    assertThat(warnings).singleElement().asString().endsWith("--metadata " + location(table));

    small.engine.renameTable(Lake.identifier("t"), Lake.identifier("u"));
    sweep.run();
    assertThat(states()).containsExactly("u CURRENT " + location(table));

    List<Path> settled = files();
    sweep.run();
    assertThat(files()).isEqualTo(settled).hasSize(1);

    small.engine.dropTable(Lake.identifier("u"), false);
    sweep.run();
    assertThat(states()).containsExactly("u DROPPED " + location(table));
    assertThatThrownBy(() -> locations.current("u")).hasMessageStartingWith("Cannot find table u");

    table.io().deleteFile(location(table));
    sweep.run();
    assertThat(files()).isEmpty();
  }

  @Test
  void aCatalogThatWentBackDoesNotEraseTheLaterCommit() {
    String early = location(table);
    append(table, 1);
    sweep.run();
    small.engine.dropTable(Lake.identifier("t"), false);
    small.engine.registerTable(Lake.identifier("t"), early);
    sweep.run();
    Table own = small.throughLake("t");
    append(own, 2);
    append(own, 3);
    sweep.run();

    assertThat(states())
        .containsExactly("t CURRENT " + location(own), "t ABANDONED " + location(table));
  }

  @Test
  void readsRowsLessTheDeletedWithTheCatalogDown() throws IOException {
    small.lake.createTables();
    Table own = small.throughLake("t");
    append(own, 0, 1, 2, 3, 4);
    delete(own, 2);
    small.server.close();

    assertThat(read(9)).containsExactly("[null]", "[2020-01-01]", "[2020-01-03]", "[2020-01-04]");
    assertThat(read(9, "price < 3.6")).containsExactly("[2020-01-01]", "[2020-01-03]");
    assertThat(read(9, "day!='2020-01-01'", "id<=3")).containsExactly("[2020-01-03]");
    assertThat(read(1, "id>1")).containsExactly("[2020-01-03]");
    assertThatThrownBy(() -> read(1, "day=today")).hasMessageContaining("such as 2020-01-30");
    assertThatThrownBy(() -> read(1, "price=1e-9")).hasMessageContaining("not an exact value");
    assertThatThrownBy(() -> read(1, "venue=X")).hasMessageContaining("has [id, day, price]");

    assertThatThrownBy(() -> small.lake.table(EventTable.ORDERS)).matches(Outages::explain);
    assertThat(small.lake.tableOrRecorded(EventTable.ORDERS).schema().findField("side"))
        .isNotNull();
  }

  private List<String> read(long limit, String... filters) {
    List<String> rows = new ArrayList<>();
    new EmergencyRead(
            locations,
            EmergencyRead.locate(locations, "t", rows::add),
            List.of("day"),
            Stream.of(filters).map(RowFilter::parse).toList())
        .scan(limit, row -> rows.add(row.toString()));
    return rows;
  }

  private static void delete(Table table, long id) throws IOException {
    Schema key = table.schema().select("id");
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(SmallLake.newFile(table))
            .forTable(table)
            .rowSchema(key)
            .equalityFieldIds(1)
            .createWriterFunc(GenericParquetWriter::create)
            .buildEqualityWriter();
    try (writer) {
      writer.write(GenericRecord.create(key).copy("id", id));
    }

    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  private List<String> states() {
    return locations.newest().stream()
        .map(one -> one.table() + " " + one.state() + " " + one.metadataLocation())
        .toList();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> paths = Files.walk(records)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}
