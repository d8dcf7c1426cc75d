package io.tapelake.ingest;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Batch;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import io.tapelake.tables.ReplayTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * Copies topics from their start to their present end into a separate table, by the same guarded
 * commits as the archive job. Run again, it goes on where that table ends.
 */
public final class TopicReplay {
  private static final long COMMIT_NANOS = Duration.ofSeconds(30).toNanos();

  private final KafkaSettings kafka;
  private final CatalogSettings catalog;
  private final EventTable events;
  private final List<String> topics;

  /** What one run added. */
  public record Result(long rows, int commits) {}

  /**
   * Chooses what to replay.
   *
   * @param source a topic, or a table for all of its topics
   */
  public TopicReplay(KafkaSettings kafka, CatalogSettings catalog, String source) {
    this.kafka = kafka;
    this.catalog = catalog;
    this.events = tableOf(kafka, source);
    this.topics = source.equals(events.tableName()) ? Topics.of(kafka, events) : List.of(source);
  }

  /**
   * Fills the table, which is created if need be.
   *
   * @param rowsPerSecond {@link Long#MAX_VALUE} for no limit
   * @param warnings takes whole sentences
   */
  public Result into(String name, long rowsPerSecond, Consumer<String> warnings) {
    try (Lake lake = Lake.open(catalog);
        Admin admin = kafka.admin()) {
      Map<String, TopicDescription> described = Topics.describe(kafka, admin);
      Table table = ReplayTables.open(lake, name, events);
      Map<TopicPartition, Long> starts = starts(admin, described, Progress.of(table), warnings);
      try (BatchWriter writer = new BatchWriter(table, events)) {
        Run run = new Run(table, writer, described, new Throttle(rowsPerSecond));
        TopicReader.read(
            kafka, events, partition -> starts.getOrDefault(partition, Long.MAX_VALUE), run::add);
        run.commit();
        return new Result(run.rows, run.commits);
      }
    } catch (IOException | UncheckedIOException | ExecutionException e) {
      throw new TapelakeException("Cannot replay into " + name + ": " + e.getMessage() + ".", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot replay into " + name + ": interrupted.", e);
    }
  }

  private static EventTable tableOf(KafkaSettings kafka, String source) {
    List<String> known = new ArrayList<>();
    for (EventTable table : EventTable.values()) {
      known.add(table.tableName());
      known.addAll(Topics.of(kafka, table));
      if (known.contains(source)) {
        return table;
      }
    }

    throw new TapelakeException(
        "Cannot replay " + source + ": it is not one of " + String.join(", ", known) + ".");
  }

  private Map<TopicPartition, Long> starts(
      Admin admin,
      Map<String, TopicDescription> described,
      Progress progress,
      Consumer<String> warnings)
      throws ExecutionException, InterruptedException {
    progress.requireSameIds(topic -> description(described, topic).topicId().toString());
    Map<TopicPartition, Long> starts = new HashMap<>();
    for (String topic : topics) {
      Map<TopicPartition, OffsetSpec> earliest = new HashMap<>();
      for (int shard = 0; shard < description(described, topic).partitions().size(); shard++) {
        earliest.put(new TopicPartition(topic, shard), OffsetSpec.earliest());
      }

      admin
          .listOffsets(earliest)
          .all()
          .get()
          .forEach(
              (partition, first) ->
                  starts.put(
                      partition,
                      Math.max(first.offset(), progress.next(topic, partition.partition()))));
      if (earliest.keySet().stream()
          .anyMatch(
              partition ->
                  starts.getOrDefault(partition, 0L)
                      > progress.next(topic, partition.partition()))) {
        warnings.accept(
            "Kafka has deleted the oldest records of "
                + topic
                + ", so the table lacks their rows.");
      }
    }

    return starts;
  }

  private static TopicDescription description(Map<String, TopicDescription> all, String topic) {
    TopicDescription description = all.get(topic);
    if (description == null) {
      throw new TapelakeException(
          "Cannot go on with a replay of " + topic + ": the topic prefix has changed.");
    }

    return description;
  }

  private static final class Run {
    private final Table table;
    private final BatchWriter writer;
    private final Map<String, TopicDescription> described;
    private final Throttle throttle;
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private Progress progress;
    private long lastCommit = System.nanoTime();
    long rows;
    int commits;

    Run(
        Table table,
        BatchWriter writer,
        Map<String, TopicDescription> described,
        Throttle throttle) {
      this.table = table;
      this.writer = writer;
      this.described = described;
      this.throttle = throttle;
      this.progress = Progress.of(table);
    }

    void add(Batch batch) {
      if (batch.rowCount() == 0) {
        return;
      }

      ends.put(new TopicPartition(batch.topic(), batch.partition()), batch.offset() + 1);
      try {
        writer.write(batch);
        if (System.nanoTime() - lastCommit > COMMIT_NANOS) {
          commit();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }

      rows += batch.rowCount();
      throttle.pass(batch.rowCount());
    }

    void commit() throws IOException {
      if (ends.isEmpty()) {
        return;
      }

      List<OffsetRange> ranges = new ArrayList<>();
      ends.forEach(
          (partition, end) -> {
            String topic = partition.topic();
            String id = description(described, topic).topicId().toString();
            long from = progress.next(topic, partition.partition());
            ranges.add(new OffsetRange(topic, id, partition.partition(), from, end));
          });
      GuardedCommits.append(table, writer.finish(), ranges);

      // Not read back from the table, where a second replay may already have moved on.
      this.progress = progress.after(ranges);
      this.lastCommit = System.nanoTime();
      ends.clear();
      commits++;
    }
  }
}
