package io.tapelake.health;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Batch;
import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import io.tapelake.testing.TestBroker;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Table;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** One test's topics and catalog, with an archive job that runs only when told to. */
final class Pipeline implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final KafkaSettings kafka;
  final CatalogServer server;
  final Lake lake;
  final List<WatchedFeed> feeds = new ArrayList<>();
  final List<Server> servers = new ArrayList<>();
  Upkeep upkeep;
  long maxUnmapped = Long.MAX_VALUE;
  Duration timeout = Duration.ofMinutes(2);

  Pipeline(TestBroker broker, Path folder) {
    this.kafka =
        new KafkaSettings(
            Map.of("bootstrap.servers", broker.address()), "t" + COUNT.incrementAndGet(), 2);
    this.server = CatalogServer.start(folder, 0, Map.of("test", "secret"));
    this.lake = Lake.open(catalog());
    lake.createTables();
    Topics.create(kafka, Duration.ofDays(7));
  }

  CatalogSettings catalog() {
    return server.settings("test");
  }

  Limits limits() {
    return new Limits(
        Duration.ofMinutes(1),
        Duration.ofSeconds(2),
        0.5,
        0.01,
        Duration.ofMinutes(15),
        0,
        maxUnmapped,
        Duration.ofDays(1),
        timeout,
        feeds);
  }

  Survey survey(KafkaSettings through, CatalogSettings catalog, Duration later) {
    return new Survey(
        () -> servers,
        () -> through,
        () -> catalog,
        limits(),
        upkeep,
        Clock.offset(Clock.systemUTC(), later));
  }

  /** The report as it would be after this much more time. */
  Report after(Duration later) {
    return survey(kafka, catalog(), later).recent();
  }

  /**
   * Publishes steps such as {@code 1 2 3-5 6? ; 7}: orders by number, a gap, an unreadable message
   * and the end of a transaction.
   */
  void publish(String input, Channel channel, String steps) {
    try (Publisher publisher = Publisher.openLive(kafka)) {
      Intake intake = new Intake(publisher, input, warning -> {});
      for (String step : steps.split(" ", -1)) {
        if (step.equals(";")) {
          intake.commit();
          continue;
        }

        String[] numbers = step.split("[-?]", -1);
        long number = Long.parseLong(numbers[0]);
        Origin origin =
            new Origin(channel)
                .next(
                    channel,
                    number,
                    Origin.UNKNOWN,
                    channel.identity() == Channel.Identity.CONTENT
                        ? Objects.hash(input, steps, number)
                        : number);
        if (step.contains("-")) {
          intake.gap(channel, number, Long.parseLong(numbers[1]));
        } else if (step.endsWith("?")) {
          intake.unreadable(origin, "It is garbled.", new byte[] {1});
        } else {
          Event order =
              new Event(EventTable.ORDERS)
                  .set(Column.SEQUENCE, number)
                  .set(Column.TS_NS, 1_580_394_600_000_000_000L)
                  .set(Column.SYMBOL, "XYZ")
                  .set(Column.ACCOUNT, "A" + number);
          intake.events(origin, List.of(order));
        }
      }
      intake.finish();
    }
  }

  /** Commits up to each partition's last rows, and leaves the markers and heartbeats after them. */
  void archive() throws Exception {
    for (EventTable events :
        List.of(EventTable.ORDERS, EventTable.DEAD_LETTERS, EventTable.RECEIPTS)) {
      Table table = lake.table(events);
      Progress progress = Progress.of(table);
      TopicEnds ends = TopicEnds.read(kafka, Topics.of(kafka, events), Clock.systemUTC());
      Map<TopicPartition, OffsetRange> ranges = new HashMap<>();
      try (BatchWriter writer = new BatchWriter(table, events);
          Consumer<byte[], byte[]> consumer = kafka.consumer()) {
        Map<TopicPartition, TopicEnds.Span> spans = ends.spans();
        consumer.assign(spans.keySet());
        spans
            .keySet()
            .forEach(one -> consumer.seek(one, progress.next(one.topic(), one.partition())));
        while (spans.keySet().stream()
            .anyMatch(one -> consumer.position(one) < spans.get(one).end())) {
          for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(10))) {
            String topic = record.topic();
            Batch batch =
                Batch.parse(events, record.value(), topic, record.partition(), record.offset());
            if (batch.rowCount() > 0) {
              writer.write(batch);
              TopicPartition one = new TopicPartition(topic, record.partition());
              ranges.put(
                  one,
                  new OffsetRange(
                      topic,
                      spans.get(one).topicId(),
                      one.partition(),
                      progress.next(topic, one.partition()),
                      record.offset() + 1));
            }
          }
        }
        if (!ranges.isEmpty()) {
          GuardedCommits.append(table, writer.finish(), List.copyOf(ranges.values()));
        }
      }
    }
  }

  /** Waits for the markers of committed transactions, which the broker writes a moment later. */
  void settle() throws Exception {
    List<String> topics =
        Arrays.stream(EventTable.values())
            .flatMap(table -> Topics.of(kafka, table).stream())
            .toList();
    while (TopicEnds.read(kafka, topics, Clock.systemUTC()).spans().values().stream()
        .anyMatch(span -> span.stable() < span.end())) {
      Thread.sleep(10);
    }
  }

  @Override
  public void close() {
    lake.close();
    server.close();
  }
}
