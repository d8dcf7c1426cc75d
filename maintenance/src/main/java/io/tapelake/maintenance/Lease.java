package io.tapelake.maintenance;

import io.tapelake.compaction.Task;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * The right to maintain a lake, which one process holds at a time, and the record of that run.
 *
 * <p>It is taken by a commit that only one of several contenders can make, and kept by a heartbeat.
 * A holder that cannot renew it gives up before anyone else may take it, as long as their clocks
 * differ by less than {@link #TERM} less {@link #GIVE_UP}.
 */
public final class Lease {
  /** Long enough to outlast a holder that has died on another machine. */
  public static final Duration USUAL_WAIT = Duration.ofSeconds(150);

  static final Duration TERM = Duration.ofMinutes(2);
  static final Duration GIVE_UP = Duration.ofSeconds(90);

  private static final Duration BEAT = Duration.ofSeconds(15);
  private static final Duration POLL = Duration.ofMillis(500);
  private static final int ATTEMPTS = 10;
  private static final String UNFINISHED = "Its process ended, or lost the lease, before it did.";

  /**
   * How to take the lease.
   *
   * @param patience how long to wait for another holder
   * @param progress is told of a wait, and of each task as it starts
   * @param onLoss is told why the lease is lost, on any thread, and must stop the work at once
   */
  public record Terms(
      Clock clock, Duration patience, Consumer<String> progress, Consumer<String> onLoss) {
    /** Ends the process on a loss, which is the one sure way to stop a task. */
    public static Terms ofThisProcess(Duration patience, Consumer<String> progress) {
      return new Terms(
          Clock.systemUTC(),
          patience,
          progress,
          sentence -> {
            progress.accept(sentence);
            Runtime.getRuntime().halt(1);
          });
    }
  }

  private final Lake lake;
  private final Holder holder;
  private final Terms terms;
  // One thread renews, and may hang. The other gives up.
  private final ScheduledExecutorService timers =
      Executors.newScheduledThreadPool(2, Lease::daemon);
  private final AtomicBoolean isOver = new AtomicBoolean();
  private volatile Instant renewedAt;
  private Heartbeat.@Nullable Running running;

  private Lease(Lake lake, Holder holder, Terms terms) {
    this.lake = lake;
    this.holder = holder;
    this.terms = terms;
    this.renewedAt = holder.startedAt();
  }

  /**
   * Does a command's work while no maintenance runs, and records it as a run.
   *
   * @param work says in a phrase what was done
   * @throws TapelakeException if another run keeps the lease for too long
   */
  public static String holding(Lake lake, String command, Terms terms, Supplier<String> work) {
    Lease lease = take(lake, command, terms);
    String done;
    try {
      done = work.get();
    } catch (RuntimeException e) {
      throw lease.failing(e);
    }

    lease.end(Outcome.DONE, done);
    return done;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Neither timer throws.
  static Lease take(Lake lake, String command, Terms terms) {
    long start = System.nanoTime();
    long awaited = 0;
    while (true) {
      RunsTable table = RunsTable.findOrCreate(lake);
      Instant now = terms.clock().instant();
      Holder last = table.holder();
      if (last == null || !isHeld(table, now)) {
        Holder next = Holder.thisProcess(last == null ? 1 : last.run() + 1, command, now);
        if (succeed(table, last, next)) {
          Lease lease = new Lease(lake, next, terms);
          lease.timers.scheduleWithFixedDelay(
              lease::renew, BEAT.toSeconds(), BEAT.toSeconds(), TimeUnit.SECONDS);
          lease.timers.scheduleWithFixedDelay(lease::watch, 1, 1, TimeUnit.SECONDS);
          return lease;
        }
      } else if (System.nanoTime() - start >= terms.patience().toNanos()) {
        throw new TapelakeException(
            "Cannot " + command + " now: " + last.title() + " is still under way.");
      } else if (awaited != last.run()) {
        awaited = last.run();
        terms.progress().accept("Waiting for " + last.title() + ".");
      }

      pause();
    }
  }

  static boolean isHeld(RunsTable table, Instant now) {
    Holder holder = table.holder();
    return holder != null
        && holder.outcome() == null
        && now.isBefore(table.heartbeat(holder).at().plus(TERM))
        && !holder.knownToBeDead();
  }

  /**
   * Runs a task and records what became of it.
   *
   * @param also gives properties that must change in the very commit that records a success
   * @throws RuntimeException if that cannot be recorded, in which case the run must stop
   */
  Result run(Task task, Function<RunsTable, Map<String, Object>> also) {
    Heartbeat.Running started = Heartbeat.Running.of(task, terms.clock().instant());
    synchronized (this) {
      this.running = started;
      beat();
    }

    terms.progress().accept("Running " + Result.title(task) + ": " + task.plan());
    Outcome outcome = Outcome.DONE;
    String detail;
    try {
      detail = task.work().get();
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      outcome = Outcome.FAILED;
      detail = sentence(e);
    }

    Result result = started.ended(outcome, terms.clock().instant(), detail);
    synchronized (this) {
      this.running = null;
      append(
          table -> List.of(table.taskRow(holder, result)),
          table -> {
            Map<String, Object> values = new HashMap<>();
            values.put(heartbeatKey(), heartbeat());
            values.put(Setbacks.KEY, Setbacks.of(table).after(result));
            values.putAll(result.isBad() ? Map.of() : also.apply(table));
            return values;
          });
    }

    return result;
  }

  /** Records the run, and gives the lease back. */
  synchronized void end(Outcome outcome, String detail) {
    try {
      Instant now = terms.clock().instant();
      append(
          table -> List.of(table.row(holder, outcome, holder.startedAt(), now, detail)),
          table -> Map.of(Holder.KEY, holder.ended(outcome), heartbeatKey(), heartbeat()));
    } finally {
      isOver.set(true);
      timers.shutdown();
    }
  }

  /** Ends the run as failed, if it can, and returns the failure to be thrown. */
  RuntimeException failing(RuntimeException failure) {
    try {
      end(Outcome.FAILED, sentence(failure));
    } catch (RuntimeException another) {
      failure.addSuppressed(another);
    }

    return failure;
  }

  synchronized void renew() {
    try {
      beat();
    } catch (RuntimeException e) {
      // The catalog may be back before the time is up.
    }
  }

  void watch() {
    if (terms.clock().instant().isAfter(renewedAt.plus(GIVE_UP))) {
      lose("it could not be renewed for " + GIVE_UP.toSeconds() + " s");
    }
  }

  static String sentence(Throwable failure) {
    return failure instanceof TapelakeException
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }

  private void beat() {
    RunsTable table = own();
    Heartbeat beat = heartbeat();
    table.set(Map.of(heartbeatKey(), beat));
    watch();
    this.renewedAt = beat.at();
  }

  private void append(
      Function<RunsTable, List<Record>> rows, Function<RunsTable, Map<String, Object>> values) {
    for (int i = 0; i < ATTEMPTS; i++) {
      RunsTable table = own();
      if (table.append(rows.apply(table), values.apply(table))) {
        return;
      }
    }

    throw new TapelakeException(
        "Cannot commit to table " + RunsTable.NAME + ": it keeps changing.");
  }

  /** The table as it is now, if the lease is still this run's. */
  private RunsTable own() {
    RunsTable table = RunsTable.find(lake);
    watch();
    if (!holder.equals(table.holder())) {
      lose("another run has taken it");
    }

    if (isOver.get()) {
      throw new TapelakeException("Cannot go on with run " + holder.run() + ": its lease is lost.");
    }

    return table;
  }

  private void lose(String cause) {
    if (!isOver.getAndSet(true)) {
      timers.shutdown();
      terms
          .onLoss()
          .accept(
              "Cannot go on with run %d: its lease is lost, as %s.".formatted(holder.run(), cause));
    }
  }

  private String heartbeatKey() {
    return Heartbeat.key(holder.run());
  }

  private Heartbeat heartbeat() {
    return new Heartbeat(terms.clock().millis(), running);
  }

  /** A run that never ended is recorded by the commit that takes its place, and so only once. */
  private static boolean succeed(RunsTable table, @Nullable Holder last, Holder next) {
    List<Record> rows = new ArrayList<>();
    Setbacks setbacks = Setbacks.of(table);
    if (last != null && last.outcome() == null) {
      Heartbeat beat = table.heartbeat(last);
      if (beat.task() != null) {
        Result killed =
            Objects.requireNonNull(beat.task()).ended(Outcome.KILLED, beat.at(), UNFINISHED);
        rows.add(table.taskRow(last, killed));
        setbacks = setbacks.after(killed);
      }

      rows.add(table.row(last, Outcome.KILLED, last.startedAt(), beat.at(), UNFINISHED));
    }

    return table.append(rows, Map.of(Holder.KEY, next, Setbacks.KEY, setbacks));
  }

  private static void pause() {
    try {
      Thread.sleep(POLL.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot wait for the lease: interrupted.", e);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "tapelake-lease");
    thread.setDaemon(true);
    return thread;
  }
}
