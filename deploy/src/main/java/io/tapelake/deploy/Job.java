package io.tapelake.deploy;

import io.tapelake.jobs.ArchiveJob;
import io.tapelake.jobs.DeriveJob;
import io.tapelake.jobs.live.LiveJob;
import io.tapelake.jobs.live.LiveSettings;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The jobs that run for ever, the more important first. */
public enum Job {
  ARCHIVE(ArchiveJob.NAME),
  DERIVE(DeriveJob.NAME),
  LIVE(LiveJob.NAME);

  static final String AUDIT_SOURCE = "flink";

  private final String flinkName;

  Job(String flinkName) {
    this.flinkName = flinkName;
  }

  /** This strategy never gives up unless it is told to. */
  static Configuration restartForEver(Configuration config) {
    return config
        .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
        .set(
            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_INITIAL_BACKOFF,
            Duration.ofMillis(500))
        .set(
            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
            Duration.ofSeconds(5));
  }

  /** Adds the job's operators. A parallelism of null is the one in the settings. */
  void addTo(
      StreamExecutionEnvironment environment,
      Home home,
      Settings settings,
      @Nullable Integer parallelism) {
    switch (this) {
      case ARCHIVE ->
          new ArchiveJob(
                  settings.kafka(),
                  settings.catalog(),
                  settings.commitInterval(),
                  Objects.requireNonNullElse(parallelism, settings.archiveParallelism()))
              .addTo(environment);
      case DERIVE -> new DeriveJob(settings.catalog()).addTo(environment);
      case LIVE -> {
        int tasks = Objects.requireNonNullElse(parallelism, settings.live().parallelism());
        LiveSettings live = settings.live().with(Audits.rules(home, AUDIT_SOURCE).text(), tasks);
        new LiveJob(settings.kafka(), settings.catalog(), live).addTo(environment);
      }
    }
  }

  String flinkName() {
    return flinkName;
  }

  /** The name in a sentence, without an article. */
  String title() {
    return name().toLowerCase(Locale.ROOT) + " job";
  }

  /** What a state starts with, before the cause. */
  String failing() {
    return title() + " failing: ";
  }
}
