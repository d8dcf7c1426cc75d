package io.tapelake.tables;

import static io.tapelake.events.EventTable.RECEIPTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Event;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GuardedCommitsTest {
  private static TestLake lake;

  private Table table;

  @BeforeAll
  static void start() throws IOException {
    lake = new TestLake();
  }

  @AfterAll
  static void stop() throws IOException {
    lake.close();
  }

  @BeforeEach
  void createTable() {
    this.table = lake.newTable(RECEIPTS, Map.of());
  }

  @Test
  void eachCommitContinuesItsOwnPartitions() throws IOException {
    append(table, 0, 5);
    GuardedCommits.append(
        table,
        List.of(file(5)),
        List.of(new OffsetRange("t", "id", 2, 0, 7), new OffsetRange("u", "other", 0, 0, 3)));

    assertThat(lake.loadAgain().currentSnapshot().summary())
        .containsEntry(
            "tapelake.offsets",
            "{\"t\":{\"id\":\"id\",\"next\":[5,0,7]},\"u\":{\"id\":\"other\",\"next\":[3]}}");
    assertThat(Progress.of(table).topicId("u")).isEqualTo("other");
    assertThat(Progress.of(table).topicId("v")).isNull();
    assertTable(5, 0L, 5L);
  }

  @Test
  void startBeforeOrAfterTheEndIsRefused() throws IOException {
    assertRefused(() -> append(table, 1, 5), "from offset 1: the table ends at offset 0");
    append(lake.loadAgain(), 0, 5);

    assertRefused(() -> append(table, 0, 5), "from offset 0: the table ends at offset 5");
    assertRefused(() -> append(table, 6, 9), "from offset 6: the table ends at offset 5");
    assertRefused(() -> skip(table, 6, 9), "from offset 6: the table ends at offset 5");
    assertTable(5, 0L);
  }

  @Test
  void recreatedTopicIsRefused() throws IOException {
    append(table, 0, 5);
    List<OffsetRange> ranges = List.of(new OffsetRange("t", "newer", 0, 5, 9));

    assertRefused(() -> GuardedCommits.append(table, List.of(file(5)), ranges), "made again");
    assertRefused(() -> GuardedCommits.skip(table, ranges), "made again");
    assertTable(5, 0L);
  }

  @Test
  void rivalWinsTheFirstCommitInsideTheRetryLoop() throws IOException {
    Table raced = Interference.beforeCommit(table, () -> append(lake.loadAgain(), 0, 4));

    assertRefused(() -> append(raced, 0, 5), "another writer has moved it on");
    assertTable(4, 0L);
  }

  @Test
  void rivalWinsALaterCommitInsideTheRetryLoop() throws IOException {
    append(table, 0, 5);
    Table raced = Interference.beforeCommit(table, () -> append(lake.loadAgain(), 5, 9));

    assertRefused(() -> append(raced, 5, 9), "another writer has moved it on");
    assertTable(9, 0L, 5L);
  }

  @Test
  void rivalIsSeenEvenAfterItsSnapshotHasExpired() throws IOException {
    append(table, 0, 5);
    Table raced =
        Interference.beforeCommit(
            table,
            () -> {
              append(lake.loadAgain(), 5, 9);
              commitWithoutOffsets(100);
              expireHistory();
            });

    assertRefused(() -> append(raced, 5, 9), "another writer has moved it on");
    assertTable(9, 0L, 5L, 100L);
  }

  @Test
  void commitWithoutOffsetsInsideTheRetryLoopIsNoRival() throws IOException {
    append(table, 0, 5);

    append(Interference.beforeCommit(table, () -> commitWithoutOffsets(100)), 5, 9);

    assertTable(9, 0L, 5L, 100L);
  }

  @Test
  void commitWhoseReplyWasLostIsNotMadeTwice() throws IOException {
    assertThatThrownBy(() -> append(Interference.losingReplies(table), 0, 5))
        .isInstanceOf(CommitStateUnknownException.class)
        .hasMessageContaining("lost reply");

    assertRefused(() -> append(table, 0, 5), "the table ends at offset 5");
    assertTable(5, 0L);
  }

  @Test
  void newWriterGoesOnAfterACommitWhoseReplyWasLost() throws IOException {
    assertThatThrownBy(() -> append(Interference.losingReplies(table), 0, 5))
        .hasMessageContaining("lost reply");

    Table anew = lake.loadAgain();
    assertRefused(() -> append(anew, 0, 9), "the table ends at offset 5");
    append(anew, 5, 9);

    assertTable(9, 0L, 5L);
  }

  @Test
  void progressOutlivesOthersCommitsAndExpiry() throws IOException {
    append(table, 0, 5);
    commitWithoutOffsets(100);
    assertTable(5, 0L, 100L);

    expireHistory();

    assertThat(lake.loadAgain().snapshots()).hasSize(1);
    assertRefused(() -> append(table, 0, 5), "the table ends at offset 5");
    append(table, 5, 9);
    assertTable(9, 0L, 5L, 100L);
  }

  @Test
  void quietRangesMoveProgressWithoutSnapshots() throws IOException {
    skip(table, 0, 2);
    skip(table, 2, 4);
    assertThat(lake.loadAgain().snapshots()).isEmpty();
    assertTable(4);

    append(table, 4, 6);
    skip(table, 6, 8);

    assertThat(lake.loadAgain().snapshots()).hasSize(1);
    assertTable(8, 4L);
  }

  @Test
  void lateQuietRangeDoesNotMoveProgressBack() throws IOException {
    skip(Interference.beforeCommit(table, () -> append(lake.loadAgain(), 0, 9)), 0, 4);

    assertTable(9, 0L);
  }

  @Test
  void rollbackTakesProgressBackPastLaterQuietRanges() throws IOException {
    append(table, 0, 5);
    long first = lake.loadAgain().currentSnapshot().snapshotId();
    append(table, 5, 9);
    skip(table, 9, 12);

    lake.loadAgain().manageSnapshots().rollbackTo(first).commit();

    assertTable(5, 0L);
    append(table, 5, 12);
    assertTable(12, 0L, 5L);
  }

  @Test
  void rollbackToBeforeTheFirstGuardedCommitStartsAgain() throws IOException {
    commitWithoutOffsets(100);
    long first = lake.loadAgain().currentSnapshot().snapshotId();
    append(table, 0, 5);

    lake.loadAgain().manageSnapshots().rollbackTo(first).commit();

    assertTable(0, 100L);
  }

  @Test
  void rollbackToWhereTheOffsetsHaveExpiredIsRefused() {
    append(table, 0, 5);
    commitWithoutOffsets(100);
    expireHistory();
    long survivor = lake.loadAgain().currentSnapshot().snapshotId();
    append(table, 5, 9);

    lake.loadAgain().manageSnapshots().rollbackTo(survivor).commit();

    assertRefused(() -> append(table, 9, 12), "rolled back");
  }

  @Test
  void damagedOffsetsAreRefusedRatherThanTakenAsNone() {
    table.newAppend().set("tapelake.offsets", "[5]").commit();

    assertRefused(() -> Progress.of(table), "Cannot read the Kafka offsets");
  }

  private void append(Table target, long from, long to) {
    GuardedCommits.append(
        target, List.of(file(from)), List.of(new OffsetRange("t", "id", 0, from, to)));
  }

  private static void skip(Table target, long from, long to) {
    GuardedCommits.skip(target, List.of(new OffsetRange("t", "id", 0, from, to)));
  }

  private void commitWithoutOffsets(long offset) {
    lake.loadAgain().newAppend().appendFile(file(offset)).commit();
  }

  private static void expireHistory() {
    lake.loadAgain().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  /** A file of one row, which has this Kafka offset. */
  private DataFile file(long offset) {
    BatchBuilder builder = new BatchBuilder(RECEIPTS);
    builder.add(new Event(RECEIPTS));
    try (BatchWriter writer = new BatchWriter(table, RECEIPTS)) {
      writer.write(Load.take(builder, RECEIPTS, offset));
      return writer.finish().get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void assertTable(long next, Long... rowOffsets) throws IOException {
    Table fresh = lake.loadAgain();
    assertThat(Progress.of(fresh).next("t", 0)).isEqualTo(next);
    assertThat(ReadBack.scan(fresh, Expressions.alwaysTrue()))
        .extracting(row -> (Long) row.getField("kafka_offset"))
        .containsExactlyInAnyOrder(rowOffsets);
  }

  private static void assertRefused(Runnable commit, String cause) {
    assertThatThrownBy(commit::run)
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining(cause);
  }
}
