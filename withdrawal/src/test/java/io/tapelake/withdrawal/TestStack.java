package io.tapelake.withdrawal;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventTable;
import io.tapelake.events.EventValues;
import io.tapelake.events.channels.Counts;
import io.tapelake.events.kafka.KafkaSettings;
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
import io.tapelake.tables.StoredRows;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;

/** A real broker and catalog, with the archive job's writer and commits run on demand. */
final class TestStack implements AutoCloseable {
  final KafkaSettings kafka;
  final Lake lake;

  private final TestBroker broker;
  private final CatalogServer server;
  private final CatalogSettings catalog;
  private final Loader loader;
  private final Map<String, TopicDescription> topics;

  TestStack(Path folder) throws Exception {
    this.broker = new TestBroker(Files.createDirectory(folder.resolve("kafka")));
    this.server = CatalogServer.start(folder.resolve("lake"), 0, Map.of("id", "secret"));
    this.catalog = server.settings("id");
    this.kafka =
        new KafkaSettings(
            Map.of("bootstrap.servers", broker.address(), "fetch.max.wait.ms", "5"), "t", 1);
    Topics.create(kafka, Duration.ofDays(1));
    this.lake = Lake.open(catalog);
    lake.createTables();
    this.loader = new Loader(kafka, catalog, Duration.ZERO);
    try (Admin admin = kafka.admin()) {
      this.topics = Topics.describe(kafka, admin);
    }
  }

  Counts publish(FeedFile file) {
    return loader.publish(file, new LoadListener() {}).counts();
  }

  /** Stores the files with one commit to each table, so that they share data files. */
  void load(FeedFile... files) throws IOException {
    for (FeedFile file : files) {
      publish(file);
    }

    archive();
  }

  void archive() throws IOException {
    for (EventTable events : EventTable.values()) {
      Table table = lake.table(events);
      Progress progress = Progress.of(table);
      List<Batch> batches = new ArrayList<>();
      TopicReader.read(kafka, events, from -> progress.next(from.topic(), 0), batches::add);
      batches.removeIf(batch -> batch.rowCount() == 0);
      if (!batches.isEmpty()) {
        commit(table, events, progress, batches);
      }
    }
  }

  Withdrawer withdrawer(Consumer<String> notes, Consumer<Withdrawer.Step> steps) {
    return new Withdrawer(kafka, catalog, Duration.ZERO, notes, steps);
  }

  /** The day's events, in the form of {@link #decoded}. */
  List<String> stored(EventTable events, LocalDate day) {
    List<String> rows = new ArrayList<>();
    StoredRows.scan(
        lake.table(events),
        events,
        events.columns(),
        Expressions.equal("trading_date", day.toString()),
        (event, record) -> rows.add(new TreeMap<>(EventValues.of(event)).toString()));
    return rows.stream().sorted().toList();
  }

  /** What clean loads of unrelated files would store. */
  static List<String> decoded(FeedFile... files) {
    List<String> rows = new ArrayList<>();
    for (FeedFile file : files) {
      file.decode(
          (channel, event) -> rows.add(new TreeMap<>(EventValues.of(event)).toString()),
          new LoadListener() {});
    }

    return rows.stream().sorted().toList();
  }

  /** The rows with this value, on the branch {@code main} or under a tag. */
  List<Record> rows(String name, String ref, String column, Object value) throws IOException {
    Table table = lake.catalog().loadTable(Lake.identifier(name));
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> all =
        IcebergGenerics.read(table).useSnapshot(table.snapshot(ref).snapshotId()).build()) {
      all.forEach(rows::add);
    }

    rows.removeIf(row -> !value.equals(row.getField(column)));
    return rows;
  }

  static FeedFile file(Path path) {
    return new FeedFile(path, DecodeOptions.of(String.valueOf(path.getFileName())));
  }

  @Override
  public void close() throws IOException {
    loader.close();
    lake.close();
    server.close();
    broker.close();
  }

  private void commit(Table table, EventTable events, Progress progress, List<Batch> batches)
      throws IOException {
    Map<String, OffsetRange> ranges = new HashMap<>();
    try (BatchWriter writer = new BatchWriter(table, events)) {
      for (Batch batch : batches) {
        writer.write(batch);
        String topic = batch.entry((int) batch.column(Column.KAFKA_TOPIC).value(0)).toStringUtf8();
        String id = Objects.requireNonNull(topics.get(topic)).topicId().toString();
        long offset = batch.column(Column.KAFKA_OFFSET).value(0);
        ranges.put(topic, new OffsetRange(topic, id, 0, progress.next(topic, 0), offset + 1));
      }

      GuardedCommits.append(table, writer.finish(), List.copyOf(ranges.values()));
    }
  }
}
