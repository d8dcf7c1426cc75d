package io.tapelake.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.tables.Progress;
import io.tapelake.testing.SharedData;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class SurveyTest {
  private static final Channel LINE =
      new Channel("line", "line", LocalDate.of(2020, 1, 30), Channel.Identity.SEQUENCE);
  private static final WatchedFeed QUIET = new WatchedFeed("a", "moldudp64", null, null, null);

  private static TestBroker broker;

  @TempDir Path folder;
  private Pipeline pipeline;

  @BeforeAll
  static void startBroker(@TempDir Path data) throws Exception {
    broker = new TestBroker(data);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void open() {
    pipeline = new Pipeline(broker, folder.resolve("catalog"));
  }

  @AfterEach
  void close() {
    pipeline.close();
  }

  @Test
  void lagGrowsUntilTheTableCatchesUpAndIsThenZeroForGood() throws Exception {
    Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    pipeline.publish("/day.log", LINE, "1 2 ; 3");
    pipeline.settle();
    Instant published = Instant.now();

    Report late = pipeline.after(Duration.ofMinutes(10));
    assertThat(sentences(late, Check.LAG))
        .hasSize(2)
        .first()
        .asString()
        .matches("Table orders lags Kafka by 1\\d min and 2 records; the limit is 62 s\\.");
    assertThat((Instant) value(late, Kind.TABLE, "orders", Figure.COMPLETE_THROUGH))
        .isBetween(before, published);
    assertThat(value(late, Kind.CHANNEL, "line", Figure.POSITION)).isEqualTo(3L);
    assertThat(value(late, Kind.CHANNEL, "line", Figure.LAG_RECORDS)).isEqualTo(4L);
    assertThat(sentences(late, Check.RETENTION)).isEmpty();
    assertThat(sentences(pipeline.after(Duration.ofDays(6)), Check.RETENTION))
        .contains(
            "Kafka may delete rows that table orders still needs in 23 h; it keeps them for 7 days.");

    pipeline.servers.add(new Server("flink", false, "died", "", folder));
    assertThat(sentences(pipeline.after(Duration.ofSeconds(5)), Check.LAG))
        .first()
        .asString()
        .endsWith("and Flink is unwell.");
    pipeline.servers.clear();

    pipeline.archive();
    Survey yearOn = pipeline.survey(pipeline.kafka, pipeline.catalog(), Duration.ofDays(365));
    Report idle = yearOn.recent();
    assertThat(idle.problems()).isEmpty();
    assertThat(value(idle, Kind.TABLE, "orders", Figure.LAG_RECORDS)).isEqualTo(0L);
    assertThat((Instant) value(idle, Kind.TABLE, "orders", Figure.COMPLETE_THROUGH))
        .isAfter(published.plus(Duration.ofDays(364)));
    assertThat((BigDecimal) value(idle, Kind.TABLE, "orders", Figure.COMMIT_LATENCY_SECONDS))
        .isPositive();
    assertThat(idle.rows(Kind.CHANNEL)).isEmpty();

    pipeline.publish("/day.log", LINE, "4");
    pipeline.settle();
    assertThat(value(yearOn.all(), Kind.CHANNEL, "line", Figure.MESSAGES)).isEqualTo(4L);
  }

  @Test
  void anOpenTransactionIsLagUntilItIsAbortedAndDeletedRecordsAreALoss() throws Exception {
    String topic = Topics.of(pipeline.kafka, EventTable.ORDERS).get(0);
    try (Producer<byte[], byte[]> producer = producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, 0, null, new byte[] {1})).get();
      assertThat(sentences(pipeline.after(Duration.ofHours(1)), Check.LAG)).hasSize(1);
      producer.abortTransaction();
    }
    pipeline.settle();
    assertThat(pipeline.after(Duration.ofHours(1)).problems()).isEmpty();

    try (Admin admin = pipeline.kafka.admin()) {
      admin
          .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(1)))
          .all()
          .get();
    }
    Report report = pipeline.after(Duration.ZERO);
    assertThat(sentences(report, Check.LOST))
        .containsExactly(
            "Table orders cannot go on: it needs offset 0 of "
                + topic
                + "-0, which Kafka no longer has.");
    assertThat(value(report, Kind.TABLE, "orders", Figure.COMPLETE_THROUGH)).isNull();
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // The counts would show a failed send.
  void aReadingWithNoTimeLeftClaimsNoMoreThanItHasSeen() throws Exception {
    TopicPartition topic =
        new TopicPartition(Topics.of(pipeline.kafka, EventTable.RECEIPTS).get(0), 0);
    BatchBuilder rows = new BatchBuilder(EventTable.RECEIPTS);
    rows.add(new Event(EventTable.RECEIPTS).set(Column.MESSAGES, 1));
    byte[] receipt = rows.take().setChannel("busy").build().toByteArray();
    Instant first = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(12_000);
    try (Producer<byte[], byte[]> producer = producer(Map.of())) {
      for (int i = 0; i < 12_000; i++) {
        long time = first.plusSeconds(i).toEpochMilli();
        producer.send(new ProducerRecord<>(topic.topic(), 0, time, null, receipt));
      }
    }

    Clock clock = Clock.systemUTC();
    Progress none = Progress.of(pipeline.lake.table(EventTable.RECEIPTS));
    Backlog backlog =
        Backlog.read(
            pipeline.kafka, EventTable.RECEIPTS, none, pipeline.limits(), Duration.ZERO, clock);
    assertThat(backlog.isCut).isTrue();
    assertThat(backlog.total.records).isEqualTo(12_000);
    assertThat(backlog.completeThrough()).isEqualTo(first);

    TopicEnds ends = TopicEnds.read(pipeline.kafka, List.of(topic.topic()), clock);
    Activity activity =
        new Activity(pipeline.limits(), clock.instant(), first)
            .fromKafka(pipeline.kafka, ends, Duration.ZERO);
    assertThat(activity.reach).isEqualTo(first.plusSeconds(2_000));
    assertThat(activity.channels.get("busy").messages).isEqualTo(10_000);
  }

  @Test
  void aFeedsErrorsCountForAWhileAndAFilesNever() throws Exception {
    pipeline.publish("feed a", LINE, "1 2? 3 4-5 6");
    pipeline.archive();
    Report asFile = pipeline.after(Duration.ZERO);
    assertThat(asFile.problems()).isEmpty();
    assertThat(value(asFile, Kind.CHANNEL, "line", Figure.ERROR_RATE))
        .isEqualTo(new BigDecimal("0.2500"));
    assertThat(value(asFile, Kind.GAP, "line", Figure.MISSING)).isEqualTo(2L);

    pipeline.feeds.add(QUIET);
    assertThat(sentences(pipeline.after(Duration.ZERO), Check.ERRORS))
        .singleElement()
        .asString()
        .startsWith("Feed a could not read 1 of its 4 messages");
    assertThat(pipeline.after(Duration.ofHours(1)).problems())
        .extracting(Problem::check)
        .containsExactly(Check.GAP);
    assertThat(pipeline.after(Duration.ofDays(2)).problems()).isEmpty();
  }

  @Test
  void aGapIsOpenUntilItsLastMessageComes() throws Exception {
    pipeline.feeds.add(QUIET);
    pipeline.publish("feed a", LINE, "1 2-3 4 ; 5 ; 6 7-8 9");
    pipeline.publish("/one.pcap", LINE, "3 4 5 6 7 8 9 10");

    // The same numbers again, as after a FIX session's reset.
    Channel session = new Channel("fix", "fix", null, Channel.Identity.CONTENT);
    pipeline.feeds.add(new WatchedFeed("b", "fix", null, null, null));
    pipeline.publish("feed b", session, "1 ; 2-2");
    pipeline.publish("feed b", session, "1 ; 2 ; 3");
    pipeline.archive();

    Report report = pipeline.after(Duration.ZERO);
    assertThat(sentences(report, Check.GAP)).hasSize(2);
    assertThat(value(report, Kind.GAP, "line", Figure.MISSING)).isEqualTo(1L);

    pipeline.publish("feed a", LINE, "2");
    pipeline.publish("/theirs.log", session, "2");
    pipeline.archive();
    assertThat(pipeline.after(Duration.ZERO).rows(Kind.GAP)).isEmpty();
  }

  @Test
  void aFeedIsSilentOnlyInItsMarketsHours() throws Exception {
    Duration limit = Duration.ofMinutes(5);
    pipeline.feeds.add(new WatchedFeed("a", "http", null, null, limit));
    pipeline.feeds.add(new WatchedFeed("drop", "folder", Path.of("/in"), null, limit));
    pipeline.feeds.add(new WatchedFeed("never", "http", null, null, limit));
    pipeline.publish("feed a", LINE, "1");
    pipeline.publish("/in/day.log", LINE, "2");
    pipeline.settle();
    assertThat(sentences(pipeline.after(Duration.ZERO), Check.SILENCE))
        .singleElement()
        .asString()
        .startsWith("Feed never has delivered nothing for at least 24 h");
    assertThat(sentences(pipeline.after(limit), Check.SILENCE)).hasSize(3);

    pipeline.feeds.clear();
    pipeline.feeds.add(new WatchedFeed("a", "moldudp64", null, "XNAS", limit));
    load(ReferenceKind.CALENDARS, "calendar,holidays\nXNAS,2069-01-01\n");
    assertThat(value(at("2069-01-01T16:00:00Z"), Kind.FEED, "a", Figure.STATE))
        .isEqualTo("market closed");
    assertThat(value(at("2069-01-02T14:31:00Z"), Kind.FEED, "a", Figure.STATE))
        .isEqualTo("market just opened");
    assertThat(sentences(at("2069-01-02T15:00:01Z"), Check.SILENCE))
        .containsExactly(
            "Feed a has delivered nothing for 30 min while XNAS is open; the limit is 5 min.");
  }

  @Test
  void namesAreUnmappedByWhatIsKnownNow() throws Exception {
    pipeline.maxUnmapped = 0;
    pipeline.publish("/day.log", LINE, "1 2");
    pipeline.archive();
    assertThat(pipeline.after(Duration.ZERO).problems()).isEmpty();

    load(ReferenceKind.ACCOUNTS, "account,owner\nA1,Fund\n");
    load(ReferenceKind.INSTRUMENTS, "symbol\nABC\n");
    assertThat(sentences(pipeline.after(Duration.ZERO), Check.UNMAPPED))
        .containsExactly(
            "The reference data lacks 1 account of recent orders (A2); the limit is 0.",
            "The reference data lacks 1 symbol of recent orders (XYZ); the limit is 0.");

    load(ReferenceKind.ACCOUNTS, "account,owner\nA2,Fund\n");
    load(ReferenceKind.INSTRUMENTS, "symbol,aliases\nABC,XYZ\n");
    assertThat(pipeline.after(Duration.ZERO).problems()).isEmpty();
  }

  @Test
  void whatCanBeKnownIsReportedWhileAServerIsAway() throws Exception {
    pipeline.publish("/day.log", LINE, "1");
    pipeline.archive();

    try (ServerSocket mute = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + mute.getLocalPort();
      KafkaSettings noKafka = new KafkaSettings(Map.of("bootstrap.servers", address), "t", 2);
      CatalogSettings noCatalog =
          CatalogSettings.ofEmbeddedServer(URI.create("http://" + address), "test", "secret");

      pipeline.timeout = Duration.ofSeconds(1);
      assertThat(pipeline.survey(noKafka, noCatalog, Duration.ZERO).recent().problems())
          .extracting(Problem::subject)
          .contains("kafka", "catalog");

      pipeline.timeout = Duration.ofMinutes(2);
      pipeline.servers.add(new Server("kafka", false, "died", address, folder));
      Report fromTables = pipeline.survey(noKafka, pipeline.catalog(), Duration.ZERO).recent();
      assertThat(fromTables.problems()).extracting(Problem::check).containsExactly(Check.SERVICE);
      assertThat(value(fromTables, Kind.TABLE, "orders", Figure.LAST_COMMIT)).isNotNull();
      assertThat(value(fromTables, Kind.TABLE, "orders", Figure.COMPLETE_THROUGH)).isNull();
      assertThat(value(fromTables, Kind.CHANNEL, "line", Figure.POSITION)).isEqualTo(1L);

      pipeline.servers.set(0, new Server("catalog", false, "died", address, folder));
      Report fromKafka = pipeline.survey(pipeline.kafka, noCatalog, Duration.ZERO).recent();
      assertThat(fromKafka.problems()).extracting(Problem::check).containsExactly(Check.SERVICE);
      assertThat(value(fromKafka, Kind.CHANNEL, "line", Figure.POSITION)).isEqualTo(1L);
      assertThat(value(fromKafka, Kind.CHANNEL, "line", Figure.LAG_RECORDS)).isNull();
    }
  }

  @Test
  void undoneMaintenanceIsShownAtOnceAndFailsOnlyAfterTheGrace() {
    pipeline.upkeep = new FixedUpkeep(Instant.now());

    Report soon = pipeline.after(Duration.ofMinutes(119));
    assertThat(soon.problems()).isEmpty();
    assertThat(value(soon, Kind.DAY, "2020-01-30", Figure.STATE)).isEqualTo("surveil due");
    assertThat(value(soon, Kind.HISTORY, "orders", Figure.SNAPSHOTS)).isEqualTo(3);
    assertThat(pipeline.after(Duration.ofHours(3)).problems())
        .extracting(Problem::sentence)
        .containsExactly(
            "Closed day 2020-01-30 has been unchecked for 3 h (surveil due). Run `tapelake maintain`.",
            "Task pack orders has been undone for 3 h (failed). Cannot write.",
            "Table bars is 3 h behind; maintain.target-lag is 15 min.");
  }

  @Test
  void allThatTheAlertRulesNameIsServed() throws Exception {
    pipeline.upkeep = new FixedUpkeep(Instant.now());
    pipeline.servers.add(new Server("trino", true, "running", "", folder));
    pipeline.publish(
        "/day.log", new Channel("odd", "a\"b\\c\nd", null, Channel.Identity.SEQUENCE), "7");
    pipeline.settle();
    Report report = pipeline.after(Duration.ofHours(1));

    String served;
    try (MetricsServer server =
            new MetricsServer(InetAddress.getLoopbackAddress(), 0, () -> report);
        InputStream body =
            URI.create("http://127.0.0.1:" + server.port() + "/metrics")
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
      served = new String(body.readAllBytes(), StandardCharsets.UTF_8);
      assertThatThrownBy(
              () ->
                  new MetricsServer(InetAddress.getLoopbackAddress(), server.port(), () -> report))
          .hasMessageStartingWith("Cannot serve metrics on port");
    }
    assertThat(served)
        .isEqualTo(Metrics.text(report))
        .contains(
            "tapelake_channel_position{channel=\"a\\\"b\\\\c\\nd\"} 7.0\n",
            "tapelake_problem{check=\"lag\",subject=\"orders\"} 1.0\n");

    String rules = Files.readString(SharedData.checkout().resolve("deploy/prometheus/alerts.yml"));
    assertThat(matches("(tapelake_\\w+)", rules))
        .isNotEmpty()
        .isSubsetOf(matches("(?m)^(tapelake_\\w+)", served));
    assertThat(matches("\\$labels\\.(\\w+)", rules)).isSubsetOf(matches("[{,](\\w+)=", served));
    assertThat(matches("check=\"(\\w+)\"", rules))
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Check.values())
                .filter(check -> check != Check.SERVICE)
                .map(Check::id)
                .toList());
  }

  private Producer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> config = new HashMap<>(pipeline.kafka.client());
    config.putAll(more);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private Report at(String time) {
    return pipeline.after(Duration.between(Instant.now(), Instant.parse(time)));
  }

  private void load(ReferenceKind kind, String csv) throws IOException {
    try (ReferenceLoader loader = new ReferenceLoader(pipeline.catalog())) {
      loader.load(
          ReferenceFile.read(
              kind, Files.writeString(folder.resolve("a.csv"), csv), CsvOptions.DETECT));
    }
  }

  private static Set<String> matches(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }

  private static List<String> sentences(Report report, Check check) {
    assertThat(report.problems()).noneMatch(problem -> problem.check() == Check.UNKNOWN);
    return report.problems().stream()
        .filter(problem -> problem.check() == check)
        .map(Problem::sentence)
        .toList();
  }

  private static Object value(Report report, Kind kind, String name, Figure figure) {
    List<Row> rows = report.rows(kind).stream().filter(row -> row.name().equals(name)).toList();
    assertThat(rows).as("%s %s, with %s", kind, name, report.problems()).hasSize(1);
    return rows.get(0).value(figure);
  }
}
