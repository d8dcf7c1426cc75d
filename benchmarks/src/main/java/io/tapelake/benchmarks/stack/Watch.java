package io.tapelake.benchmarks.stack;

import io.tapelake.benchmarks.Samples;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/** Samples lags and sizes in the background. A reading that fails is left out, and ends nothing. */
final class Watch implements AutoCloseable {
  static final String ARCHIVE_LAG = "Archive lag, s";
  static final String LIVE_LAG = "Live lag, s";
  static final String CHECKPOINT = "Checkpoint, MiB";
  static final String MAINTAIN_RESIDENT = "maintain resident, MiB";

  // No multiple of the commit interval, so that readings fall all over it.
  private static final Duration INTERVAL = Duration.ofMillis(2700);

  /** A reading of the live job's lag, and when it was asked for. */
  private record LiveLag(long nanos, double seconds) {}

  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
  private final Lake lake;
  private final Sent sent;
  private Map<String, List<Double>> readings = new LinkedHashMap<>();
  private volatile LiveLag liveLag = new LiveLag(System.nanoTime(), Double.NaN);

  /** The readings of a period. */
  record Readings(Map<String, List<Double>> byName) {
    double median(String name) {
      return byName.containsKey(name) ? Samples.of(all(name), one -> one).median() : Double.NaN;
    }

    double max(String name) {
      return all(name).stream().max(Double::compare).orElse(Double.NaN);
    }

    private List<Double> all(String name) {
      return byName.getOrDefault(name, List.of());
    }
  }

  Watch(Stack stack, Lake lake, Sent sent) {
    this.lake = lake;
    this.sent = sent;
    Processes processes = stack.processes();
    LiveJobProbe live = new LiveJobProbe(stack.flinkAddress());
    repeat(
        INTERVAL,
        () -> {
          add(MAINTAIN_RESIDENT, processes.residentMebibytes(Processes.MAINTAIN));
          add(ARCHIVE_LAG, archiveLagSeconds());
        });
    repeat(
        LiveJobProbe.INTERVAL,
        () -> {
          LiveLag lag = new LiveLag(System.nanoTime(), live.lagSeconds());
          add(LIVE_LAG, lag.seconds());
          add(CHECKPOINT, live.checkpointMebibytes());
          this.liveLag = lag;
        });
  }

  /** Those since the last call. */
  synchronized Readings take() {
    Readings taken = new Readings(readings);
    this.readings = new LinkedHashMap<>();
    return taken;
  }

  /** The age of the oldest row that Kafka has and its table lacks. */
  double archiveLagSeconds() {
    double lag = 0;
    for (EventTable table : Sent.TABLES) {
      long now = System.nanoTime();
      Snapshot snapshot = lake.table(table).currentSnapshot();
      long rows =
          snapshot == null
              ? 0
              : Long.parseLong(snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP));
      lag = Math.max(lag, sent.lagSeconds(table, rows, now));
    }

    return lag;
  }

  /** Whether a reading has shown the live job to be past all that was published by this time. */
  boolean isLiveJobPast(long nanos) {
    LiveLag latest = liveLag;
    return (latest.nanos() - nanos) / 1e9 > latest.seconds();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private synchronized void add(String name, double reading) {
    if (!Double.isNaN(reading)) {
      readings.computeIfAbsent(name, unused -> new ArrayList<>()).add(reading);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Failures are caught.
  private void repeat(Duration interval, Runnable reading) {
    threads.scheduleWithFixedDelay(
        () -> {
          try {
            reading.run();
          } catch (RuntimeException e) {
            System.err.println("Cannot take a reading: " + e);
          }
        },
        0,
        interval.toMillis(),
        TimeUnit.MILLISECONDS);
  }
}
