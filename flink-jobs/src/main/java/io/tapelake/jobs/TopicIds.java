package io.tapelake.jobs;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;

/**
 * The ids that the topics have at one moment. A consumer follows a topic's name, so it would read a
 * new topic from the old one's offsets.
 */
final class TopicIds {
  private final Map<String, TopicDescription> topics;

  TopicIds(KafkaSettings kafka, Admin admin) {
    this.topics = Topics.describe(kafka, admin);
  }

  String id(String topic) {
    return description(topic).topicId().toString();
  }

  int partitions(String topic) {
    return description(topic).partitions().size();
  }

  void requireUnchanged(String topic, String knownId) {
    if (!knownId.equals(id(topic))) {
      throw new TapelakeException(
          "Cannot go on archiving: topic "
              + topic
              + " has been deleted and made again, so the table's offsets mean nothing in it.");
    }
  }

  private TopicDescription description(String topic) {
    return Objects.requireNonNull(topics.get(topic));
  }
}
