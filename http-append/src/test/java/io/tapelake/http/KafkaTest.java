package io.tapelake.http;

import static io.tapelake.http.RunningFeed.line;
import static io.tapelake.http.RunningFeed.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.events.kafka.Topics;
import io.tapelake.events.live.LiveSink;
import io.tapelake.events.live.Selection;
import io.tapelake.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class KafkaTest {
  private static final String[] PATIENT = {"commit-timeout-ms", "120000"};

  @Test
  void restartsAndASecondGatewayLoseAndDoubleNothing(@TempDir Path folder) throws Exception {
    try (TestBroker broker = new TestBroker(folder)) {
      KafkaSettings settings =
          new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "test", 1);
      Topics.create(settings, Duration.ofDays(1));
      KafkaGateway kafka = new KafkaGateway(settings);
      String cancel = line(101, "").replace("NEW", "CANCEL").replace("O101", "O7");
      try (RunningFeed first = new RunningFeed(kafka, PATIENT)) {
        assertThat(first.post("oms", lines(1, 100)).number("stored")).isEqualTo(100);
      }

      try (RunningFeed second = new RunningFeed(kafka, PATIENT);
          RunningFeed third = new RunningFeed(kafka, PATIENT)) {
        assertThat(second.get("oms").number("last_sequence")).isEqualTo(100);
        assertThat(second.post("oms", lines(1, 100)).number("already_stored")).isEqualTo(100);
        assertThat(second.post("oms", line(50, "'desk':'B'")).status()).isEqualTo(409);

        assertThat(third.post("oms", cancel).number("stored")).isEqualTo(1);
        assertThat(second.post("oms", cancel).status()).isEqualTo(503);
        assertThat(second.post("oms", cancel).number("already_stored")).isEqualTo(1);
      }

      List<Event> orders = kafka.rows(EventTable.ORDERS);
      assertThat(orders.stream().mapToLong(row -> row.number(Column.SEQUENCE)).toArray())
          .containsExactly(LongStream.rangeClosed(1, 101).toArray());
      assertThat(orders.get(100).string(Column.ORDER_ID)).isEqualTo("http/oms/7/O7");
      assertThat(kafka.batches(EventTable.ORDERS))
          .extracting(Batch::channel)
          .containsOnly("http/oms");
      assertThat(kafka.rows(EventTable.DEAD_LETTERS)).hasSize(1);
    }
  }

  private static final class KafkaGateway extends TestGateway {
    private final KafkaSettings settings;

    KafkaGateway(KafkaSettings settings) {
      this.settings = settings;
    }

    @Override
    public LiveSink open() {
      Publisher publisher = Publisher.openLive(settings);
      return new IntakeSink(publisher, publisher::close);
    }

    @Override
    public void replay(Selection selection, Consumer<Event> rows) {
      rows(selection.table()).stream().filter(row -> matches(selection, row)).forEach(rows);
    }

    List<Event> rows(EventTable table) {
      return batches(table).stream().flatMap(batch -> batch.events().stream()).toList();
    }

    List<Batch> batches(EventTable table) {
      List<Batch> batches = new ArrayList<>();
      TopicReader.read(settings, table, partition -> 0, batches::add);
      return batches;
    }
  }
}
