package io.tapelake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeadTest {
  private static final TopicPartition PARTITION = new TopicPartition("t", 0);

  @TempDir Path folder;
  private long seconds;

  @Test
  void asksOnlyForWhatIsOlderThanTheLimit() {
    List<Long> asked = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    Lead lead =
        new Lead(
            Duration.ofSeconds(100),
            offsets -> !asked.add(offsets.get(PARTITION)),
            warnings::add,
            () -> TimeUnit.SECONDS.toNanos(seconds));

    for (seconds = 0; seconds <= 125; seconds++) {
      lead.keep(() -> Map.of(PARTITION, seconds));
    }

    assertThat(asked).containsExactly(0L, 11L, 22L);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aFileWaitsForTheRowsOfEarlierOnes() throws Exception {
    loadWithLateTables(List.of(log(1, 1), log(2, 2), log(3, 3)), 3);
  }

  @Test
  void aLongFileWaitsForItsOwnEarlierRows() throws Exception {
    // A load commits every second.
    loadWithLateTables(List.of(log(1, 400).throttled(100)), 400);
  }

  private void loadWithLateTables(List<FeedFile> files, long messages) throws Exception {
    try (TestBroker broker = new TestBroker(Files.createDirectory(folder.resolve("kafka")));
        CatalogServer catalog = CatalogServer.start(folder.resolve("lake"), 0, Map.of("id", "s"));
        Lake lake = Lake.open(catalog.settings("id"))) {
      KafkaSettings kafka =
          new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "t", 1);
      Topics.create(kafka, Duration.ofDays(1));
      lake.createTables();
      ReferenceLoader.createTables(lake);
      CompletableFuture<String> warning = new CompletableFuture<>();
      LoadListener listener =
          new LoadListener() {
            @Override
            public void warn(String sentence) {
              warning.complete(sentence);
            }
          };

      try (Loader loader =
          new Loader(kafka, catalog.settings("id"), Duration.ZERO, Duration.ofNanos(1))) {
        CompletableFuture<Long> load =
            CompletableFuture.supplyAsync(
                () ->
                    files.stream()
                        .mapToLong(file -> loader.publish(file, listener).counts().stored())
                        .sum());

        assertThat(warning.get(1, TimeUnit.MINUTES)).contains("ingest.max-lag");
        archive(lake, EventTable.ORDERS, "t.orders.bulk");
        assertThatThrownBy(() -> load.get(2, TimeUnit.SECONDS))
            .isInstanceOf(TimeoutException.class);

        archive(lake, EventTable.RECEIPTS, "t.receipts");
        assertThat(load.get(1, TimeUnit.MINUTES)).isEqualTo(messages);
      }
    }
  }

  private FeedFile log(int first, int last) throws IOException {
    String message = "8=FIX.4.4|9=0|35=D|49=F|56=B|52=20210301-15:00:00|55=X|34=%d|11=%d|10=000|\n";
    String text =
        IntStream.rangeClosed(first, last)
            .mapToObj(number -> message.formatted(number, number))
            .collect(Collectors.joining());
    return new FeedFile(
        Files.writeString(folder.resolve(first + ".log"), text), DecodeOptions.of("fix.log"));
  }

  private static void archive(Lake lake, EventTable table, String topic) {
    GuardedCommits.append(
        lake.table(table), List.of(), List.of(new OffsetRange(topic, "id", 0, 0, 100)));
  }
}
