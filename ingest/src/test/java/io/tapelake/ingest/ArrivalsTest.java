package io.tapelake.ingest;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrivalsTest {
  private static final String TOPIC = "t.orders.bulk";

  @Test
  void waitsUntilTheTableIsPastTheLastOffset(@TempDir Path folder) throws IOException {
    try (CatalogServer server = CatalogServer.start(folder, 0, Map.of("id", "secret"));
        Lake lake = Lake.open(server.settings("id"))) {
      lake.createTables();
      Arrivals arrivals = new Arrivals(new KafkaSettings(Map.of(), "t", 2), lake, Duration.ZERO);
      arrivals.expect(Map.of(new TopicPartition(TOPIC, 1), 5L));

      cover(lake, 0, 5);
      assertThatThrownBy(arrivals::await)
          .hasMessageStartingWith("Cannot see the new rows in table orders: the archive job");

      cover(lake, 5, 6);
      arrivals.await();
    }
  }

  private static void cover(Lake lake, long from, long to) {
    GuardedCommits.skip(
        lake.table(EventTable.ORDERS), List.of(new OffsetRange(TOPIC, "id", 1, from, to)));
  }
}
