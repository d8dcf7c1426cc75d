package io.tapelake.events.kafka;

import io.tapelake.events.TapelakeException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * How to reach Kafka, and which topics to use there.
 *
 * @param client properties for every Kafka client, such as {@code bootstrap.servers}. Those that
 *     exactly-once delivery depends on are overridden
 * @param topicPrefix what every topic's name starts with
 * @param shards the number of partitions of each sharded topic
 */
public record KafkaSettings(Map<String, String> client, String topicPrefix, int shards)
    implements Serializable {

  public KafkaSettings {
    client = Map.copyOf(client);
    if (!topicPrefix.matches("[A-Za-z0-9._-]{1,200}")) {
      throw new TapelakeException(
          "Cannot use topic prefix '" + topicPrefix + "': use letters, digits, '.', '_' and '-'.");
    }

    if (shards < 1 || shards > 1024) {
      throw new TapelakeException("Cannot use " + shards + " shards: the range is 1 to 1024.");
    }
  }

  public Admin admin() {
    Map<String, Object> config = new HashMap<>();
    config.put("default.api.timeout.ms", 30_000);
    config.putAll(client);
    return Admin.create(config);
  }

  /** A consumer of committed records, in no group, that fails rather than skip deleted ones. */
  public Consumer<byte[], byte[]> consumer() {
    Map<String, Object> config = new HashMap<>();
    config.put("max.poll.records", 64);
    config.put("fetch.max.wait.ms", 100);
    config.put("receive.buffer.bytes", -1);
    config.putAll(client);
    config.remove("group.id");
    config.put("isolation.level", "read_committed");
    config.put("enable.auto.commit", false);
    config.put("auto.offset.reset", "none");
    config.put("allow.auto.create.topics", false);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Leaves out the client's properties, which may hold passwords. */
  @Override
  public String toString() {
    return "Kafka at " + client.get("bootstrap.servers");
  }
}
