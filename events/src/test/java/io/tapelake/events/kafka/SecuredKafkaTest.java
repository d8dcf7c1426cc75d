package io.tapelake.events.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.channels.Intake;
import io.tapelake.testing.SecuredBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SecuredKafkaTest {
  @Test
  void aPublisherAndAReaderWorkOverSaslAndTls(@TempDir Path folder) throws Exception {
    try (SecuredBroker broker = new SecuredBroker(folder)) {
      KafkaSettings kafka = new KafkaSettings(broker.client(broker.password()), "secured", 1);
      Topics.create(kafka, Duration.ofDays(1));
      Channel channel = new Channel("feed", "feed", null, Channel.Identity.SEQUENCE);
      try (Publisher publisher = Publisher.open(kafka)) {
        Intake intake = new Intake(publisher, "input", warning -> {});
        intake.events(
            new Origin(channel).next(channel, 1, 1, 1),
            List.of(new Event(EventTable.MARKET_DATA).set(Column.SYMBOL, "AAPL")));
        intake.finish();
      }

      List<Event> read = new ArrayList<>();
      TopicReader.read(
          kafka, EventTable.MARKET_DATA, partition -> 0, batch -> read.addAll(batch.events()));
      assertThat(read).extracting(event -> event.string(Column.SYMBOL)).containsExactly("AAPL");

      KafkaSettings wrong = new KafkaSettings(broker.client("mistyped"), "secured", 1);
      assertThatThrownBy(() -> Topics.create(wrong, Duration.ofDays(1)))
          .isInstanceOf(TapelakeException.class)
          .hasMessageContaining("Invalid username or password")
          .hasMessageNotContaining("mistyped");
    }
  }
}
