package io.tapelake.deploy;

import io.tapelake.audit.Audit;
import io.tapelake.audit.AuditEvent;
import io.tapelake.audit.Scans;
import io.tapelake.compaction.Compaction;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.Topics;
import io.tapelake.jobs.BatchCluster;
import io.tapelake.jobs.surveil.Surveillance;
import io.tapelake.maintenance.Lease;
import io.tapelake.maintenance.Request;
import io.tapelake.maintenance.Result;
import io.tapelake.tables.Lake;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Runs a home's jobs on the cluster of the {@code flink run} that started this program.
 *
 * <p>Settings travel inside the operators. None goes into Flink's configuration or the job's
 * parameters, which its web pages and logs show. A parallelism of null is the usual one.
 */
public final class ClusterJobs {
  // As many as there can be shards. A savepoint keeps the number that its job began with.
  private static final int MOST_TASKS = 1024;

  private final Home home;
  private final Settings settings;

  public ClusterJobs(Home home) {
    if (!Files.isDirectory(home.path())) {
      throw new TapelakeException("Cannot use " + home + " as a home: there is no such folder.");
    }

    this.home = home;
    this.settings = home.settings();
  }

  /** Creates the topics that are missing, as {@code up} does. */
  public void createTopics() {
    Topics.create(settings.kafka(), settings.retention());
  }

  /** Returns at once under {@code flink run -d}, and otherwise when the job ends. */
  public void run(Job job, @Nullable Integer parallelism) throws Exception {
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    // Closing it commits any change of the thresholds to the audit table.
    try (Audit audit = Audits.open(home, Job.AUDIT_SOURCE)) {
      add(job, parallelism, environment);
    }

    environment.execute(job.flinkName());
  }

  /** Does what {@code surveil} does. */
  public Surveillance.Outcome replay(LocalDate date, @Nullable Integer parallelism) {
    try (Audit audit = Audits.open(home, Job.AUDIT_SOURCE)) {
      Map<String, String> details = Map.of("arguments", "--date " + date);
      AuditEvent run =
          new AuditEvent(Audits.operator(), "RUN", "replay", AuditEvent.Outcome.FAILED, details);
      Scans scans = Scans.watch();
      try {
        Surveillance.Outcome outcome =
            new Surveillance(
                    settings.kafka(),
                    settings.catalog(),
                    BatchCluster.OF_CLIENT,
                    tasks(parallelism))
                .record(date, Audits.rules(home, Job.AUDIT_SOURCE).text());
        run = run.with(AuditEvent.Outcome.ALLOWED);
        return outcome;
      } finally {
        audit.record(scans.addTo(run));
      }
    }
  }

  /** Makes the rewrites that are due, as a run of {@code maintain} that keeps to them. */
  public void compact(
      Rewrites wanted,
      @Nullable Integer parallelism,
      Consumer<String> progress,
      Consumer<Result> results) {
    int tasks = tasks(parallelism);
    Lease.Terms terms = Lease.Terms.ofThisProcess(Lease.USUAL_WAIT, progress);
    try (Lake lake = Lake.open(settings.catalog())) {
      Duties.rewrites(
              home, lake, terms, wanted.scheduled(), how -> Compaction.onCluster(lake, how, tasks))
          .run(
              new Request(
                  Set.copyOf(Duties.REWRITES), wanted.day(), wanted.closed(), wanted.early()),
              results);
    }
  }

  /** The options of {@code maintain} that bear on rewrites. */
  public record Rewrites(
      @Nullable LocalDate day, @Nullable LocalDate closed, boolean early, boolean scheduled) {}

  void add(Job job, @Nullable Integer parallelism, StreamExecutionEnvironment environment) {
    ReadableConfig given = environment.getConfiguration();
    // `status` finds a job by its name.
    Configuration config = new Configuration().set(PipelineOptions.NAME, job.flinkName());
    if (given.getOptional(RestartStrategyOptions.RESTART_STRATEGY).isEmpty()) {
      Job.restartForEver(config);
    }

    unlessGiven(given, config, PipelineOptions.MAX_PARALLELISM, MOST_TASKS);
    if (job == Job.LIVE) {
      if (given.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY).isEmpty()) {
        throw new TapelakeException(
            "Cannot run the live job with nowhere to keep its state: set Flink's %s."
                .formatted(CheckpointingOptions.CHECKPOINTS_DIRECTORY.key()));
      }

      unlessGiven(given, config, StateBackendOptions.STATE_BACKEND, "rocksdb");
      unlessGiven(
          given,
          config,
          CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
          ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
      // With less, a restore would count some fills twice in the positions.
      config.set(
          CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    }

    environment.configure(config);
    job.addTo(environment, home, settings, parallelism);
  }

  private static <T> void unlessGiven(
      ReadableConfig given, Configuration config, ConfigOption<T> option, T value) {
    if (given.getOptional(option).isEmpty()) {
      config.set(option, value);
    }
  }

  private static int tasks(@Nullable Integer parallelism) {
    return parallelism == null
        ? Math.max(1, StreamExecutionEnvironment.getExecutionEnvironment().getParallelism())
        : parallelism;
  }
}
