package io.tapelake.jobs.live;

import io.tapelake.alerting.MeasureJson;
import io.tapelake.alerting.RedisMirror;
import io.tapelake.detection.Measure;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Sends measures at least once. Each replaces the one before it, so a repeat does no harm. */
final class MeasureOutput implements AutoCloseable {
  private record Key(@Nullable String account, String symbol, @Nullable String currency) {}

  private final String topic;
  private final Producer<String, String> producer;
  private final @Nullable RedisMirror redis;
  private final Map<Key, Measure> latest = new LinkedHashMap<>();
  private volatile @Nullable Exception failure;

  MeasureOutput(KafkaSettings kafka, @Nullable String redisUrl) {
    Map<String, Object> config = new HashMap<>();
    config.put("linger.ms", 2);
    config.put("compression.type", "lz4");
    config.putAll(kafka.client());
    config.put("enable.idempotence", true);
    config.put("acks", "all");
    this.topic = Topics.measures(kafka);
    this.producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
    this.redis = redisUrl == null ? null : new RedisMirror(redisUrl, topic);
  }

  void add(Measure measure) {
    latest.put(new Key(measure.account(), measure.symbol(), measure.currency()), measure);
  }

  /** Sends the latest of each that was added since the last call. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps a failure.
  void send() {
    requireNoFailure();
    for (Measure measure : latest.values()) {
      String key = MeasureJson.key(measure);
      String value = MeasureJson.value(measure);
      producer.send(
          new ProducerRecord<>(topic, key, value),
          (sent, e) -> {
            if (e != null) {
              this.failure = e;
            }
          });
      if (redis != null) {
        redis.put(key, value);
      }
    }

    latest.clear();
  }

  void flush() {
    producer.flush();
    requireNoFailure();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    if (redis != null) {
      redis.close();
    }
  }

  private void requireNoFailure() {
    Exception cause = failure;
    if (cause != null) {
      throw new TapelakeException("Cannot write to " + topic + ": " + cause.getMessage(), cause);
    }
  }
}
