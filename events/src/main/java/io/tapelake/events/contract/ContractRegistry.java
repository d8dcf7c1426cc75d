package io.tapelake.events.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The contract versions in use, on a topic that any consumer can read. A record's key is the
 * version, its value the descriptor set, and a header lists the columns.
 *
 * <p>The first record of a version is the one that counts, so two publishers that race agree on the
 * winner. Compaction would keep the last instead, which is why the topic has none.
 */
public final class ContractRegistry {
  static final String COLUMNS_HEADER = "tapelake-columns";

  private static final Duration POLL = Duration.ofMillis(10);
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int CONFLICTS_SHOWN = 3;

  private final KafkaSettings settings;

  public ContractRegistry(KafkaSettings settings) {
    this.settings = settings;
  }

  public String topic() {
    return settings.topicPrefix() + ".contracts";
  }

  /** The registered versions, oldest first. */
  public List<Contract> versions() {
    Consumer<byte[], byte[]> consumer = settings.consumer();
    try {
      return read(consumer);
    } catch (KafkaException e) {
      throw failure(e);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /**
   * Registers the contract if it is new and conflicts with none.
   *
   * @return why records must not be published under it; empty if they may
   */
  public Optional<String> register(Contract contract) {
    List<Contract> known = versions();
    Optional<String> refusal = refusal(contract, known);
    if (refusal.isPresent() || known.stream().anyMatch(c -> c.version() == contract.version())) {
      return refusal;
    }

    write(contract);
    return refusal(contract, versions());
  }

  /**
   * Makes sure that records may be published under the contract.
   *
   * @throws TapelakeException with the cause if they may not
   */
  public void require(Contract contract) {
    Optional<String> refusal = register(contract);
    if (refusal.isPresent()) {
      throw new TapelakeException(
          "Cannot publish with contract version "
              + contract.version()
              + ": "
              + refusal.get()
              + ".");
    }
  }

  void write(Contract contract) {
    Map<String, Object> config = new HashMap<>(settings.client());
    config.remove("transactional.id");
    config.put("acks", "all");
    // A second copy does no harm, and this spares the wait for a producer id.
    config.put("enable.idempotence", false);
    byte[] key = Integer.toString(contract.version()).getBytes(UTF_8);
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(topic(), 0, key, contract.descriptorSet());
    record.headers().add(COLUMNS_HEADER, contract.columns().getBytes(UTF_8));
    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.send(record).get();
    } catch (ExecutionException | KafkaException e) {
      throw failure(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure(e);
    }
  }

  private Optional<String> refusal(Contract contract, List<Contract> known) {
    for (Contract other : known) {
      List<String> conflicts = contract.conflictsWith(other);
      if (!conflicts.isEmpty()) {
        int shown = Math.min(conflicts.size(), CONFLICTS_SHOWN);
        return Optional.of(
            "it %s version %d as registered in topic %s (%s%s)"
                .formatted(
                    other.version() == contract.version() ? "differs from" : "is incompatible with",
                    other.version(),
                    topic(),
                    String.join("; ", conflicts.subList(0, shown)),
                    shown < conflicts.size() ? "; " + (conflicts.size() - shown) + " more" : ""));
      }
    }

    return Optional.empty();
  }

  private List<Contract> read(Consumer<byte[], byte[]> consumer) {
    if (consumer.partitionsFor(topic()).isEmpty()) {
      throw new TapelakeException(
          "Cannot find the topic " + topic() + " in " + settings + ": run `up` to create it.");
    }

    TopicPartition partition = new TopicPartition(topic(), 0);
    consumer.assign(List.of(partition));
    consumer.seekToBeginning(List.of(partition));
    long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Map<Integer, Contract> versions = new TreeMap<>();
    while (consumer.position(partition) < end) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        String key = record.key() == null ? "" : new String(record.key(), UTF_8);
        if (key.matches("[1-9][0-9]{0,8}")) {
          versions.computeIfAbsent(Integer.valueOf(key), version -> parse(version, record));
        }
      }

      if (System.nanoTime() - deadline > 0) {
        throw new TapelakeException(
            "Cannot read topic " + topic() + " to its end within " + PATIENCE.toSeconds() + " s.");
      }
    }

    return List.copyOf(versions.values());
  }

  private Contract parse(int version, ConsumerRecord<byte[], byte[]> record) {
    String refusal = "Cannot read the contract at offset " + record.offset() + " of " + topic();
    Header columns = record.headers().lastHeader(COLUMNS_HEADER);
    if (record.value() == null || columns == null || columns.value() == null) {
      throw new TapelakeException(refusal + ": it lacks its descriptor or its columns.");
    }

    try {
      return Contract.parse(version, record.value(), new String(columns.value(), UTF_8));
    } catch (IllegalArgumentException e) {
      throw new TapelakeException(refusal + ": " + e.getMessage() + ".", e);
    }
  }

  private TapelakeException failure(Exception e) {
    Throwable root = e;
    while (root.getCause() != null) {
      root = root.getCause();
    }

    return new TapelakeException(
        "Cannot use topic " + topic() + " in " + settings + ": " + root.getMessage(), e);
  }
}
