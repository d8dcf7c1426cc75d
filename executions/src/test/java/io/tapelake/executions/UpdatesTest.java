package io.tapelake.executions;

import static io.tapelake.executions.Rows.DAY;
import static io.tapelake.executions.Rows.bust;
import static io.tapelake.executions.Rows.fill;
import static io.tapelake.executions.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

/** How updates find their rows, and how rebuilds undo removed ones. */
class UpdatesTest {
  private final Books books = Books.inMemory();
  private final Table orders = books.orders();
  private final Table executions = books.executions();

  @Test
  void rowsThatAreNoTradesMoveProgressOnWithoutASnapshot() {
    assertThat(books.updater(100).update()).isFalse();
    books.load(fill("E1", ""));
    books.load(row("event_type=NEW"));

    assertThat(Progress.of(executions)).isEqualTo(Progress.of(orders));
    assertThat(executions.snapshots()).hasSize(1);
    books.load(fill("E2", ""));
    assertThat(books.fills()).hasSize(2);
  }

  @Test
  void aBacklogIsTakenInBoundedSteps() {
    books.append(IntStream.range(0, 10).mapToObj(number -> fill("E" + number, "")).toList());
    Executions updater = books.updater(4);

    updater.update();
    assertThat(books.fills()).hasSize(4);
    Books.catchUp(updater);
    assertThat(books.fills()).hasSize(10).doesNotHaveDuplicates();
    assertThat(Progress.of(executions)).isEqualTo(Progress.of(orders));
  }

  @Test
  void anOrdinaryFillReadsNoOlderFile() {
    Executions updater = books.updater(100);
    List<DataFile> lastWeek = books.append(List.of(fill("E1", "day=-7"), bust("X", "day=-7")));
    List<DataFile> today = books.append(List.of(fill("E2", "")));
    Books.catchUp(updater);
    orders.io().deleteFile(lastWeek.get(0).location());
    orders.io().deleteFile(today.get(0).location());

    books.append(List.of(fill("E1", "second=60")));
    Books.catchUp(updater);
    assertThat(books.fills()).hasSize(3);
    assertThat(executions.currentSnapshot().summary()).containsEntry("total-delete-files", "0");
  }

  @Test
  void newRowsAreFoundAfterARewriteAndExpiry() {
    DataFile old = books.load(fill("E1", ""), fill("E2", "")).get(0);
    DataFile fresh = books.append(List.of(fill("E3", ""), bust("E1", ""))).get(0);
    rewrite(orders, old, orders.spec());
    rewrite(orders, fresh, orders.spec());
    executions.newAppend().commit();
    for (Table table : List.of(orders, executions)) {
      table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    }

    Books.catchUp(books.updater(100));
    assertThat(books.fills()).containsExactly("E2 100@10", "E3 100@10");
  }

  @Test
  void aBustReachesARowThatWasMovedToAnotherSpec() {
    books.load(fill("E1", ""), fill("E2", ""));
    executions.updateSpec().addNonDefaultSpec().addField("symbol").commit();
    DataFile file = executions.newScan().planFiles().iterator().next().file();
    rewrite(executions, file, executions.specs().getOrDefault(1, executions.spec()));

    books.load(bust("E1", ""));
    assertThat(books.fills()).containsExactly("E2 100@10");
  }

  @Test
  void aRebuildDropsRemovedFillsAndRestoresThoseOfRemovedBusts() {
    books.load(fill("E1", "day=-20"), fill("E2", "sequence=2"), fill("E4", "sequence=4"));
    books.remove(books.load(bust("E1", ""), fill("E3", ""), fill("E2", "channel=drop")));

    books.updater(1).rebuild(Set.of(DAY));
    assertThat(books.fills()).containsExactly("E1 100@10", "E2 100@10", "E4 100@10");
    assertThat(books.updater(1).fills(DAY).get(0).channels()).containsExactly("session");
    assertThat(Progress.of(executions)).isEqualTo(Progress.of(orders));
  }

  @Test
  void aRebuildThatLosesARaceAsksUpdatesToWaitForAWhile() {
    books.remove(books.load(fill("gone", "")));
    AtomicInteger commits = new AtomicInteger();
    Table meddled =
        Meddler.aroundCommits(
            executions,
            commit -> {
              String last = executions.currentSnapshot().summary().get("tapelake.rebuild");
              if ("start".equals(last) && commits.getAndIncrement() == 0) {
                books.load(fill("E1", ""));
              } else if ("pause".equals(last)) {
                books.load(fill("E2", ""));
                throw new TapelakeException("Cannot go on");
              }

              commit.run();
            });
    Executions rebuilder = new Books(orders, meddled).updater(100);
    assertThatThrownBy(() -> rebuilder.rebuild(Set.of(DAY))).hasMessage("Cannot go on");
    assertThat(books.fills()).containsExactly("E1 100@10", "gone 100@10");

    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofHours(1));
    Books.catchUp(new Executions(orders, executions, 100, later));
    books.updater(100).rebuild(Set.of(DAY));
    assertThat(books.fills()).containsExactly("E1 100@10", "E2 100@10");
  }

  @Test
  void aTableWithoutItsColumnsIsRefused() {
    executions.updateSchema().renameColumn("price", "px").commit();

    assertThatThrownBy(() -> books.load(fill("E1", "")))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining("it needs the column price");
  }

  private static void rewrite(Table table, DataFile file, PartitionSpec spec) {
    String location = file.location() + ".rewritten.parquet";
    try (InputStream in = table.io().newInputFile(file.location()).newStream();
        OutputStream out = table.io().newOutputFile(location).create()) {
      in.transferTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    PartitionData partition = new PartitionData(spec.partitionType());
    partition.set(0, file.partition().get(0, Integer.class));
    if (partition.size() > 1) {
      partition.set(1, "ACME");
    }

    DataFile copy =
        DataFiles.builder(spec)
            .withPath(location)
            .withPartition(partition)
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withRecordCount(file.recordCount())
            .build();
    table.newRewrite().deleteFile(file).addFile(copy).commit();
  }
}
