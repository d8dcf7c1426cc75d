package io.tapelake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.tables.Lake;
import io.tapelake.tables.StoredRows;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.expressions.Expressions;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopicReplayTest {
  private final List<String> warnings = new ArrayList<>();
  @TempDir Path folder;
  private KafkaSettings kafka;
  private CatalogServer server;

  @Test
  void aTopicFillsASeparateTableOnceHoweverOftenItIsReplayed() throws Exception {
    try (TestBroker broker = new TestBroker(Files.createDirectory(folder.resolve("kafka")));
        CatalogServer catalog = CatalogServer.start(folder.resolve("lake"), 0, Map.of("id", "s"));
        Lake lake = Lake.open(catalog.settings("id"))) {
      this.server = catalog;
      this.kafka = new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "t", 1);
      Topics.create(kafka, Duration.ofDays(1));
      lake.createTables();
      ReferenceLoader.createTables(lake);
      publish("A");
      publish("B");

      assertThat(replay("t.orders.bulk", "copy")).isEqualTo(new TopicReplay.Result(2, 1));
      assertThat(replay("orders", "copy")).isEqualTo(new TopicReplay.Result(0, 0));
      publish("C");
      assertThat(replay("t.orders", "copy").rows()).isZero();
      assertThat(replay("orders", "copy").rows()).isEqualTo(1);
      assertThat(orders(lake, "copy")).containsExactlyInAnyOrder("A", "B", "C");
      assertThat(orders(lake, "orders")).isEmpty();
      assertThat(warnings).isEmpty();

      try (Admin admin = kafka.admin()) {
        admin
            .deleteRecords(
                Map.of(new TopicPartition("t.orders.bulk", 0), RecordsToDelete.beforeOffset(1)))
            .all()
            .get();
      }

      replay("orders", "later");
      assertThat(orders(lake, "later")).containsExactlyInAnyOrder("B", "C");
      assertThat(warnings).singleElement().asString().contains("oldest records of t.orders.bulk");

      assertThatThrownBy(() -> replay("orders", "orders")).hasMessageContaining("is no replay of");
      assertThatThrownBy(() -> replay("receipts", "copy")).hasMessageContaining("is no replay of");
      assertThatThrownBy(() -> replay("orders", "accounts")).hasMessageContaining("it is a view");
      assertThatThrownBy(() -> replay("orders", "../x")).hasMessageContaining("small letters");
      assertThatThrownBy(() -> replay("order", "x")).hasMessageContaining("not one of market_data");
    }
  }

  private TopicReplay.Result replay(String source, String table) {
    return new TopicReplay(kafka, server.settings("id"), source).into(table, 1000, warnings::add);
  }

  private void publish(String id) throws IOException {
    Path log =
        Files.writeString(
            folder.resolve("fix.log"),
            "8=FIX.4.4|9=0|35=D|49=F|56=B|52=20210301-15:00:00|55=X|34=1|11=" + id + "|10=000|\n");
    try (Loader loader = new Loader(kafka, server.settings("id"), Duration.ZERO)) {
      loader.publish(new FeedFile(log, DecodeOptions.of("fix.log")), new LoadListener() {});
    }
  }

  private static List<String> orders(Lake lake, String table) {
    List<String> ids = new ArrayList<>();
    StoredRows.scan(
        lake.catalog().loadTable(Lake.identifier(table)),
        EventTable.ORDERS,
        List.of(Column.CLIENT_ORDER_ID),
        Expressions.alwaysTrue(),
        (event, record) -> ids.add(event.string(Column.CLIENT_ORDER_ID)));
    return ids;
  }
}
