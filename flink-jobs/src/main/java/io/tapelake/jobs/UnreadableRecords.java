package io.tapelake.jobs;

import io.tapelake.events.Channel;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.jobs.Messages.Fetched;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Publishes Kafka records that are no batches as dead letters. Each partition is a channel, so a
 * record that is read again after a failover is not published again.
 */
final class UnreadableRecords implements AutoCloseable {
  private final KafkaSettings kafka;
  private @Nullable Publisher publisher;
  private @Nullable Intake intake;

  UnreadableRecords(KafkaSettings kafka) {
    this.kafka = kafka;
  }

  void add(Fetched record, String reason, byte[] value) {
    if (intake == null) {
      this.publisher = Publisher.open(kafka);
      this.intake = new Intake(publisher, "Kafka", warning -> {});
    }

    String name = "kafka/" + record.topic() + "/" + record.partition();
    Channel channel = new Channel(name, name, null, Channel.Identity.CONTENT);
    long offset = record.to() - 1;
    long fingerprint =
        Origin.HASH.hashBytesToLong(
            (record.topicId() + "/" + offset).getBytes(StandardCharsets.UTF_8));
    intake.unreadable(
        new Origin(channel).next(channel, offset, Origin.UNKNOWN, fingerprint), reason, value);
  }

  void commit() {
    if (intake != null) {
      intake.commit();
    }
  }

  @Override
  public void close() {
    if (publisher != null) {
      publisher.close();
    }
  }
}
