package io.tapelake.deploy;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.Lake;
import io.tapelake.tables.SchemaChange;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Takes started servers to where rows can be stored and queried.
 *
 * <p>The steps run on a thread of their own, so that a server's death is seen at once even while a
 * client is waiting for it.
 */
final class Readiness {
  private static final long POLL_MILLIS = 200;
  private static final int OUTSIDE_LOOKS = 3;
  private static final Duration REMINDER = Duration.ofSeconds(20);
  // Time for several restarts, now that all that the jobs need is there.
  private static final Duration RECOVERY = Duration.ofSeconds(20);
  // Trino's SERVER_STARTING_UP and NO_NODES_AVAILABLE.
  private static final List<Integer> TRINO_NOT_YET = List.of(65_548, 65_541);

  private final Home home;
  private final Settings settings;
  private final Probes probes;
  private final BlockingQueue<String> news = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> notices = new LinkedBlockingQueue<>();
  private volatile Service awaited = Service.CATALOG;
  private volatile String state = Probes.SILENT;

  Readiness(Home home, Settings settings) {
    this.home = home;
    this.settings = settings;
    this.probes = new Probes(settings);
  }

  /**
   * Reports on the caller's thread.
   *
   * @param done is told of each step as it ends
   * @param slow is told now and then what a long step is waiting for, and of changes to columns
   */
  void await(Consumer<String> done, Consumer<String> slow) {
    FutureTask<Boolean> steps = new FutureTask<>(this::prepare);
    Thread thread = new Thread(steps, "tapelake-up");
    thread.setDaemon(true);
    thread.start();
    long start = System.nanoTime();
    long lastReport = start;
    try {
      while (!steps.isDone() || !news.isEmpty() || !notices.isEmpty()) {
        for (String notice = notices.poll(); notice != null; notice = notices.poll()) {
          slow.accept(notice);
        }

        String line = news.poll(100, TimeUnit.MILLISECONDS);
        long now = System.nanoTime();
        if (line != null) {
          done.accept(line);
          lastReport = now;
        } else if (now - lastReport > REMINDER.toNanos()) {
          slow.accept("Still waiting for " + awaited.title() + " (" + state + ")");
          lastReport = now;
        }

        requireAlive();
        if (Duration.ofNanos(now - start).compareTo(settings.startTimeout()) > 0) {
          throw failure("it is not ready within " + Key.START_TIMEOUT.text() + " (" + state + ")");
        }
      }

      steps.get();
    } catch (ExecutionException e) {
      requireAlive();
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw cause instanceof TapelakeException failure
          ? failure
          : new TapelakeException(
              sentence(Objects.toString(cause.getMessage(), cause.toString())), cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot start the stack: the wait was interrupted.", e);
    } finally {
      steps.cancel(true);
    }
  }

  private boolean prepare() throws InterruptedException, SQLException {
    awaitRunning(Service.CATALOG);
    try (Lake lake = Lake.open(settings.catalog())) {
      AllTables.create(lake);
      remember(lake);
      notices.addAll(new StoreSettings(settings.values()).unusedKeys(lake));
      SchemaChange.declare(settings.columns()).forEach(change -> apply(change, lake));
    }

    news.add("The catalog has the tables");
    awaitRunning(Service.KAFKA);
    Topics.create(settings.kafka(), settings.retention());
    news.add("Kafka has the topics");
    new Policies(home, settings, "cli").applyOrKeep().ifPresent(notices::add);
    awaitRunning(Service.TRINO);
    this.state = "running a first query";
    while (!canQuery()) {
      Thread.sleep(POLL_MILLIS);
    }

    news.add("Trino can query the tables");
    awaitFlink();
    return true;
  }

  /** An outside Flink can be given its jobs only now that the topics and tables exist. */
  private void awaitFlink() throws InterruptedException {
    String outside = settings.isLocal(Service.FLINK) ? Probes.RUNNING : probes.state(Service.FLINK);
    if (outside.equals(Probes.RUNNING) || outside.equals(Probes.SILENT)) {
      awaitRunning(Service.FLINK);
      news.add("Flink is running the archive, derive and live jobs");
    } else {
      notices.add(
          "Flink answers (" + outside + "). Submit the jobs with `flink run tapelake-jobs.jar`.");
    }
  }

  private void remember(Lake lake) {
    try {
      Emergency.remember(home, lake);
    } catch (TapelakeException e) {
      notices.add(e.getMessage() + " `emergency` will not find the tables.");
    }
  }

  // Tags stay in extra until a refused line is mended, so it need not keep the stack down.
  private void apply(SchemaChange change, Lake lake) {
    try {
      notices.addAll(Audits.commit(home, lake, change));
    } catch (TapelakeException e) {
      notices.add(e.getMessage() + " None of that table's column lines was applied.");
    }
  }

  private void awaitRunning(Service service) throws InterruptedException {
    this.awaited = service;
    int looks = 0;
    long start = System.nanoTime();
    for (state = probes.state(service);
        !state.equals(Probes.RUNNING);
        state = probes.state(service)) {
      // An outside server is not starting, but a first handshake can outlast a probe.
      if (!settings.isLocal(service) && ++looks == OUTSIDE_LOOKS) {
        throw failure(state);
      }

      for (Job job : Job.values()) {
        if (state.startsWith(job.failing()) && System.nanoTime() - start > RECOVERY.toNanos()) {
          throw new JobFailure(job, state.substring(job.failing().length()));
        }
      }

      Thread.sleep(POLL_MILLIS);
    }
  }

  private boolean canQuery() throws SQLException {
    String query =
        Arrays.stream(EventTable.values())
            .map(table -> "(SELECT 1 FROM " + table.tableName() + " LIMIT 1)")
            .collect(Collectors.joining(" UNION ALL "));
    try (Connection connection =
            DriverManager.getConnection(settings.trinoUrl(), settings.trinoProperties());
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT count(*) FROM (" + query + ")")) {
      return rows.next();
    } catch (SQLException e) {
      if (TRINO_NOT_YET.contains(e.getErrorCode())) {
        return false;
      }

      throw e;
    }
  }

  private void requireAlive() {
    for (Service service : Service.values()) {
      if (settings.isLocal(service) && !new PidFile(home, service).isAlive()) {
        throw new TapelakeException(
            "Cannot start %s, as its process ended: see %s."
                .formatted(service.title(), home.log(service)));
      }
    }
  }

  private TapelakeException failure(String cause) {
    return new TapelakeException(sentence(cause));
  }

  private String sentence(String cause) {
    Service service = awaited;
    return settings.isLocal(service)
        ? "Cannot start %s: %s; see %s.".formatted(service.title(), cause, home.log(service))
        : "Cannot use %s at %s, which %s names: %s."
            .formatted(service.title(), settings.address(service), service.outsideKey(), cause);
  }

  /** Every server is up, and a job keeps failing. */
  static final class JobFailure extends TapelakeException {
    JobFailure(Job job, String cause) {
      super(
          "The stack is up and can be queried, but the "
              + job.title()
              + " keeps failing: "
              + cause);
    }
  }
}
