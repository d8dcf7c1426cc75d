package io.tapelake.reconciliation;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Batch;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventTable;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.events.kafka.Topics;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.LoadListener;
import io.tapelake.ingest.Loader;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;

/** Topics and a catalog of their own, with an archive job that runs only when it is told to. */
final class TestStack implements AutoCloseable {
  private static final AtomicInteger STACKS = new AtomicInteger();
  private static final LoadListener QUIET = new LoadListener() {};

  final KafkaSettings kafka;
  final CatalogSettings catalog;
  final Lake lake;

  private final Path folder;
  private final CatalogServer server;
  private final Map<String, TopicDescription> topics;

  TestStack(TestBroker broker, Path folder) throws IOException {
    this.folder = folder;
    this.kafka =
        new KafkaSettings(
            Map.of("bootstrap.servers", broker.address(), "fetch.max.wait.ms", "5"),
            "t" + STACKS.incrementAndGet(),
            1);
    Topics.create(kafka, Duration.ofDays(1));
    this.server = CatalogServer.start(folder.resolve("lake"), 0, Map.of("id", "secret"));
    this.catalog = server.settings("id");
    this.lake = Lake.open(catalog);
    lake.createTables();
    try (Admin admin = kafka.admin()) {
      this.topics = Topics.describe(kafka, admin);
    }
  }

  static FeedFile feed(Path path) {
    return new FeedFile(path, DecodeOptions.of(path.getFileName().toString()));
  }

  Path log(String name, String... messages) throws IOException {
    return Files.write(
        folder.resolve(name),
        Arrays.stream(messages).map(fields -> "8=FIX.4.4|9=0|" + fields + "|10=000|").toList());
  }

  void publish(Path... paths) {
    try (Loader loader = new Loader(kafka, catalog, Duration.ZERO)) {
      for (Path path : paths) {
        loader.publish(feed(path), QUIET);
      }
    }
  }

  void load(Path... paths) throws IOException {
    publish(paths);
    archive(EventTable.values());
  }

  /** Runs a live feed. */
  void feed(String input, Consumer<Intake> messages) {
    try (Publisher publisher = Publisher.openLive(kafka)) {
      Intake intake = new Intake(publisher, input, warning -> {});
      messages.accept(intake);
      intake.finish();
    }
  }

  void archive(EventTable... tables) throws IOException {
    for (EventTable events : tables) {
      Table table = lake.table(events);
      Progress progress = Progress.of(table);
      List<Batch> batches = new ArrayList<>();
      TopicReader.read(kafka, events, at -> progress.next(at.topic(), 0), batches::add);
      Map<String, OffsetRange> ranges = new HashMap<>();
      try (BatchWriter writer = new BatchWriter(table, events)) {
        for (Batch batch : batches) {
          writer.write(batch);
          String topic = Cut.partition(batch).topic();
          String id = topics.get(topic).topicId().toString();
          ranges.put(
              topic, new OffsetRange(topic, id, 0, progress.next(topic, 0), Cut.offset(batch) + 1));
        }

        if (!ranges.isEmpty()) {
          GuardedCommits.append(table, writer.finish(), List.copyOf(ranges.values()));
        }
      }
    }
  }

  Report check() {
    return check(Scope.EVERYTHING);
  }

  /** Windows of two receipts make even these small lakes need several. */
  Report check(Scope scope, Pair... pairs) {
    try (Reconciler reconciler = new Reconciler(kafka, catalog, Duration.ZERO, 2)) {
      return reconciler.check(scope, List.of(pairs));
    }
  }

  FileReport check(Path file) {
    try (Reconciler reconciler = new Reconciler(kafka, catalog, Duration.ZERO)) {
      return reconciler.check(feed(file), QUIET);
    }
  }

  static List<String> sentences(Report report) {
    return report.differences().stream().map(Difference::sentence).toList();
  }

  static List<String> sentences(FileReport report) {
    return report.differences().stream().map(Difference::sentence).toList();
  }

  @Override
  public void close() {
    lake.close();
    server.close();
  }
}
