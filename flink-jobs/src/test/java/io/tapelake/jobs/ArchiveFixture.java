package io.tapelake.jobs;

import static io.tapelake.events.EventTable.MARKET_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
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
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The job between a real broker and a real catalog, with new tables and topics for each test. */
abstract class ArchiveFixture {
  static final Duration OFTEN = Duration.ofMillis(100);
  static final Duration ON_REQUEST = Duration.ofDays(365);

  private static TestBroker broker;
  static TestCluster flink;
  private static int feeds;

  @TempDir Path folder;
  CatalogServer catalog;
  Lake lake;
  Feed feed;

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

  JobID submit(Duration interval, int parallelism, Configuration config) throws Exception {
    return flink.start(
        new ArchiveJob(feed.kafka(), catalog.settings("test"), interval, parallelism)::addTo,
        config);
  }

  JobID start(Duration interval, int parallelism, Configuration config) throws Exception {
    JobID job = submit(interval, parallelism, config);
    flink.awaitRunning(job, 0);
    return job;
  }

  static Configuration noRestarts() {
    return new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
  }

  static Configuration restarts() {
    return new Configuration()
        .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 100)
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(100));
  }

  static void checkpointUntil(JobID job, Callable<Boolean> condition) {
    await(
        () -> {
          flink.checkpoint(job);
          return condition.call();
        });
  }

  static void checkpointThatMayFail(JobID job) throws Exception {
    try {
      flink.checkpoint(job);
    } catch (ExecutionException e) {
      // The caller looks at what became of the job.
    }
  }

  static void await(Callable<Boolean> condition) {
    Awaitility.await().atMost(Duration.ofMinutes(1)).until(condition);
  }

  void assertArrives(EventTable table, long from, long to) throws IOException {
    await(() -> stored(table) >= to - from);
    assertThat(rows(table).stream().map(ArchiveFixture::sequence).sorted().toList())
        .isEqualTo(LongStream.range(from, to).boxed().toList());
  }

  long stored(EventTable table) throws IOException {
    return rows(table).size();
  }

  long next() {
    return Progress.of(lake.table(MARKET_DATA)).next(feed.topic(), 0);
  }

  /** Committed or not. */
  long marketDataFiles() throws IOException {
    Path data = Path.of(lake.table(MARKET_DATA).location().substring("file://".length()), "data");
    if (!Files.exists(data)) {
      return 0;
    }

    try (Stream<Path> paths = Files.walk(data)) {
      return paths.filter(Files::isRegularFile).count();
    }
  }

  List<Record> rows(EventTable table) throws IOException {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(lake.table(table)).build()) {
      records.forEach(rows::add);
    }

    return rows;
  }

  static long sequence(Record row) {
    return (Long) row.getField("sequence");
  }
}
