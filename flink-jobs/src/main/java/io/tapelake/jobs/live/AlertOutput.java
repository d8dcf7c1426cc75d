package io.tapelake.jobs.live;

import io.tapelake.alerting.AlertLog;
import io.tapelake.detection.Alert;
import io.tapelake.events.kafka.KafkaSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Publishes alerts on a thread of its own, so that detection does not wait for transactions. Each
 * shard has its own log, which keeps its memory through a rescale.
 */
final class AlertOutput implements AutoCloseable {
  private record Raised(int shard, Alert alert) {}

  private final KafkaSettings kafka;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "live-alerts"));
  private final Queue<Raised> waiting = new ConcurrentLinkedQueue<>();

  // Only the thread uses these.
  private final Map<Integer, AlertLog> logs = new HashMap<>();

  // A chain, so that nothing follows a failure.
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

  AlertOutput(KafkaSettings kafka) {
    this.kafka = kafka;
  }

  /** Connects ahead of the shard's first alert. */
  void open(int shard) {
    this.last = last.thenRunAsync(() -> log(shard), thread);
  }

  /** Throws if an earlier alert could not be published. */
  void send(int shard, List<Alert> alerts) {
    if (last.isCompletedExceptionally()) {
      last.join();
    }

    if (!alerts.isEmpty()) {
      alerts.forEach(alert -> waiting.add(new Raised(shard, alert)));
      this.last = last.thenRunAsync(this::publish, thread);
    }
  }

  /** Returns once Kafka has every alert so far. */
  void flush() throws ExecutionException, InterruptedException {
    last.get();
  }

  @Override
  public void close() throws InterruptedException {
    thread.shutdownNow();
    if (thread.awaitTermination(10, TimeUnit.SECONDS)) {
      logs.values().forEach(AlertLog::close);
    }
  }

  private void publish() {
    Map<Integer, List<Alert>> byShard = new HashMap<>();
    for (Raised raised = waiting.poll(); raised != null; raised = waiting.poll()) {
      byShard.computeIfAbsent(raised.shard(), shard -> new ArrayList<>()).add(raised.alert());
    }

    byShard.forEach((shard, alerts) -> log(shard).publish(alerts));
  }

  private AlertLog log(int shard) {
    return logs.computeIfAbsent(shard, unused -> new AlertLog(kafka, "alerts/live/" + shard));
  }
}
