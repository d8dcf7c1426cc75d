package io.tapelake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.executions.Executions;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.tables.OffsetRange;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrivalsTest {
  private static final String TOPIC = "t.orders.bulk";
  private static final Map<String, String> SECRETS = Map.of("id", "secret");

  @TempDir Path folder;
  private CatalogServer server;
  private Lake lake;

  @BeforeEach
  void start() {
    this.server = CatalogServer.start(folder, 0, SECRETS);
    this.lake = Lake.open(server.settings("id"));
    lake.createTables();
  }

  @AfterEach
  void stop() {
    lake.close();
    server.close();
  }

  @Test
  void waitsUntilEachTableIsPastTheLastOffset() {
    Executions.createTables(lake);
    Ledger.createTables(lake);
    Arrivals arrivals = expectingOffsetFive(warning -> {});

    cover(lake.table(EventTable.ORDERS), 0, 5);
    assertThatThrownBy(arrivals::await)
        .hasMessageStartingWith("Cannot see the new rows in table orders: the archive job");

    cover(lake.table(EventTable.ORDERS), 5, 6);
    arrivals.await();
    assertThatThrownBy(arrivals::awaitDerived)
        .hasMessageStartingWith("Cannot see the new rows in table executions: the derive job");

    new Ledger(lake).copy();
    cover(Executions.table(lake), 0, 6);
    assertThatThrownBy(arrivals::awaitDerived)
        .hasMessageStartingWith("Cannot see the new rows in table commits: the derive job");

    new Ledger(lake).copy();
    arrivals.awaitDerived();
  }

  @Test
  void anOutageCostsNoPatience() {
    cover(lake.table(EventTable.ORDERS), 0, 6);
    int port = server.uri().getPort();
    server.close();
    List<String> warnings = new ArrayList<>();

    expectingOffsetFive(
            warning -> {
              warnings.add(warning);
              this.server = CatalogServer.start(folder, port, SECRETS);
            })
        .await();

    assertThat(warnings).singleElement().asString().startsWith("The catalog is not answering.");
  }

  private Arrivals expectingOffsetFive(Consumer<String> warnings) {
    Arrivals arrivals =
        new Arrivals(new KafkaSettings(Map.of(), "t", 2), lake, Duration.ZERO, warnings);
    arrivals.expect(Map.of(new TopicPartition(TOPIC, 1), 5L));
    return arrivals;
  }

  private static void cover(Table table, long from, long to) {
    GuardedCommits.append(table, List.of(), List.of(new OffsetRange(TOPIC, "id", 1, from, to)));
  }
}
