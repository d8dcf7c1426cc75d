package io.tapelake.jobjar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.alerting.MeasureJson;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.LocalStack;
import io.tapelake.deploy.ServiceStatus;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.jobjar.Children.Child;
import io.tapelake.tables.Lake;
import io.tapelake.testing.SecuredBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The job jar on a standalone Flink cluster with two task managers, reading Kafka over SASL and
 * TLS, and writing to MinIO through the REST catalog. It is one story, as its servers take a minute
 * to start. A failure leaves the logs.
 */
@Timeout(1200)
class ClusterIT {
  private static final Duration POLL = Duration.ofMillis(500);
  private static final String DAY = "2026-03-02";
  private static final List<String> TABLES = List.of("orders", "market_data", "executions");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private Installation tapelake;
  private S3Server s3;
  private FlinkCluster flink;
  private Lake lake;

  @Test
  void everyEventIsStoredOnceThroughALostTaskManagerAndAnUpgrade() throws Exception {
    Path flinkFolder = Programs.folderOf("flink");
    Path minio = Programs.folderOf("minio");
    Path python = Programs.folderOf("pyiceberg").resolve("bin/python");
    System.err.println("The cluster's logs are in " + folder);
    try (SecuredBroker kafka = new SecuredBroker(folder.resolve("kafka"));
        Installation installation = new Installation(folder)) {
      this.tapelake = installation;
      this.s3 = new S3Server(minio, folder.resolve("minio"), tapelake.children());
      this.flink = new FlinkCluster(flinkFolder, folder.resolve("flink"), tapelake.children());
      tapelake.configure(kafka, s3, flink);
      tapelake
          .tapelake(
              "simulate",
              "--out",
              folder.resolve("day"),
              "--events=120000",
              "--symbols=12",
              "--episodes=1")
          .output();
      await("two task managers").until(() -> flink.taskManagerIds().size() == 2);
      tapelake.tapelake("up").output();
      try (Lake opened = Lake.open(tapelake.settings().catalog())) {
        this.lake = opened;
        streamThroughFaults();
        runBatchJobs();
        assertPyIcebergReadsWhatTrinoDoes(python);
      }

      assertThat(s3.kmsKeys("warehouse/surveillance/orders/"))
          .isNotEmpty()
          .allSatisfy(key -> assertThat(key).endsWith(S3Server.KMS_KEY));
      assertNoSecretShows(kafka.password());
      assertEndedJobsLeaveNoThreads();
    }
  }

  private void streamThroughFaults() throws Exception {
    Child archiving = submit(List.of(), "archive");
    Child deriving = submit(List.of(), "derive");
    Child detecting = submit(List.of(), "live");
    String archive = jobId(archiving);
    String live = jobId(detecting);
    jobId(deriving);

    long count;
    try (Fills fills = new Fills(tapelake.settings().kafka())) {
      awaitMoreRows("orders");
      await("a checkpoint").until(() -> checkpoints(live).at("/counts/completed").asInt() > 0);
      Path day = folder.resolve("day");
      Child load =
          tapelake.tapelake(
              "ingest", day.resolve(DAY + ".venue-DEMO.itch"), day.resolve(DAY + ".drop-copy.fix"));
      await("the load's first records").until(this::hasBulkRecords);
      flink.killTaskManagerOf(archive);
      flink.addTaskManager();
      await("a failover")
          .until(
              () ->
                  !flink
                      .get("/jobs/" + archive + "/exceptions")
                      .at("/exceptionHistory/entries")
                      .isEmpty());
      load.output();
      awaitMoreRows("orders");
      awaitRunning();

      Child stoppingArchive = flink.flink(List.of("stop", archive));
      Child stoppingLive = flink.flink(List.of("stop", live));
      archiving = submit(List.of("-s", savepoint(stoppingArchive)), "archive", "--parallelism=3");
      detecting = submit(List.of("-s", savepoint(stoppingLive)), "live", "--parallelism=2");
      String newArchive = jobId(archiving);
      String newLive = jobId(detecting);
      awaitRunning();
      assertResumed(newArchive, 3);
      assertResumed(newLive, 2);
      assertThat(
              flink.get("/jobs/" + newLive + "/checkpoints/config").path("state_backend").asText())
          .contains("RocksDB");
      awaitMoreRows("orders");
      count = fills.finish();
    }

    // The bust is one more row of orders, and one fill less.
    String own = " WHERE account = '" + Fills.ACCOUNT + "'";
    assertPositionsAddUpTo(count - 1);
    await("the bust's delete")
        .until(
            () ->
                tapelake
                    .sql("SELECT count(*) FROM executions" + own + " AND exec_id = 'E1'")
                    .equals("0"));
    assertThat(tapelake.tapelake("reconcile").output())
        .contains("fills", "DEMO")
        .doesNotContain("WAITING");
    assertThat(tapelake.sql("SELECT count(*) FROM orders" + own))
        .isEqualTo(Long.toString(count + 1));
    await("every fill")
        .until(
            () ->
                tapelake
                    .sql("SELECT count(*) FROM executions" + own)
                    .equals(Long.toString(count - 1)));
    await("health").untilAsserted(() -> tapelake.tapelake("status").output());
  }

  private void runBatchJobs() throws Exception {
    run("replay", "--date", DAY, "--parallelism=2").output();
    assertThat(tapelake.sql("SELECT count(*) > 0 FROM alerts WHERE source = 'REPLAY'"))
        .isEqualTo("true");

    await("the replay's audit row")
        .until(
            () ->
                tapelake
                    .sql("SELECT count(*) FROM audit WHERE source = 'flink' AND object = 'replay'")
                    .equals("1"));

    run("compaction", "--date", DAY, "--parallelism=2").output();
    assertThat(
            tapelake.sql(
                "SELECT outcome FROM maintenance_runs WHERE task = 'settle' AND subject = 'market_data'"))
        .isEqualTo("DONE");
    assertThat(flink.jobs())
        .filteredOn(job -> job.path("state").asText().equals("FINISHED"))
        .extracting(job -> job.path("name").asText())
        .contains("tapelake-surveil " + DAY, "tapelake-rewrite lake.surveillance.market_data");
  }

  private void assertPyIcebergReadsWhatTrinoDoes(Path python) throws Exception {
    assertThat(summary("executions", "total-equality-deletes")).isPositive();
    // It reconciles the settled day again, and folds the deletes, which PyIceberg cannot apply.
    tapelake.tapelake("maintain", "--only=reconcile,fold").output();

    Map<String, String> client = tapelake.settings().catalog().properties();
    Map<String, String> properties = new HashMap<>(Map.of("s3.region", S3Server.REGION));
    for (String key :
        List.of(
            "uri",
            "credential",
            "oauth2-server-uri",
            "s3.endpoint",
            "s3.access-key-id",
            "s3.secret-access-key")) {
      properties.put(key, client.get(key));
    }

    List<Object> command =
        new ArrayList<>(List.of(python, Path.of(ClusterIT.class.getResource("/count.py").toURI())));
    command.addAll(TABLES);
    Child reader =
        tapelake
            .children()
            .start("pyiceberg", Map.of(), command)
            .given(new ObjectMapper().writeValueAsString(properties));
    List<String> expected = new ArrayList<>();
    for (String table : TABLES) {
      expected.add(
          tapelake.sql(
              "SELECT format('%s,%%s,%%s,%%s,%%s', count(*), sum(CAST(ts_ns AS decimal(38))), min(ts_ns), max(ts_ns)) FROM %s"
                  .formatted(table, table)));
    }

    assertThat(reader.output().lines()).containsExactlyElementsOf(expected);
    assertThat(tapelake.sql("SELECT count_if(ts_ns % 1000 > 0) > 0 FROM market_data"))
        .isEqualTo("true");
  }

  private void assertNoSecretShows(String kafkaPassword) throws IOException {
    String credential = tapelake.settings().catalog().properties().get("credential");
    String[] secrets = {
      kafkaPassword, s3.secret(), credential.substring(credential.indexOf(':') + 1)
    };
    List<String> pages = new ArrayList<>(List.of("/jobmanager/config", "/jobmanager/environment"));
    for (JsonNode job : flink.jobs()) {
      Stream.of("", "/config", "/jobmanager/config", "/plan", "/exceptions")
          .forEach(page -> pages.add("/jobs/" + job.path("jid").asText() + page));
    }

    pages.forEach(page -> assertThat(flink.get(page).toString()).as(page).doesNotContain(secrets));
    for (String place : List.of("output", "flink/log", "flink/savepoints")) {
      try (Stream<Path> paths = Files.walk(folder.resolve(place))) {
        List<Path> files = paths.filter(Files::isRegularFile).toList();
        assertThat(files).isNotEmpty();
        for (Path file : files) {
          String text = Files.readString(file, ISO_8859_1);
          assertThat(secrets).as(file.toString()).noneMatch(text::contains);
        }
      }
    }
  }

  private void assertEndedJobsLeaveNoThreads() throws Exception {
    assertThat(libraryThreads()).isNotEmpty();
    List<Child> cancels =
        flink.jobs().stream()
            .filter(job -> job.path("state").asText().equals("RUNNING"))
            .map(job -> flink.flink(List.of("cancel", job.path("jid").asText())))
            .toList();
    for (Child cancel : cancels) {
      cancel.output();
    }

    await("the threads to end").untilAsserted(() -> assertThat(libraryThreads()).isEmpty());
  }

  private List<String> libraryThreads() {
    return flink.taskManagerIds().stream()
        .flatMap(
            id ->
                flink
                    .get("/taskmanagers/" + id + "/thread-dump")
                    .findValuesAsText("threadName")
                    .stream())
        .filter(
            name ->
                name.matches(
                    "(iceberg|auth-session|idle-connection|response-input|org.apache.hadoop|kafka).*"))
        .toList();
  }

  private void assertResumed(String job, int parallelism) {
    await("the restore").until(() -> checkpoints(job).at("/counts/restored").asInt() > 0);
    assertThat(flink.get("/jobs/" + job).at("/vertices/0/parallelism").asInt())
        .isEqualTo(parallelism);
  }

  /** A fill that the live job's state lost, or counted again after a restore, would show here. */
  private void assertPositionsAddUpTo(long shares) {
    KafkaSettings kafka = tapelake.settings().kafka();
    Map<Object, BigDecimal> positions = new HashMap<>();
    try (Consumer<byte[], byte[]> consumer = kafka.consumer()) {
      consumer.assign(partitions(consumer, Topics.measures(kafka)));
      consumer.seekToBeginning(consumer.assignment());
      await("the positions")
          .untilAsserted(
              () -> {
                for (ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
                    !records.isEmpty();
                    records = consumer.poll(POLL)) {
                  for (ConsumerRecord<byte[], byte[]> record : records) {
                    Map<String, Object> measure =
                        MeasureJson.values(new String(record.value(), UTF_8));
                    positions.put(measure.get("symbol"), (BigDecimal) measure.get("position"));
                  }
                }

                assertThat(positions.values().stream().mapToLong(BigDecimal::longValueExact).sum())
                    .isEqualTo(shares);
              });
    }
  }

  private boolean hasBulkRecords() {
    KafkaSettings kafka = tapelake.settings().kafka();
    try (Consumer<byte[], byte[]> consumer = kafka.consumer()) {
      String topic = Topics.of(kafka, EventTable.MARKET_DATA).get(1);
      return consumer.endOffsets(partitions(consumer, topic)).values().stream()
          .anyMatch(end -> end > 0);
    }
  }

  private static List<TopicPartition> partitions(Consumer<?, ?> consumer, String topic) {
    return consumer.partitionsFor(topic).stream()
        .map(one -> new TopicPartition(topic, one.partition()))
        .toList();
  }

  private void awaitMoreRows(String table) {
    long before = summary(table, "total-records");
    await("more rows of " + table).until(() -> summary(table, "total-records") > before);
  }

  private void awaitRunning() {
    LocalStack stack = new LocalStack(Home.at(tapelake.home()));
    await("the three jobs")
        .untilAsserted(
            () ->
                assertThat(stack.status())
                    .filteredOn(service -> service.service().equals("flink"))
                    .singleElement()
                    .matches(ServiceStatus::healthy));
  }

  private long summary(String table, String key) {
    Snapshot current = lake.catalog().loadTable(Lake.identifier(table)).currentSnapshot();
    return current == null ? 0 : Long.parseLong(current.summary().get(key));
  }

  private JsonNode checkpoints(String job) {
    return flink.get("/jobs/" + job + "/checkpoints");
  }

  private Child submit(List<String> options, String... arguments) {
    return run(Stream.concat(Stream.of("-d"), options.stream()).toList(), arguments);
  }

  private Child run(String... arguments) {
    return run(List.of(), arguments);
  }

  private Child run(List<String> options, String... arguments) {
    return flink.flink(
        Stream.of(
                List.of("run"),
                options,
                List.of(Installation.JAR),
                List.of(arguments),
                List.of("--home", tapelake.home()))
            .flatMap(List::stream)
            .toList());
  }

  private static String jobId(Child submission) throws Exception {
    return find("JobID ([0-9a-f]{32})", submission.output());
  }

  private static String savepoint(Child stop) throws Exception {
    return find("Path: (\\S+)", stop.output());
  }

  private static String find(String pattern, String text) {
    Matcher found = Pattern.compile(pattern).matcher(text);
    assertThat(found.find()).as("%s in %s", pattern, text).isTrue();
    return found.group(1);
  }

  private static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(500))
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMinutes(3))
        .ignoreException(UncheckedIOException.class);
  }
}
