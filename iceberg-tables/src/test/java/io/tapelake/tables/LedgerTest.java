package io.tapelake.tables;

import static io.tapelake.tables.SmallLake.append;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
  private SmallLake small;
  private Ledger ledger;
  private Table table;

  @BeforeEach
  void start(@TempDir Path folder) {
    this.small = new SmallLake(folder);
    Ledger.createTables(small.lake);
    this.ledger = new Ledger(small.lake);
    this.table = small.create("t");
  }

  @AfterEach
  void stop() throws IOException {
    small.close();
  }

  @Test
  void copiesEveryWritersCommitsWithTheirCountsAndOffsets() {
    DataFile first = SmallLake.file(table, 1, 2);
    GuardedCommits.append(table, List.of(first), List.of(new OffsetRange("a", "id", 1, 0, 7)));
    table.refresh();
    table.newDelete().deleteFile(first).commit();
    GuardedCommits.append(
        table, List.of(SmallLake.file(table, 3)), List.of(new OffsetRange("a", "id", 1, 7, 9)));
    append(small.create("later"), 4);

    assertThat(ledger.copy()).isEqualTo(4);

    assertThat(
            rows(
                "table_name",
                "sequence_number",
                "operation",
                "added_rows",
                "removed_rows",
                "total_rows",
                "offsets"))
        .containsExactlyInAnyOrder(
            "t 1 append 2 0 2 [Record(a, 0, 0, id), Record(a, 1, 7, id)]",
            "t 2 delete 0 2 0 [Record(a, 0, 0, id), Record(a, 1, 7, id)]",
            "t 3 append 1 0 1 [Record(a, 0, 0, id), Record(a, 1, 9, id)]",
            "later 1 append 1 0 1 null");
    table.refresh();
    assertThat(rows("snapshot_id", "parent_snapshot_id"))
        .contains(table.currentSnapshot().snapshotId() + " " + table.currentSnapshot().parentId());
  }

  @Test
  void aQuietLakeMakesNoCommits() {
    assertThat(ledger.copy()).isZero();
    long snapshot = append(table, 1);
    assertThat(ledger.uncopied(table)).containsExactly(snapshot);
    ledger.copy();
    String location = SmallLake.location(ledger.table());
    table.updateProperties().set("k", "v").commit();

    assertThat(ledger.copy() + new Ledger(small.lake).copy()).isZero();
    assertThat(SmallLake.location(ledger.table())).isEqualTo(location);
    assertThat(ledger.uncopied(table)).isEmpty();
  }

  // The rival may as well be this copier's own earlier commit, landing late.
  @Test
  void aCopierThatLosesARaceAddsNothing() {
    for (int round = 1; round <= 2; round++) {
      append(table, round);
      Table raced = Interference.beforeCommit(ledger.table(), new Ledger(small.lake)::copy);

      assertThatThrownBy(() -> ledger.copyTo(raced)).isInstanceOf(ValidationException.class);
      assertThat(ledger.copy()).isZero();
    }

    assertThat(rows("sequence_number")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aLostReplyIsNotCopiedAgain() {
    append(table, 1);
    assertThatThrownBy(() -> ledger.copyTo(Interference.losingReplies(ledger.table())))
        .isInstanceOf(CommitStateUnknownException.class);

    assertThat(ledger.copy()).isZero();
    assertThat(rows("sequence_number")).containsExactly("1");
  }

  @Test
  void keepsCommitsThatWereRolledBack() {
    long first = append(table, 1);
    ledger.copy();
    append(table, 2);
    table.manageSnapshots().rollbackTo(first).commit();
    append(table, 3);
    ledger.copy();

    assertThat(rows("sequence_number", "parent_snapshot_id"))
        .containsExactlyInAnyOrder("1 null", "2 " + first, "3 " + first);
  }

  @Test
  void mendsALedgerThatWasRolledBackEmptiedOrMadeAgain() {
    append(table, 1);
    ledger.copy();
    long earlier = ledger.table().currentSnapshot().snapshotId();
    append(table, 2);
    ledger.copy();

    ledger.table().manageSnapshots().rollbackTo(earlier).commit();
    assertThat(ledger.copy()).isEqualTo(1);

    ledger
        .table()
        .newDelete()
        .deleteFromRowFilter(Expressions.equal("sequence_number", 1))
        .commit();
    assertThat(ledger.copy()).isEqualTo(1);
    assertThat(rows("sequence_number")).containsExactlyInAnyOrder("1", "2");

    small.engine.dropTable(Lake.identifier(Ledger.TABLE));
    Ledger.createTables(small.lake);
    assertThat(ledger.copy()).isEqualTo(2);
  }

  @Test
  void followsATableThatIsRenamedMadeAgainOrSetBack() {
    append(table, 1);
    String early = SmallLake.location(table);
    append(table, 2);
    ledger.copy();

    small.engine.renameTable(Lake.identifier("t"), Lake.identifier("old"));
    append(small.create("t"), 3);
    assertThat(ledger.copy()).isEqualTo(1);

    small.engine.dropTable(Lake.identifier("old"), false);
    append(small.engine.registerTable(Lake.identifier("back"), early), 4);
    assertThat(ledger.copy()).isEqualTo(1);
    assertThat(rows("table_name", "sequence_number"))
        .containsExactlyInAnyOrder("t 1", "t 2", "t 1", "back 2");
  }

  @Test
  void countsCommitsThatExpiredBeforeTheyWereCopied() {
    append(table, 1);
    ledger.copy();
    long lost = append(table, 2);
    append(table, 3);
    table.expireSnapshots().expireSnapshotId(lost).commit();
    ledger.copy();
    append(table, 4);
    append(table, 5);
    append(table, 6);
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    ledger.copy();

    assertThat(rows("sequence_number", "missed_commits"))
        .containsExactlyInAnyOrder("1 0", "3 1", "6 2");
  }

  @Test
  void copiesATableWithoutSequenceNumbers() {
    Table old = small.create("v1", Map.of("format-version", "1"));
    long first = append(old, 1);
    ledger.copy();
    long second = append(old, 2);
    ledger.copy();

    assertThat(rows("snapshot_id")).containsExactlyInAnyOrder("" + first, "" + second);
  }

  @Test
  void aBrokenTableIsNamedAndHoldsNoOtherBack() {
    Table broken = small.create("broken");
    broken.io().deleteFile(SmallLake.location(broken));
    append(table, 1);

    assertThatThrownBy(ledger::copy)
        .hasMessageStartingWith("Cannot copy the commits of table broken");
    assertThat(rows("table_name")).containsExactly("t");
  }

  private List<String> rows(String... columns) {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(ledger.table()).build()) {
      for (Record record : records) {
        rows.add(
            Arrays.stream(columns)
                .map(column -> "" + record.getField(column))
                .collect(Collectors.joining(" ")));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return rows;
  }
}
