package io.tapelake.reference;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one copy of a lake's reference data up to date, for all who use that lake. While the
 * catalog is away, the last copy serves. Its thread ends once the lake is closed or forgotten.
 */
final class ReferenceWatch implements Supplier<ReferenceData> {
  private static final Logger LOG = LoggerFactory.getLogger(ReferenceWatch.class);
  private static final Duration INTERVAL = Duration.ofSeconds(30);
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Map<Lake, ReferenceWatch> WATCHES = new WeakHashMap<>();

  private final WeakReference<Lake> lake;
  private final ScheduledThreadPoolExecutor thread;
  private volatile @Nullable ReferenceData data;
  private @Nullable Future<?> asked;

  // Only the thread uses these.
  private final Map<ReferenceKind, Long> snapshots = new EnumMap<>(ReferenceKind.class);
  private boolean failing;

  @SuppressWarnings("FutureReturnValueIgnored") // poll() throws nothing.
  ReferenceWatch(Lake lake, Duration interval) {
    this.lake = new WeakReference<>(lake);
    this.thread =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread daemon = new Thread(task, "reference-watch");
              daemon.setDaemon(true);
              return daemon;
            });
    long millis = interval.toMillis();
    thread.scheduleWithFixedDelay(this::poll, millis, millis, TimeUnit.MILLISECONDS);
  }

  static ReferenceWatch of(Lake lake) {
    ReferenceWatch watch;
    synchronized (WATCHES) {
      watch = WATCHES.computeIfAbsent(lake, unused -> new ReferenceWatch(lake, INTERVAL));
    }

    watch.catchUp();
    return watch;
  }

  @Override
  public ReferenceData get() {
    ReferenceData known = data;
    if (known == null) {
      throw new IllegalStateException("Cannot give reference data before catchUp()");
    }

    return known;
  }

  /** Reads what is new. Once there is a copy to fall back on, it waits briefly and never fails. */
  void catchUp() {
    Future<?> refresh = ask();
    try {
      if (data == null) {
        refresh.get();
      } else {
        refresh.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      requireData(e);
    } catch (ExecutionException e) {
      requireData(e.getCause() == null ? e : e.getCause());
    } catch (TimeoutException e) {
      requireData(e);
    }
  }

  void stop() {
    thread.shutdown();
  }

  // Requests share one that is unanswered, so that they do not pile up behind a silent catalog.
  private synchronized Future<?> ask() {
    if (asked == null || asked.isDone()) {
      this.asked = thread.submit(this::refresh);
    }

    return asked;
  }

  private void requireData(Throwable cause) {
    // Without it, rows would be stored for good under other symbols and days than the rest.
    if (data == null) {
      throw new TapelakeException("Cannot read the reference data: " + cause.getMessage(), cause);
    }
  }

  private void poll() {
    try {
      refresh();
      this.failing = false;
    } catch (RuntimeException e) {
      if (!failing) {
        LOG.warn("Cannot read the reference data, so the last copy stays in use: {}", e.toString());
      }

      this.failing = true;
    }
  }

  private void refresh() {
    Lake open = lake.get();
    if (open == null || open.isClosed()) {
      stop();
      return;
    }

    ReferenceData known = data;
    ReferenceData next = known == null ? ReferenceData.BUILT_IN : known;
    Map<ReferenceKind, Long> read = new EnumMap<>(snapshots);
    for (ReferenceKind kind : ReferenceKind.values()) {
      Table table = ReferenceTables.find(open, kind);
      if (table != null && table.currentSnapshot() != null) {
        Long snapshot = table.currentSnapshot().snapshotId();
        if (!snapshot.equals(read.put(kind, snapshot))) {
          next = next.with(kind, ReferenceTables.read(table, kind).timelines());
        }
      }
    }

    snapshots.putAll(read);
    this.data = next;
  }
}
