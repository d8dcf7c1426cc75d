package io.tapelake.benchmarks;

import io.tapelake.alerting.AlertRows;
import io.tapelake.alerting.MeasureJson;
import io.tapelake.detection.Alert;
import io.tapelake.events.Batch;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicFollower;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;

/** Follows the alerts and the measures, and notes when each was read. */
final class Readings implements TopicFollower.Listener, AutoCloseable {
  /** The event time is parsed later, so that parsing does not hold up the next reading. */
  private record Reading(long nanos, LongSupplier tsNs) {}

  private final Queue<Reading> alerts = new ConcurrentLinkedQueue<>();
  private final Queue<Reading> measures = new ConcurrentLinkedQueue<>();
  private final Map<LocalDate, Set<String>> versions = new ConcurrentHashMap<>();
  private final List<Thread> threads = new ArrayList<>();

  Readings(KafkaSettings kafka) {
    for (String topic : List.of("alerts", "measures")) {
      TopicFollower follower = new TopicFollower(kafka, topic, true);
      threads.add(new Thread(() -> follow(follower), "read-" + topic));
    }

    threads.forEach(Thread::start);
  }

  static String version(Alert alert) {
    return alert.alertId() + "/" + alert.version();
  }

  /** Every version of the day's alerts that has been read. */
  Set<String> versions(LocalDate day) {
    return versions.computeIfAbsent(day, unused -> ConcurrentHashMap.newKeySet());
  }

  Latencies takeAlerts(Timetable timetable) {
    return take(alerts, timetable);
  }

  Latencies takeMeasures(Timetable timetable) {
    return take(measures, timetable);
  }

  @Override
  public void batch(Batch batch) {
    long nanos = System.nanoTime();
    for (Alert alert : batch.events().stream().map(AlertRows::alert).toList()) {
      alerts.add(new Reading(nanos, alert::decidedNs));
      versions(alert.tradingDate()).add(version(alert));
    }
  }

  @Override
  public void measure(String json) {
    measures.add(new Reading(System.nanoTime(), () -> tsNs(json)));
  }

  @Override
  public void close() throws InterruptedException {
    for (Thread thread : threads) {
      thread.interrupt();
      thread.join();
    }
  }

  private void follow(TopicFollower follower) {
    try (follower) {
      while (follower.poll(this)) {}
    }
  }

  private static long tsNs(String measure) {
    return ((BigDecimal) Objects.requireNonNull(MeasureJson.values(measure).get("ts_ns")))
        .longValueExact();
  }

  private static Latencies take(Queue<Reading> readings, Timetable timetable) {
    Latencies latencies = new Latencies();
    for (Reading reading = readings.poll(); reading != null; reading = readings.poll()) {
      latencies.add(reading.nanos() - timetable.dueNanos(reading.tsNs().getAsLong()));
    }

    return latencies;
  }
}
