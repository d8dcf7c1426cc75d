package io.tapelake.jobs;

import static io.tapelake.events.EventTable.DEAD_LETTERS;
import static io.tapelake.events.EventTable.MARKET_DATA;
import static io.tapelake.events.EventTable.ORDERS;
import static io.tapelake.events.EventTable.RECEIPTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.Batch;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.tables.Lake;
import io.tapelake.tables.MappedColumn;
import io.tapelake.tables.MappedType;
import io.tapelake.tables.Progress;
import io.tapelake.tables.SchemaChange;
import io.tapelake.tables.SchemaChange.StoredValuesPolicy;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.kafka.clients.producer.Producer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The job between a real broker and a real catalog. */
class ArchiveJobTest {
  private static final Duration OFTEN = Duration.ofMillis(100);
  private static final Duration ON_REQUEST = Duration.ofDays(365);

  private static TestBroker broker;
  private static TestCluster flink;
  private static int feeds;

  @TempDir private Path folder;
  private CatalogServer catalog;
  private Lake lake;
  private Feed feed;

  @BeforeAll
  static void startServers(@TempDir Path logs) throws Exception {
    broker = new TestBroker(logs);
    flink = new TestCluster();
  }

  @AfterAll
  static void stopServers() throws Exception {
    flink.close();
    broker.close();
  }

  @BeforeEach
  void createTablesAndTopics() {
    this.catalog = CatalogServer.start(folder, 0, Map.of("test", "secret"));
    this.lake = Lake.open(catalog.settings("test"));
    lake.createTables();
    this.feed =
        new Feed(
            new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "t" + ++feeds, 3));
    feed.createTopics();
  }

  @AfterEach
  void stopJobs() throws Exception {
    flink.cancelJobs();
    lake.close();
    catalog.close();
  }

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
  void restartResumesFromTheTableEvenWithAnOldSavepoint() throws Exception {
    JobID first = start(OFTEN, 2, noRestarts());
    feed.publish(MARKET_DATA, 0, 100);
    assertArrives(MARKET_DATA, 0, 100);
    String savepoint = flink.savepoint(first, folder.resolve("savepoints").toUri().toString());
    flink.cancelJobs();

    feed.publish(MARKET_DATA, 100, 200);
    start(OFTEN, 1, noRestarts());
    assertArrives(MARKET_DATA, 0, 200);
    flink.cancelJobs();

    feed.publish(MARKET_DATA, 200, 300);
    start(OFTEN, 3, noRestarts().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint));
    assertArrives(MARKET_DATA, 0, 300);
  }

  @Test
  void failoverBetweenWritingAndCommittingNeitherLosesNorDoubles() throws Exception {
    JobID job = start(ON_REQUEST, 2, restarts());
    feed.publish(MARKET_DATA, 0, 100);
    checkpointUntil(job, () -> stored(MARKET_DATA) >= 100);
    long committedFiles = marketDataFiles();
    feed.publish(MARKET_DATA, 100, 200);
    await(() -> marketDataFiles() > committedFiles);

    flink.replaceTaskManager();

    flink.awaitRunning(job, 1);
    assertThat(stored(MARKET_DATA)).isEqualTo(100);
    checkpointUntil(job, () -> stored(MARKET_DATA) >= 200);
    assertArrives(MARKET_DATA, 0, 200);
  }

  @Test
  void secondCopyOfTheJobIsTurnedAwayAndCarriesOnFromTheTable() throws Exception {
    JobID winner = start(ON_REQUEST, 1, noRestarts());
    JobID loser = start(ON_REQUEST, 1, restarts());
    feed.send(Feed.batch(0, 1));
    await(() -> marketDataFiles() == 2);
    flink.checkpoint(winner);

    checkpointThatMayFail(loser);

    flink.awaitRunning(loser, 1);
    feed.send(Feed.batch(2));
    checkpointUntil(loser, () -> stored(MARKET_DATA) >= 3);
    assertArrives(MARKET_DATA, 0, 3);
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
            ArchiveJobTest::sequence,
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
  void columnThatIsDroppedAndAddedUnderTheJobIsFilledAgain() throws Exception {
    start(OFTEN, 1, restarts());
    lake.table(MARKET_DATA).updateSchema().deleteColumn("sequence").commit();
    lake.table(MARKET_DATA).updateSchema().addColumn("sequence", Types.LongType.get()).commit();

    feed.publish(MARKET_DATA, 0, 10);

    assertArrives(MARKET_DATA, 0, 10);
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

  private JobID submit(Duration interval, int parallelism, Configuration config) throws Exception {
    return flink.start(
        new ArchiveJob(feed.kafka(), catalog.settings("test"), interval, parallelism), config);
  }

  private JobID start(Duration interval, int parallelism, Configuration config) throws Exception {
    JobID job = submit(interval, parallelism, config);
    flink.awaitRunning(job, 0);
    return job;
  }

  private static Configuration noRestarts() {
    return new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
  }

  private static Configuration restarts() {
    return new Configuration()
        .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 100)
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(100));
  }

  private static void checkpointUntil(JobID job, Callable<Boolean> condition) {
    await(
        () -> {
          flink.checkpoint(job);
          return condition.call();
        });
  }

  private static void checkpointThatMayFail(JobID job) throws Exception {
    try {
      flink.checkpoint(job);
    } catch (ExecutionException e) {
      // The caller looks at what became of the job.
    }
  }

  private static void await(Callable<Boolean> condition) {
    Awaitility.await().atMost(Duration.ofMinutes(1)).until(condition);
  }

  private void assertArrives(EventTable table, long from, long to) throws IOException {
    await(() -> stored(table) >= to - from);
    assertThat(rows(table).stream().map(ArchiveJobTest::sequence).sorted().toList())
        .isEqualTo(LongStream.range(from, to).boxed().toList());
  }

  private long stored(EventTable table) throws IOException {
    return rows(table).size();
  }

  private long next() {
    return Progress.of(lake.table(MARKET_DATA)).next(feed.topic(), 0);
  }

  /** Committed or not. */
  private long marketDataFiles() throws IOException {
    Path data = Path.of(lake.table(MARKET_DATA).location().substring("file://".length()), "data");
    if (!Files.exists(data)) {
      return 0;
    }

    try (Stream<Path> paths = Files.walk(data)) {
      return paths.filter(Files::isRegularFile).count();
    }
  }

  private List<Record> rows(EventTable table) throws IOException {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(lake.table(table)).build()) {
      records.forEach(rows::add);
    }

    return rows;
  }

  private static long sequence(Record row) {
    return (Long) row.getField("sequence");
  }
}
