package io.tapelake.health;

import io.tapelake.events.kafka.KafkaSettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/**
 * Where some topics start and end.
 *
 * @param at a time just before the ends were asked for
 */
record TopicEnds(Instant at, Map<TopicPartition, Span> spans) {
  /**
   * One partition.
   *
   * @param stable the first offset of the earliest open transaction, else the end
   * @param retention null if the topic keeps its records for ever
   */
  record Span(String topicId, long start, long stable, long end, @Nullable Duration retention) {}

  static TopicEnds read(KafkaSettings kafka, List<String> topics, Clock clock)
      throws ExecutionException, InterruptedException {
    Admin admin = kafka.admin();
    try {
      Map<String, TopicDescription> described = admin.describeTopics(topics).allTopicNames().get();
      List<TopicPartition> partitions = new ArrayList<>();
      for (TopicDescription topic : described.values()) {
        topic
            .partitions()
            .forEach(one -> partitions.add(new TopicPartition(topic.name(), one.partition())));
      }
      Map<ConfigResource, Config> configs =
          admin.describeConfigs(topics.stream().map(TopicEnds::resource).toList()).all().get();

      Instant at = clock.instant();
      Function<TopicPartition, Long> starts =
          offsets(admin, partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
      Function<TopicPartition, Long> stables =
          offsets(admin, partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
      Function<TopicPartition, Long> ends =
          offsets(admin, partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);

      Map<TopicPartition, Span> spans = new LinkedHashMap<>();
      for (TopicPartition partition : partitions) {
        Config config = Objects.requireNonNull(configs.get(resource(partition.topic())));
        long retention = Long.parseLong(config.get("retention.ms").value());
        spans.put(
            partition,
            new Span(
                Objects.requireNonNull(described.get(partition.topic())).topicId().toString(),
                starts.apply(partition),
                stables.apply(partition),
                ends.apply(partition),
                retention < 0 ? null : Duration.ofMillis(retention)));
      }
      return new TopicEnds(at, spans);
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private static Function<TopicPartition, Long> offsets(
      Admin admin, List<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation)
      throws ExecutionException, InterruptedException {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    partitions.forEach(partition -> asked.put(partition, spec));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    admin
        .listOffsets(asked, new ListOffsetsOptions(isolation))
        .all()
        .get()
        .forEach((partition, info) -> offsets.put(partition, info.offset()));
    return partition -> Objects.requireNonNull(offsets.get(partition));
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }
}
