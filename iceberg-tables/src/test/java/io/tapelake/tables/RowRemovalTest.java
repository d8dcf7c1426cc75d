package io.tapelake.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.EventTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@SuppressWarnings("NullAway.Init")
class RowRemovalTest {
  private static final String CHANNEL = "kanał1";
  private static TestLake lake;

  private final Table table = lake.newTable(EventTable.ORDERS, Map.of());

  @BeforeAll
  static void start() throws IOException {
    lake = new TestLake();
  }

  @AfterAll
  static void stop() throws IOException {
    lake.close();
  }

  @Test
  void mixedFilesKeepEveryOtherValueAndNoDeletedRow() throws IOException {
    deleteFirstRows(load());
    List<Map<String, Object>> others = others();

    removal(table).commit(Map.of("why", "test"));

    assertThat(rows()).isNotEmpty().containsExactlyInAnyOrderElementsOf(others);
    assertThat(table.currentSnapshot().summary())
        .containsEntry("why", "test")
        .containsKey("added-data-files")
        .doesNotContainKey("added-delete-files");
  }

  @Test
  void aDeleteThatLandsDuringTheRewriteIsNotUndone() throws IOException {
    List<DataFile> files = load();
    int othersBefore = others().size();
    List<Map<String, Object>> others = new ArrayList<>();
    Runnable rival =
        () -> {
          deleteFirstRows(files);
          others.addAll(others());
        };

    removal(Interference.beforeCommit(lake.loadAgain(), rival)).commit(Map.of());

    assertThat(others).hasSizeLessThan(othersBefore);
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(others);
  }

  @Test
  void wholeFilesAreDroppedAndASecondRunMakesNoSnapshot() throws IOException {
    load();
    RowRemoval all = new RowRemoval(table, Expressions.alwaysTrue(), List.of("channel"), r -> true);

    all.commit(Map.of());
    all.commit(Map.of());

    assertThat(rows()).isEmpty();
    assertThat(table.snapshots()).hasSize(2);
    assertThat(table.currentSnapshot().summary()).doesNotContainKey("added-data-files");
  }

  private static RowRemoval removal(Table table) {
    return new RowRemoval(
        table,
        Expressions.equal("channel", CHANNEL),
        List.of("channel"),
        row -> CHANNEL.equals(row.getField("channel")));
  }

  private List<DataFile> load() throws IOException {
    RandomEvents events = new RandomEvents(EventTable.ORDERS, 4, 10);
    return Load.write(table, EventTable.ORDERS, 32, () -> 4, unused -> events.next()).files();
  }

  private void deleteFirstRows(List<DataFile> files) {
    for (DataFile file : files) {
      String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
      try {
        PositionDeleteWriter<Record> writer =
            Parquet.writeDeletes(table.io().newOutputFile(location))
                .withSpec(table.spec())
                .withPartition(file.partition())
                .buildPositionWriter();
        try (writer) {
          writer.write(PositionDelete.<Record>create().set(file.location(), 0));
        }

        table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private List<Map<String, Object>> others() {
    return rows().stream().filter(row -> !CHANNEL.equals(row.get("channel"))).toList();
  }

  private List<Map<String, Object>> rows() {
    table.refresh();
    List<Map<String, Object>> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      for (Record record : records) {
        Map<String, Object> row = new HashMap<>();
        table
            .schema()
            .columns()
            .forEach(field -> row.put(field.name(), record.getField(field.name())));
        rows.add(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return rows;
  }
}
