package io.tapelake.events.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Batch;
import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import io.tapelake.events.Shards;
import io.tapelake.events.channels.Counts;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.v1.EventBatch;
import io.tapelake.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class PublisherTest {
  private static final int SHARDS = 3;
  private static final Channel FEED =
      new Channel("feed/day", "feed", LocalDate.of(2020, 1, 30), Channel.Identity.PREFIX);

  private static TestBroker broker;
  private KafkaSettings kafka;

  @BeforeAll
  static void startBroker(@TempDir Path folder) throws Exception {
    broker = new TestBroker(folder);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void createTopics(TestInfo test) {
    this.kafka = settings(test.getTestMethod().orElseThrow().getName(), SHARDS);
    Topics.create(kafka, Duration.ofDays(1));
  }

  @Test
  void aSymbolsEventsStayInOrderOnItsShard() throws Exception {
    load(20_000);

    Map<String, Long> latest = new HashMap<>();
    Map<Integer, Long> heartbeats = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> record : records()) {
      for (Event event : batch(record).events()) {
        String symbol = event.string(Column.SYMBOL);
        assertThat(record.partition()).isEqualTo(Shards.of(symbol, SHARDS));
        assertThat(event.number(Column.TS_NS)).isGreaterThan(latest.getOrDefault(symbol, 0L));
        latest.put(symbol, event.number(Column.TS_NS));
      }

      heartbeats.put(record.partition(), EventBatch.parseFrom(record.value()).getHeartbeatNs());
    }

    assertThat(times()).containsExactly(upTo(20_000));
    assertThat(heartbeats.values()).containsExactly(20_000L, 20_000L, 20_000L);
  }

  @Test
  void loadingAgainAddsOnlyWhatIsNew() throws Exception {
    load(100);

    assertThat(load(100).alreadyLoaded()).isEqualTo(100);
    assertThat(load(150).stored()).isEqualTo(50);
    assertThat(times()).containsExactly(upTo(150));
  }

  @Test
  void aLoadWithNothingNewStillKnowsWhereItsRowsEnd() throws Exception {
    load(100);
    Map<TopicPartition, Long> lastWithRows = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> record : records()) {
      if (batch(record).rowCount() > 0) {
        lastWithRows.put(new TopicPartition(record.topic(), record.partition()), record.offset());
      }
    }

    try (Publisher again = Publisher.open(kafka)) {
      send(intake(again), 1, 100).finish();

      assertThat(lastWithRows).isNotEmpty();
      assertThat(again.lastOffsets()).containsAllEntriesOf(lastWithRows);
    }
  }

  @Test
  void rowsAddedDuringACommitGoIntoTheNext() throws Exception {
    try (Publisher publisher = Publisher.open(kafka)) {
      publisher.recall(FEED, marks -> {});
      for (long n = 1; n <= 2000; n++) {
        publisher.add(FEED, new Event(EventTable.MARKET_DATA).set(Column.TS_NS, n));
        if (n % 300 == 0) {
          publisher.startCommit();
        }
      }

      publisher.commit();
    }

    assertThat(
            records().stream()
                .flatMap(record -> batch(record).events().stream())
                .mapToLong(event -> event.number(Column.TS_NS))
                .toArray())
        .containsExactly(upTo(2000));
  }

  @Test
  void noCommitFollowsOneThatFailedInTheBackground() throws Exception {
    try (Publisher publisher = Publisher.open(kafka)) {
      publisher.recall(FEED, marks -> {});
      // A date past 32 bits fails only when its batch is packed.
      publisher.add(FEED, new Event(EventTable.MARKET_DATA).set(Column.TRADING_DATE, 1L << 40));
      publisher.startCommit();
      publisher.add(FEED, new Event(EventTable.MARKET_DATA).set(Column.TS_NS, 1));

      assertThatThrownBy(publisher::startCommit).hasMessageContaining("in trading_date");
      assertThatThrownBy(publisher::commit).hasMessageContaining("in trading_date");
    }

    assertThat(times()).isEmpty();
  }

  @Test
  void aSecondLoadOfASourceStopsTheFirst() throws Exception {
    try (Publisher first = Publisher.open(kafka)) {
      Intake stalled = send(intake(first), 1, 30);
      stalled.commit();
      send(stalled, 31, 60);

      assertThat(load(100).stored()).isEqualTo(70);
      assertThatThrownBy(stalled::finish).hasMessageContaining("another load took over");
    }

    assertThat(times()).containsExactly(upTo(100));
  }

  @Test
  void aSourceThatWasLetGoIsTakenUpAgainOnlyIfNobodyElseWroteIt() throws Exception {
    Channel quiet = new Channel("quiet", "quiet", null, Channel.Identity.CONTENT);
    try (Publisher first = Publisher.open(kafka)) {
      Intake intake = send(intake(first), 1, 30);
      intake.skipped(new Origin(quiet).next(quiet, 1, 1, 1), MessageSink.Skip.SESSION);
      intake.commit();
      for (int i = 0; i < Publisher.MAX_CONNECTED; i++) {
        intake.delivered(new Channel("day " + i, "day", null, Channel.Identity.CONTENT));
      }

      load(40);
      intake.skipped(new Origin(quiet).next(quiet, 2, 2, 2), MessageSink.Skip.SESSION);
      intake.commit();

      assertThatThrownBy(() -> send(intake, 31, 50).commit())
          .hasMessageContaining("another load took over");
    }

    assertThat(times()).containsExactly(upTo(40));
  }

  @Test
  void aMessageOfTheLargestSizeIsCarried() {
    byte[] raw = new byte[MessageSink.MAX_RAW_BYTES];
    new Random(1).nextBytes(raw);
    try (Publisher publisher = Publisher.open(kafka)) {
      Intake intake = intake(publisher);
      intake.unreadable(new Origin(FEED).next(FEED, 1, 0, 1), "Garbled.", raw);
      intake.finish();

      assertThat(publisher.lastOffsets())
          .containsKey(new TopicPartition(kafka.topicPrefix() + ".dead-letters", 0));
    }
  }

  @Test
  void aChangedNumberOfShardsIsRefused() {
    KafkaSettings changed = settings(kafka.topicPrefix(), SHARDS + 1);

    assertThatThrownBy(() -> Topics.create(changed, Duration.ofDays(1)))
        .hasMessageContaining("The number of shards cannot change");
    assertThatThrownBy(() -> Publisher.open(changed))
        .hasMessageContaining("it has 3 partitions and the settings call for 4");
  }

  @Test
  void missingTopicsAreNamed() {
    assertThatThrownBy(() -> Publisher.open(settings("absent", SHARDS)))
        .hasMessageStartingWith("Cannot find the topics absent.*");
  }

  private Counts load(int messages) {
    try (Publisher publisher = Publisher.open(kafka)) {
      return send(intake(publisher), 1, messages).finish();
    }
  }

  private long[] times() throws Exception {
    return records().stream()
        .flatMap(record -> batch(record).events().stream())
        .mapToLong(event -> event.number(Column.TS_NS))
        .sorted()
        .toArray();
  }

  private List<ConsumerRecord<byte[], byte[]>> records() throws Exception {
    List<TopicPartition> partitions =
        IntStream.range(0, SHARDS)
            .mapToObj(i -> new TopicPartition(kafka.topicPrefix() + ".market-data.bulk", i))
            .toList();
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (Admin admin = kafka.admin();
        Consumer<byte[], byte[]> consumer = kafka.consumer()) {
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      for (TopicPartition partition : partitions) {
        long end =
            admin
                .listOffsets(Map.of(partition, OffsetSpec.latest()))
                .partitionResult(partition)
                .get()
                .offset();
        while (consumer.position(partition) < end) {
          consumer.poll(Duration.ofMillis(20)).forEach(records::add);
        }
      }
    }

    return records;
  }

  private static Batch batch(ConsumerRecord<byte[], byte[]> record) {
    return Batch.parse(
        EventTable.MARKET_DATA,
        record.value(),
        record.topic(),
        record.partition(),
        record.offset());
  }

  private static Intake intake(Publisher publisher) {
    return new Intake(publisher, "input", warning -> {});
  }

  private static Intake send(Intake intake, long first, long last) {
    Origin origin = new Origin(FEED);
    for (long n = first; n <= last; n++) {
      Event event =
          new Event(EventTable.MARKET_DATA).set(Column.TS_NS, n).set(Column.SYMBOL, "S" + n % 20);
      intake.events(origin.next(FEED, n, n, n), List.of(event));
    }

    return intake;
  }

  private static long[] upTo(long last) {
    return LongStream.rangeClosed(1, last).toArray();
  }

  private static KafkaSettings settings(String prefix, int shards) {
    return new KafkaSettings(Map.of("bootstrap.servers", broker.address()), prefix, shards);
  }
}
