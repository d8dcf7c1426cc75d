package io.tapelake.events.kafka;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.contract.Contract;
import io.tapelake.events.contract.ContractRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The names and shapes of the topics. */
public final class Topics {
  static final int MAX_RECORD_BYTES = 8 << 20;

  private static final Duration PROPAGATION = Duration.ofSeconds(30);

  private Topics() {}

  /** The topics whose rows go to a table. */
  public static List<String> of(KafkaSettings settings, EventTable table) {
    return isSharded(table)
        ? List.of(live(settings, table), bulk(settings, table))
        : List.of(live(settings, table));
  }

  /** The topic of running measures, which keeps the latest record of each key. */
  public static String measures(KafkaSettings settings) {
    return settings.topicPrefix() + ".measures";
  }

  /** Creates the topics that are missing, checks those that exist, and registers the contract. */
  public static void create(KafkaSettings settings, Duration retention) {
    Map<String, String> rows = config("delete", retention.toMillis());
    List<NewTopic> topics = new ArrayList<>();
    eventPartitions(settings).forEach((name, count) -> topics.add(topic(name, count, rows)));

    // These two are why no message is loaded twice, so they never expire.
    topics.add(topic(channels(settings), 1, compacted()));
    topics.add(topic(marks(settings), 1, config("delete", -1)));
    topics.add(topic(measures(settings), 1, compacted()));
    ContractRegistry contracts = new ContractRegistry(settings);
    topics.add(topic(contracts.topic(), 1, config("delete", -1)));
    try (Admin admin = settings.admin()) {
      Set<String> existing = Failures.await(settings, admin.listTopics().names());
      List<String> present =
          topics.stream().map(NewTopic::name).filter(existing::contains).toList();
      describe(settings, admin, present);
      topics.removeIf(topic -> existing.contains(topic.name()));
      for (KafkaFuture<Void> creation : admin.createTopics(topics).values().values()) {
        awaitCreation(settings, creation);
      }

      awaitBrokers(settings, admin, topics.stream().map(NewTopic::name).toList());
    }

    // A conflict is left for publishers to report: what is stored can still be queried.
    contracts.register(Contract.current());
  }

  /**
   * Describes every topic that carries rows, by name.
   *
   * @throws TapelakeException if one is missing, or does not have one partition for each shard
   */
  public static Map<String, TopicDescription> describe(KafkaSettings settings, Admin admin) {
    try {
      return describe(settings, admin, eventPartitions(settings).keySet());
    } catch (TapelakeException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        throw new TapelakeException(
            "Cannot find the topics " + settings.topicPrefix() + ".* in " + settings + ".", e);
      }

      throw e;
    }
  }

  static boolean isSharded(EventTable table) {
    return switch (table) {
      case MARKET_DATA, ORDERS -> true;
      case DEAD_LETTERS, RECEIPTS, ALERTS -> false;
    };
  }

  static String live(KafkaSettings settings, EventTable table) {
    return settings.topicPrefix() + "." + table.tableName().replace('_', '-');
  }

  static String bulk(KafkaSettings settings, EventTable table) {
    return live(settings, table) + (isSharded(table) ? ".bulk" : "");
  }

  static String channels(KafkaSettings settings) {
    return settings.topicPrefix() + ".channels";
  }

  static String marks(KafkaSettings settings) {
    return settings.topicPrefix() + ".marks";
  }

  private static void awaitCreation(KafkaSettings settings, KafkaFuture<Void> creation) {
    try {
      Failures.await(settings, creation);
    } catch (TapelakeException e) {
      // Someone else has just made it.
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw e;
      }
    }
  }

  // The controller confirms a new topic before the brokers have heard of it.
  private static void awaitBrokers(KafkaSettings settings, Admin admin, List<String> names) {
    long deadline = System.nanoTime() + PROPAGATION.toNanos();
    while (!Failures.await(settings, admin.listTopics().names()).containsAll(names)) {
      if (System.nanoTime() - deadline > 0) {
        throw new TapelakeException("Cannot see the new topics " + names + " in " + settings + ".");
      }

      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  private static Map<String, TopicDescription> describe(
      KafkaSettings settings, Admin admin, Collection<String> names) {
    Map<String, Integer> partitions = eventPartitions(settings);
    Map<String, TopicDescription> topics =
        Failures.await(settings, admin.describeTopics(names).allTopicNames());
    for (TopicDescription topic : topics.values()) {
      int expected = partitions.getOrDefault(topic.name(), 1);
      if (topic.partitions().size() != expected) {
        throw new TapelakeException(
            "Cannot use topic "
                + topic.name()
                + ": it has "
                + topic.partitions().size()
                + " partitions and the settings call for "
                + expected
                + ". The number of shards cannot change, as that would reorder a symbol's events.");
      }
    }

    return topics;
  }

  private static Map<String, Integer> eventPartitions(KafkaSettings settings) {
    Map<String, Integer> partitions = new LinkedHashMap<>();
    for (EventTable table : EventTable.values()) {
      for (String topic : of(settings, table)) {
        partitions.put(topic, isSharded(table) ? settings.shards() : 1);
      }
    }

    return partitions;
  }

  private static Map<String, String> config(String cleanup, long retentionMillis) {
    return Map.of(
        "cleanup.policy",
        cleanup,
        "retention.ms",
        Long.toString(retentionMillis),
        "retention.bytes",
        "-1",
        "max.message.bytes",
        Integer.toString(MAX_RECORD_BYTES));
  }

  /** Readers begin at the start, and Kafka compacts only segments that are full. */
  private static Map<String, String> compacted() {
    Map<String, String> config = new HashMap<>(config("compact", -1));
    config.put("segment.bytes", Integer.toString(2 * MAX_RECORD_BYTES));
    // How long transaction markers outlive their records.
    config.put("delete.retention.ms", Long.toString(Duration.ofMinutes(10).toMillis()));
    return config;
  }

  private static NewTopic topic(String name, int partitions, Map<String, String> config) {
    return new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(config);
  }
}
