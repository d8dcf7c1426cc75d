package io.tapelake.alerting;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.detection.Alert;
import io.tapelake.events.Channel;
import io.tapelake.events.Origin;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.events.v1.ChannelMarks;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Publishes each version of an alert once, however often it is raised. It is a channel like any
 * feed's, so a second log of the same name stops the first.
 *
 * <p>Not thread-safe. After a failure it can only be closed.
 */
public final class AlertLog implements AutoCloseable {
  private final String name;
  private final Publisher publisher;
  private final Map<Channel, Set<Long>> published = new HashMap<>();

  /**
   * Connects and takes charge of the name, which is slow enough to do before the first alert.
   *
   * @param name the {@code channel} of its rows
   */
  public AlertLog(KafkaSettings kafka, String name) {
    this.name = name;
    this.publisher = Publisher.openLive(kafka);
    try {
      publisher.recall(channel(null), marks -> {});
    } catch (RuntimeException e) {
      publisher.close();
      throw e;
    }
  }

  /** Returns, once Kafka has them all, how many of the alerts were new. */
  public int publish(List<Alert> alerts) {
    Map<Channel, ChannelMarks.Builder> added = new HashMap<>();
    for (Alert alert : alerts) {
      Channel channel = channel(alert.tradingDate());
      long key =
          Origin.HASH.hashBytesToLong((alert.alertId() + "/" + alert.version()).getBytes(UTF_8));
      if (published.computeIfAbsent(channel, this::recall).add(key)) {
        publisher.add(channel, AlertRows.row(alert));
        added.computeIfAbsent(channel, unused -> ChannelMarks.newBuilder()).addKeys(key);
      }
    }

    added.forEach((channel, marks) -> publisher.remember(channel, marks.build()));
    publisher.commit();
    return added.values().stream().mapToInt(ChannelMarks.Builder::getKeysCount).sum();
  }

  @Override
  public void close() {
    publisher.close();
  }

  private Channel channel(@Nullable LocalDate day) {
    return new Channel(name, name, day, Channel.Identity.CONTENT);
  }

  private Set<Long> recall(Channel channel) {
    Set<Long> keys = new HashSet<>();
    publisher.recall(channel, marks -> keys.addAll(marks.getKeysList()));
    return keys;
  }
}
