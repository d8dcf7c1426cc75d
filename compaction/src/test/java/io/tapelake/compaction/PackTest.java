package io.tapelake.compaction;

import static io.tapelake.compaction.RewriteLake.DAY_OPEN;
import static io.tapelake.compaction.RewriteLake.contents;
import static io.tapelake.compaction.RewriteLake.event;
import static io.tapelake.compaction.RewriteLake.files;
import static io.tapelake.compaction.RewriteLake.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackTest {
  private RewriteLake fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new RewriteLake(folder);
  }

  @AfterEach
  void close() {
    fixture.close();
  }

  @Test
  void anOpenDayIsJoinedInOrderOfArrivalOnceAnHour() throws IOException {
    append(0, 4);
    Table market = fixture.lake.table(EventTable.MARKET_DATA);
    Duty inFlink = new Compaction(fixture.lake, fixture.settings(), new RewriteJob(0, 2, 1));

    assertThat(RewriteLake.run(inFlink, DAY_OPEN)).containsExactly("pack market_data");

    assertThat(files(market)).hasSize(1);
    assertThat(rows(market))
        .extracting(row -> row.getField("sequence"))
        .containsExactly(0L, 1L, 2L, 3L);
    fixture.append(List.of(event(EventTable.MARKET_DATA, "S", 0, 0).unset(Column.TS_NS)));
    fixture.append(List.of(event(EventTable.MARKET_DATA, "S", 0, 1).unset(Column.TS_NS)));
    fixture.append(List.of(event(EventTable.MARKET_DATA, "S", 0, 2).unset(Column.TS_NS)));
    assertThat(fixture.compact(Instant.now())).containsExactly("settle market_data");
    assertThat(fixture.compact(Instant.now().plus(Duration.ofMinutes(61))))
        .containsExactly("pack market_data");
    assertThat(rows(market)).hasSize(7);
  }

  @Test
  void theLedgersNestedRowsSurviveAndItGoesOn() throws IOException {
    Ledger.createTables(fixture.lake);
    Ledger ledger = new Ledger(fixture.lake);
    for (int i = 0; i < 3; i++) {
      append(i, i + 1);
      ledger.copy();
    }

    Map<Record, Long> before = contents(ledger.table());

    assertThat(fixture.compact(DAY_OPEN)).containsExactly("pack market_data");
    new Rewriter(ledger.table(), fixture.settings(), RewriteJob.forThisProcess(), Clock.systemUTC())
        .pack(List.of(new Unsettled(ledger.table()).files()), Expressions.alwaysTrue());

    assertThat(contents(ledger.table())).hasSize(3).isEqualTo(before);
    assertThat(files(ledger.table())).hasSize(1);
    assertThat(ledger.copy()).isEqualTo(1);
  }

  @Test
  void aUsersTableIsLeftAlone() throws IOException {
    append(0, 3);
    Table market = fixture.lake.table(EventTable.MARKET_DATA);
    Table theirs =
        fixture
            .lake
            .catalog()
            .createTable(Lake.identifier("theirs"), market.schema(), market.spec());
    AppendFiles append = theirs.newAppend();
    files(market).forEach(task -> append.appendFile(task.file()));
    append.commit();

    assertThat(fixture.compact(DAY_OPEN)).containsExactly("pack market_data");
  }

  @Test
  void aFileIsNotCopiedAgainForTheSakeOfMuchSmallerOnes() {
    assertThat(bins(1000, 90, 5, 5, 5)).containsExactly(List.of(5L, 5L, 5L));
    assertThat(bins(1000, 12, 5, 5, 5)).containsExactly(List.of(12L, 5L, 5L, 5L));
    assertThat(bins(1000, 90, 5, 5)).isEmpty();
    assertThat(bins(100, 50, 40, 40, 30, 30, 30, 30))
        .containsExactly(List.of(40L, 40L), List.of(30L, 30L, 30L));
  }

  @Test
  void newFilesWithOtherRowsAreNeverCommitted() throws IOException {
    append(0, 2);
    Table market = fixture.lake.table(EventTable.MARKET_DATA);
    Rewrite rewrite = new Rewrite(market, Clock.systemUTC());
    List<FileScanTask> old = rewrite.files(Expressions.alwaysTrue());
    long snapshot = market.currentSnapshot().snapshotId();
    Written first = copy(market, old.get(0));
    Written second = copy(market, old.get(1));
    Written changed = new Written(second.files(), first.read(), second.stored());

    assertThatThrownBy(
            () -> rewrite.commit(old.subList(0, 1), List.of(), List.of(changed), Map.of()))
        .hasMessageContaining("list 1 rows and gave 1 rows with digest");
    assertThatThrownBy(() -> rewrite.commit(old, List.of(), List.of(first), Map.of()))
        .hasMessageContaining("list 2 rows and gave 1 rows");

    assertThat(rows(market)).hasSize(2);
    assertThat(market.currentSnapshot().snapshotId()).isEqualTo(snapshot);
  }

  @Test
  void aDamagedFileIsNamedAndNothingChanges() throws IOException {
    append(0, 3);
    Table market = fixture.lake.table(EventTable.MARKET_DATA);
    String location = files(market).get(1).file().location();
    Path file = Path.of(location.replaceFirst("^file:", ""));
    byte[] bytes = Files.readAllBytes(file);
    // The last byte of the first page is a value's, so only its checksum tells.
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      bytes[(int) reader.getRowGroups().get(0).getColumns().get(1).getStartingPos() - 1] ^= 1;
    }

    Files.write(file, bytes);

    assertThatThrownBy(() -> fixture.compact(DAY_OPEN)).hasMessageContaining(location);
    assertThat(files(market)).hasSize(3);
  }

  private Written copy(Table table, FileScanTask file) {
    return RewriteJob.forThisProcess()
        .join(RewriteTarget.of(table, fixture.settings()), List.of(List.of(file)))
        .get(0);
  }

  private void append(int from, int to) throws IOException {
    for (int i = from; i < to; i++) {
      fixture.append(List.of(event(EventTable.MARKET_DATA, "S" + (9 - i), 100 - i, i)));
    }
  }

  private static List<List<Long>> bins(long fileBytes, long... sizes) {
    List<DataFile> files = new ArrayList<>();
    for (long size : sizes) {
      files.add(
          DataFiles.builder(PartitionSpec.unpartitioned())
              .withPath(files.size() + ".parquet")
              .withFileSizeInBytes(size)
              .withRecordCount(1)
              .build());
    }

    return Bins.of(files, fileBytes).stream()
        .map(bin -> bin.stream().map(DataFile::fileSizeInBytes).toList())
        .toList();
  }
}
