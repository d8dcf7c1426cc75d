package io.tapelake.compaction;

import static io.tapelake.compaction.RetentionLake.column;
import static io.tapelake.compaction.RetentionLake.files;
import static io.tapelake.compaction.RetentionLake.racing;
import static io.tapelake.compaction.RetentionLake.rewrite;
import static io.tapelake.compaction.RetentionLake.snapshots;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.compaction.Hold.Days;
import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import io.tapelake.tables.RowRemoval;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.Test;

class RetentionTest extends RetentionLakeTest {
  @Test
  void theBudgetThinsInBatchesAndTimeTravelReachesWhatIsLeft() {
    Retention retention =
        new Retention(
            lake, new RetentionPolicy(Duration.ofDays(7), Duration.ZERO, Duration.ZERO, 4));
    List<Long> ids = new ArrayList<>(Stream.generate(fixture::append).limit(6).toList());
    assertThat(fixture.run(retention, Instant.now())).containsExactly("market_data");

    assertThat(snapshots(market)).isEqualTo(ids.subList(2, 6));
    TimeTravel reach = TimeTravel.of("market_data", market);
    assertThat(reach.recentSnapshots()).isEqualTo(4);
    assertThat(SnapshotUtil.snapshotIdAsOfTime(market, reach.earliest().toEpochMilli()))
        .isEqualTo(ids.get(2));

    fixture.append();
    assertThat(retention.due(Instant.now())).isEmpty();
    assertThat(retention.due(Instant.now().plus(Duration.ofHours(1)))).hasSize(1);
    fixture.append();
    assertThat(retention.due(Instant.now())).hasSize(1);
  }

  @Test
  void nothingExpiresBeforeTheLedgerHasIt() throws IOException {
    List<Long> ids = List.of(fixture.append(), fixture.append(), fixture.append());
    new Ledger(lake).table().updateSchema().deleteColumn("operation").commit();
    assertThatThrownBy(fixture::expireAll).hasMessageContaining("Cannot write to table commits");
    assertThat(snapshots(market)).isEqualTo(ids);

    lake.catalog().dropTable(Lake.identifier(Ledger.TABLE));
    Ledger.createTables(lake);
    fixture.expireAll();

    assertThat(snapshots(market)).containsExactly(ids.get(2));
    assertThat(column(IcebergGenerics.read(new Ledger(lake).table()), "snapshot_id"))
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void aRewriteOfAnIdleTableFreesItsFilesAndGetsTheOffsetsOfItsExpiredParent() throws IOException {
    fixture.append();
    fixture.append();
    rewrite(market);
    fixture.expireAll();
    assertThat(files(market, "data")).hasSize(2);
    long second = rewrite(market);
    fixture.append();
    new Ledger(lake).copy();

    IcebergGenerics.ScanBuilder row =
        IcebergGenerics.read(new Ledger(lake).table())
            .where(Expressions.equal("snapshot_id", second));
    assertThat(column(row, "offsets")).singleElement().asString().contains("topic, 0, 2, id");
    assertThat(Progress.of(market).next("topic", 0)).isEqualTo(3);
  }

  @Test
  void theLedgerIsNotReadAgainAfterItsOwnSnapshotsExpire() throws IOException {
    Ledger ledger = new Ledger(lake);
    for (int i = 0; i < 3; i++) {
      fixture.append();
      ledger.copy();
    }

    rewrite(ledger.table());
    fixture.expireAll();
    assertThat(ledger.table().snapshots()).hasSize(2);
    for (Path file : files(ledger.table(), "data")) {
      Files.delete(file);
    }

    fixture.append();
    assertThat(ledger.copy()).isEqualTo(1);
  }

  /** Failure 6 of the known ones: expiry takes the commit that says where the writer is. */
  @Test
  void aWritersLastCommitStaysWhenOnlyItKnowsTheOffsets() throws IOException {
    long first = fixture.append();
    fixture.append();
    market.manageSnapshots().rollbackTo(first).commit();
    rewrite(market);
    rewrite(market);

    fixture.expireAll();

    assertThat(Progress.of(market).next("topic", 0)).isEqualTo(1);
    assertThat(snapshots(market)).hasSize(3).startsWith(first);
  }

  @Test
  void aWritersNotesStayUnderLaterRewrites() {
    Table executions = Executions.table(lake);
    for (String note : List.of("old", "new")) {
      DerivedCommit.begin(executions)
          .commit(List.of(), List.of(), List.of(), Map.of("tapelake.note", note));
      executions.rewriteManifests().commit();
    }

    fixture.expireAll();

    assertThat(DerivedCommit.begin(executions).lastSummary()).containsEntry("tapelake.note", "new");
    assertThat(snapshots(executions)).hasSize(2);
  }

  /** Failure 9: a clean-up that reasons from ancestry deletes files that a tag still needs. */
  @Test
  void filesStayForAsLongAsAnySnapshotHasThem() throws IOException {
    fixture.append();
    long tagged = fixture.append();
    market.manageSnapshots().createTag("mine", tagged).setMaxRefAgeMs("mine", 1).commit();
    market.rewriteManifests().clusterBy(file -> 0).commit();
    rewrite(market);
    long last = rewrite(market);

    fixture.expireAll();
    assertThat(snapshots(market)).containsExactly(tagged, last);
    assertThat(fixture.sequencesAt(tagged)).containsExactlyInAnyOrder(1L, 2L);
    assertThat(files(market, "data")).hasSize(4);

    market.manageSnapshots().removeTag("mine").commit();
    fixture.expireAll();
    assertThat(fixture.sequencesAt(last)).containsExactlyInAnyOrder(1L, 2L);
    assertThat(files(market, "data")).hasSize(2);
  }

  @Test
  void aHoldOrACommitThatCrossesAnExpirySurvivesIt() throws IOException {
    fixture.append();
    long held = fixture.append();
    rewrite(market);
    Runnable rival =
        () -> {
          new Holds(lake).place("late", "ann", "inquiry", Map.of("market_data", held), Days.ALL);
          fixture.append();
        };
    Table table =
        racing(lake.table(EventTable.MARKET_DATA), after -> after.snapshot(held) == null, rival);

    new Expiry(lake, "market_data", table, RetentionPolicy.NOTHING).run(Instant.now());

    assertThat(snapshots(market)).hasSize(2).startsWith(held);
    assertThat(fixture.sequencesAt(held)).containsExactlyInAnyOrder(1L, 2L);
    assertThat(RewriteLake.rows(market)).hasSize(3);
  }

  @Test
  void anExpiryMakesNoWriterTryAgain() {
    fixture.append();
    fixture.append();
    market.updateProperties().set(TableProperties.COMMIT_NUM_RETRIES, "0").commit();
    Table writer = racing(lake.table(EventTable.MARKET_DATA), after -> true, fixture::expireAll);

    GuardedCommits.append(writer, List.of(), List.of(new OffsetRange("topic", "id", 0, 2, 3)));

    assertThat(snapshots(market)).hasSize(2);
  }

  @Test
  void aRemovalOfRowsThatExpiryOutrunsPinsItsStart() throws IOException {
    fixture.append();
    fixture.append();
    AtomicInteger rivals = new AtomicInteger();
    Predicate<Record> isRemoved =
        row -> {
          boolean isFirst = row.getField("sequence").equals(1L);
          if (isFirst) {
            rivals.incrementAndGet();
            fixture.append();
            fixture.append();
            fixture.expireAll();
          }

          return isFirst;
        };

    new RowRemoval(
            lake.table(EventTable.MARKET_DATA),
            Expressions.equal("sequence", 1L),
            List.of("sequence"),
            isRemoved)
        .commit(Map.of());

    assertThat(rivals).hasValue(2);
    assertThat(RewriteLake.rows(market)).hasSize(5);
    assertThat(market.refs()).containsOnlyKeys("main");
  }

  @Test
  void usersTablesAreLeftAlone() {
    Table theirs = lake.catalog().createTable(Lake.identifier("theirs"), market.schema());
    theirs.newAppend().commit();
    theirs.newAppend().commit();

    fixture.expireAll();

    assertThat(snapshots(theirs)).hasSize(2);
    assertThat(new OrphanRemoval(lake, Duration.ofDays(3)).due(Instant.now())).isEmpty();
  }

  @Test
  void smallManifestsAreJoinedOnceTheWriterHasLeftThem() throws IOException {
    for (int i = 0; i < 10; i++) {
      fixture.append();
    }

    Duty duty = new ManifestRewrite(lake);
    Instant later = Instant.now().plus(Duration.ofHours(2));
    assertThat(duty.due(Instant.now())).isEmpty();
    fixture.run(duty, later);

    assertThat(market.currentSnapshot().allManifests(market.io())).hasSize(1);
    assertThat(RewriteLake.rows(market)).hasSize(10);
    assertThat(duty.due(later)).isEmpty();
  }
}
