package io.tapelake.queries.book;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that other engines may write, with many small pages and row groups. */
class OtherWritersTest {
  private static final Instrument A = new Instrument("XONE", "A");

  private final RandomFeed feed = new RandomFeed(new Random(3), "XONE", 1, 1200);
  private final List<Event> events = new ArrayList<>(feed.tape.events);

  @Test
  void readsEveryEncodingAndAppliesDeletesAndNamesADamagedFile(@TempDir Path folder)
      throws IOException {
    long midnight = feed.tape.day.at(LocalTime.of(19, 0));
    events.removeIf(event -> event.number(Column.TS_NS) >= midnight);
    try (BookLake lake = new BookLake(folder, BookLake.TINY)) {
      lake.append("feed", events);
      Table table = lake.market();
      rewrite(table, "v2", "gzip", "64");
      check(lake);
      DataFile file = rewrite(table, "v1", "uncompressed", "1048576");
      check(lake);
      lake.checkpoint();

      Event oldest =
          events.stream()
              .filter(e -> "A".equals(e.string(Column.SYMBOL)))
              .findFirst()
              .orElseThrow();
      delete(table, file, events.indexOf(oldest));
      events.remove(oldest);
      check(lake);

      Path path = Path.of(file.location().replaceFirst("^file:", ""));
      byte[] bytes = Files.readAllBytes(path);
      Arrays.fill(bytes, 4, bytes.length / 2, (byte) 1);
      Files.write(path, bytes);
      assertThatThrownBy(() -> new Books(lake.lake).current().book(A, midnight))
          .isInstanceOf(TapelakeException.class)
          .hasMessageStartingWith("Cannot read data file " + file.location());
    }
  }

  private void check(BookLake lake) {
    MarketView view = lake.books.current();
    for (int i = 0; i < events.size(); i += 149) {
      long atNs = events.get(i).number(Column.TS_NS);
      assertThat(view.book(A, atNs).book().byArrival())
          .isEqualTo(RandomFeed.model(events, A, atNs));
    }
  }

  private static DataFile rewrite(Table table, String version, String codec, String dictionaryBytes)
      throws IOException {
    DataFile old;
    try (CloseableIterable<FileScanTask> files = table.newScan().planFiles()) {
      old = files.iterator().next().file();
    }

    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(old.location() + codec + ".parquet"))
            .forTable(table)
            .withPartition(old.partition())
            .set(TableProperties.PARQUET_PAGE_VERSION, version)
            .set(TableProperties.PARQUET_COMPRESSION, codec)
            .set(TableProperties.PARQUET_DICT_SIZE_BYTES, dictionaryBytes)
            .set(TableProperties.PARQUET_PAGE_ROW_LIMIT, "37")
            .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "30000")
            .set(TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "10")
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer;
        CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      writer.write(rows);
    }

    table.newRewrite().deleteFile(old).addFile(writer.toDataFile()).commit();
    assertThat(writer.toDataFile().splitOffsets()).hasSizeGreaterThan(1);
    return writer.toDataFile();
  }

  private static void delete(Table table, DataFile file, long position) throws IOException {
    PositionDeleteWriter<Record> writer =
        Parquet.writeDeletes(table.io().newOutputFile(file.location() + ".deletes.parquet"))
            .withSpec(table.spec())
            .withPartition(file.partition())
            .buildPositionWriter();
    try (writer) {
      writer.write(PositionDelete.<Record>create().set(file.location(), position));
    }

    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }
}
