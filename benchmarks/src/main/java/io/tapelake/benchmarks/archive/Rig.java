package io.tapelake.benchmarks.archive;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.Lake;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.Table;

/** A new broker with every contender's topics, and a new catalog, in this process. */
final class Rig implements AutoCloseable {
  static final int SHARDS = 8;

  private static final String CLIENT = "benchmark";
  private static final Map<String, String> BROKER =
      Map.of(
          // As in the local stack, a write is on disk before it is acknowledged.
          "log.flush.interval.messages", "1",
          "group.initial.rebalance.delay.ms", "0");

  private final Path folder;
  private final TestBroker broker;
  private final CatalogServer catalog;
  private final Lake lake;

  Rig(Path scratch) throws Exception {
    this.folder = Files.createTempDirectory(scratch, "rig");
    this.broker = new TestBroker(folder.resolve("kafka"), BROKER);
    this.catalog =
        CatalogServer.start(
            folder.resolve("catalog"), 0, Map.of(CLIENT, UUID.randomUUID().toString()));
    this.lake = Lake.open(catalog.settings(CLIENT));
    Topics.create(kafka(), Duration.ofDays(7));
    PeerTopics.create(kafka());
  }

  KafkaSettings kafka() {
    return new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "tapelake", SHARDS);
  }

  Setup setup(JobOptions options) {
    return new Setup(
        kafka(),
        catalog.settings(CLIENT),
        Duration.ofSeconds(options.commitSeconds),
        options.parallelism,
        Map.copyOf(options.stockOptions));
  }

  /** Makes the event tables afresh, and returns {@code market_data}. */
  Table emptyTable() {
    if (lake.catalog().namespaceExists(Output.TABLE.namespace())) {
      for (EventTable table : EventTable.values()) {
        lake.catalog().dropTable(Lake.identifier(table.tableName()), /* purge= */ false);
      }
    }

    lake.createTables();
    return lake.table(EventTable.MARKET_DATA);
  }

  @Override
  public void close() throws IOException {
    lake.close();
    catalog.close();
    broker.close();
    FileUtils.deleteDirectory(folder.toFile());
  }
}
