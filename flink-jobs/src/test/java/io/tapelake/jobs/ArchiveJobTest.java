package io.tapelake.jobs;

import static io.tapelake.events.EventTable.DEAD_LETTERS;
import static io.tapelake.events.EventTable.MARKET_DATA;
import static io.tapelake.events.EventTable.ORDERS;
import static io.tapelake.events.EventTable.RECEIPTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tapelake.events.Batch;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.tables.MappedColumn;
import io.tapelake.tables.MappedType;
import io.tapelake.tables.SchemaChange;
import io.tapelake.tables.SchemaChange.StoredValuesPolicy;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;

class ArchiveJobTest extends ArchiveFixture {
  @Test
  void rowsArriveOnceInTheirOwnTables() throws Exception {
    feed.publish(MARKET_DATA, 0, 15_000);
    start(OFTEN, 2, noRestarts());
    feed.publish(ORDERS, 15_000, 15_100);

    assertArrives(MARKET_DATA, 0, 15_000);
    assertArrives(ORDERS, 15_000, 15_100);
    await(
        () ->
            rows(RECEIPTS).stream().mapToLong(row -> (Long) row.getField("events")).sum()
                == 15_100);
    assertThat(rows(ORDERS))
        .allMatch(row -> (Long) row.getField("ts_ns") - sequence(row) == 1_580_394_600_000_000_001L)
        .allMatch(row -> row.getField("kafka_topic").toString().endsWith(".orders.bulk"));
  }

  @Test
  void abortedTransactionsAreNotStored() throws Exception {
    start(OFTEN, 1, noRestarts());
    feed.send(Feed.batch(0));
    try (Producer<byte[], byte[]> aborted = feed.begin(Feed.batch(98, 99))) {
      feed.send(Feed.batch(1));
      assertArrives(MARKET_DATA, 0, 1);
      aborted.abortTransaction();
    }

    try (Producer<byte[], byte[]> committed = feed.begin(Feed.batch(2))) {
      committed.commitTransaction();
    }

    // Four batches and two transaction markers.
    await(() -> next() == 6);
    assertArrives(MARKET_DATA, 0, 3);
  }

  @Test
  void quietFeedMakesNoSnapshotAndMayBeDeletedFromKafka() throws Exception {
    JobID job = start(ON_REQUEST, 1, noRestarts());
    flink.checkpoint(job);
    feed.send(Feed.batch());
    checkpointUntil(job, () -> next() == 1);
    feed.send(Feed.batch());
    flink.checkpoint(job);
    flink.cancelJobs();
    for (EventTable table : EventTable.values()) {
      assertThat(lake.table(table).snapshots()).isEmpty();
    }

    feed.deleteRecordsBefore(1);
    feed.send(Feed.batch(0));
    job = start(ON_REQUEST, 1, noRestarts());
    checkpointUntil(job, () -> stored(MARKET_DATA) >= 1);
    flink.checkpoint(job);

    assertThat(lake.table(MARKET_DATA).snapshots()).hasSize(1);
    assertArrives(MARKET_DATA, 0, 1);
  }

  @Test
  void unreadableRecordBecomesOneDeadLetterHoweverOftenItIsRead() throws Exception {
    Table table = lake.table(MARKET_DATA);
    table.newAppend().commit();
    long empty = table.currentSnapshot().snapshotId();
    feed.send("no batch".getBytes(UTF_8));
    feed.send((byte[]) null);
    feed.send(Feed.batch(0));
    start(OFTEN, 1, noRestarts());
    await(() -> stored(MARKET_DATA) >= 1 && stored(DEAD_LETTERS) >= 2);
    flink.cancelJobs();

    // As if the job had died after publishing the dead letters and before its commit.
    lake.table(MARKET_DATA).manageSnapshots().rollbackTo(empty).commit();
    feed.send("nor this".getBytes(UTF_8));
    start(OFTEN, 1, noRestarts());

    await(() -> stored(DEAD_LETTERS) >= 3);
    assertThat(rows(DEAD_LETTERS))
        .allMatch(row -> row.getField("reason").toString().contains(" of " + feed.topic() + "-0"))
        .extracting(
            ArchiveFixture::sequence,
            row -> UTF_8.decode((ByteBuffer) row.getField("raw")).toString())
        .containsExactlyInAnyOrder(tuple(0L, "no batch"), tuple(1L, ""), tuple(3L, "nor this"));
    assertArrives(MARKET_DATA, 0, 1);
  }

  @Test
  void batchOfALaterReleaseStopsTheJob() throws Exception {
    feed.send(Feed.batch(0).setContractVersion(Batch.CONTRACT_VERSION + 1));

    assertThat(flink.failure(submit(OFTEN, 1, noRestarts()))).contains("Upgrade the job");
    assertThat(next()).isZero();
  }

  @Test
  void recordsThatKafkaDeletedUnreadStopTheJob() throws Exception {
    feed.send(Feed.batch(0));
    feed.deleteRecordsBefore(feed.send(Feed.batch(1)));

    assertThat(flink.failure(submit(OFTEN, 1, noRestarts()))).contains("which Kafka no longer has");
    assertThat(stored(MARKET_DATA)).isZero();
  }

  @Test
  void recreatedTopicIsRefusedWhileRunningAndAtTheStart() throws Exception {
    JobID job = start(ON_REQUEST, 1, noRestarts());
    feed.send(Feed.batch(0));
    checkpointUntil(job, () -> stored(MARKET_DATA) >= 1);
    feed.send(Feed.batch(1));
    await(() -> marketDataFiles() == 2);

    feed.recreateTopic();
    for (long sequence = 10; sequence < 14; sequence++) {
      feed.send(Feed.batch(sequence));
    }

    checkpointThatMayFail(job);

    assertThat(flink.failure(job))
        .containsAnyOf("deleted and made again", "Cannot find the topics");
    assertThat(flink.failure(submit(OFTEN, 1, noRestarts()))).contains("deleted and made again");
    assertArrives(MARKET_DATA, 0, 1);
  }

  @Test
  void anotherTopicPrefixIsRefused() throws Exception {
    feed.publish(MARKET_DATA, 0, 10);
    start(OFTEN, 1, noRestarts());
    assertArrives(MARKET_DATA, 0, 10);
    flink.cancelJobs();

    this.feed = new Feed(new KafkaSettings(feed.kafka().client(), "other", 3));
    feed.createTopics();

    assertThat(flink.failure(submit(OFTEN, 1, noRestarts()))).contains("Set the topic prefix back");
  }

  @Test
  void columnThatIsDroppedAndAddedUnderTheJobIsFilledAgain() throws Exception {
    start(OFTEN, 1, restarts());
    lake.table(MARKET_DATA).updateSchema().deleteColumn("sequence").commit();
    lake.table(MARKET_DATA).updateSchema().addColumn("sequence", Types.LongType.get()).commit();

    feed.publish(MARKET_DATA, 0, 10);

    assertArrives(MARKET_DATA, 0, 10);
  }

  @Test
  void columnsAreMappedRenamedWidenedAndDroppedWithNoRestart() throws Exception {
    JobID job = start(ON_REQUEST, 1, noRestarts());
    storeTagged(job, 0);
    SchemaChange.add(MappedColumn.parse("market_data", "level", "7001", "int")).commit(lake);
    storeTagged(job, 1);

    writeTagged(2);
    SchemaChange.rename(MARKET_DATA, "level", "tier").commit(lake);
    SchemaChange.widen(MARKET_DATA, "tier", MappedType.parse("long")).commit(lake);
    checkpointUntil(job, () -> stored(MARKET_DATA) == 3);
    storeTagged(job, 3_000_000_000L);
    assertThat(rows(MARKET_DATA))
        .extracting(row -> row.getField("tier"), row -> row.getField("extra"))
        .containsExactlyInAnyOrder(
            tuple(null, Map.of("7001", "0")),
            tuple(1L, Map.of()),
            tuple(2L, Map.of()),
            tuple(3_000_000_000L, Map.of()));

    SchemaChange.drop(MARKET_DATA, "tier", StoredValuesPolicy.DISCARD).commit(lake);
    storeTagged(job, 4);
    assertThat(rows(MARKET_DATA))
        .extracting(row -> row.getField("extra"))
        .contains(Map.of("7001", "4"));
  }

  @Test
  void rowsInFlightWhenTheirColumnIsDroppedAreReadAgainAndKeepTheirTag() throws Exception {
    SchemaChange.add(MappedColumn.parse("market_data", "level", "7001", "int")).commit(lake);
    JobID job = start(ON_REQUEST, 1, restarts());
    writeTagged(1);
    SchemaChange.drop(MARKET_DATA, "level", StoredValuesPolicy.REFUSE).commit(lake);
    checkpointThatMayFail(job);
    flink.awaitRunning(job, 1);
    checkpointUntil(job, () -> stored(MARKET_DATA) > 0);

    assertThat(rows(MARKET_DATA))
        .extracting(row -> row.getField("extra"))
        .containsExactly(Map.of("7001", "1"));
  }

  private void storeTagged(JobID job, long sequence) throws Exception {
    long before = stored(MARKET_DATA);
    feed.send(Feed.tagged(sequence));
    checkpointUntil(job, () -> stored(MARKET_DATA) > before);
  }

  /** Returns once the row is in a file that is not committed. */
  private void writeTagged(long sequence) throws Exception {
    long before = marketDataFiles();
    feed.send(Feed.tagged(sequence));
    await(() -> marketDataFiles() > before);
  }
}
