package io.tapelake.jobjar;

import io.tapelake.alerting.Revision;
import io.tapelake.deploy.ClusterJobs;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Job;
import io.tapelake.events.TapelakeException;
import io.tapelake.jobs.surveil.Surveillance;
import io.tapelake.maintenance.Result;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/**
 * Parses what follows the jar's name in {@code flink run}. It fails by throwing and never exits,
 * since in application mode this runs inside the job manager.
 */
@Command(
    name = "tapelake-jobs.jar",
    description = "Runs one of Tapelake's jobs on a Flink cluster.")
public final class Main {
  private static final int MOST_TASKS = 1024;

  @Option(
      names = "--home",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The folder of the settings. Default: TAPELAKE_HOME, or ~/.tapelake.")
  @Nullable Path home;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      scope = ScopeType.INHERIT,
      description = "Default: archive.parallelism, live.parallelism, or for a batch job Flink's.")
  @Nullable Integer parallelism;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) throws Exception {
    CommandLine line =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .registerConverter(LocalDate.class, Main::date)
            .registerConverter(Integer.class, Main::tasks);
    try {
      new CommandLine.RunLast().execute(line.parseArgs(args));
    } catch (ParameterException e) {
      throw new TapelakeException(
          "Cannot run a job: %s. The jobs are %s; each takes --help."
              .formatted(e.getMessage(), String.join(", ", line.getSubcommands().keySet())));
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  @Command(description = "Copies Kafka to the tables, for ever.")
  void archive(
      @Option(names = "--create-topics", description = "First creates the topics that are missing.")
          boolean createTopics)
      throws Exception {
    ClusterJobs jobs = jobs();
    if (createTopics) {
      jobs.createTopics();
    }

    jobs.run(Job.ARCHIVE, parallelism);
  }

  @Command(description = "Keeps executions, the ledger and the location records current, for ever.")
  void derive() throws Exception {
    if (parallelism != null && parallelism != 1) {
      throw new TapelakeException("Cannot run the derive job with a parallelism other than 1.");
    }

    jobs().run(Job.DERIVE, null);
  }

  @Command(description = "Raises alerts and keeps measures from the live topics, for ever.")
  void live() throws Exception {
    jobs().run(Job.LIVE, parallelism);
  }

  @Command(description = "Runs the detectors over a stored day, and records its alerts.")
  void replay(
      @Option(
              names = "--date",
              required = true,
              paramLabel = "DAY",
              description = "The trading date.")
          LocalDate date) {
    Surveillance.Outcome outcome = jobs().replay(date, parallelism);
    Revision alerts = outcome.revision();
    System.out.printf(
        "%s: %d order events. Alerts: %d raised, %d confirmed, %d changed, %d superseded, %d unchanged.%n",
        date,
        outcome.orderEvents(),
        alerts.raised(),
        alerts.confirmed(),
        alerts.changed(),
        alerts.superseded(),
        alerts.unchanged());
  }

  @Command(description = "Makes the rewrites that are due, as `maintain --only settle,pack,fold`.")
  void compaction(
      @Option(names = "--date", paramLabel = "DAY", description = "Settles only this day.")
          @Nullable LocalDate date,
      @Option(
              names = "--close",
              paramLabel = "DAY",
              description = "Treats this day, and those before it, as closed.")
          @Nullable LocalDate close,
      @Option(names = "--early", description = "Does the coming hour's work, and retries at once.")
          boolean early,
      @Option(
              names = "--scheduled",
              description = "Leaves a day alone while its rows are arriving.")
          boolean scheduled) {
    // Some venues' trading day is ahead of the calendar.
    if (close != null && close.isAfter(LocalDate.now(ZoneOffset.UTC).plusDays(1))) {
      throw new TapelakeException("Cannot close " + close + ": it is after tomorrow.");
    }

    List<Result> results = new ArrayList<>();
    jobs()
        .compact(
            new ClusterJobs.Rewrites(date, close, early, scheduled),
            parallelism,
            System.err::println,
            result -> {
              results.add(result);
              System.out.println(result.outcome() + " " + result.title() + ": " + result.detail());
            });
    if (results.isEmpty()) {
      System.err.println("Nothing is due.");
    }

    List<String> bad = results.stream().filter(Result::isBad).map(Result::title).toList();
    if (!bad.isEmpty()) {
      throw new TapelakeException("Cannot finish the rewrites: " + String.join(", ", bad) + ".");
    }
  }

  private ClusterJobs jobs() {
    return new ClusterJobs(Home.at(home));
  }

  private static LocalDate date(String text) {
    try {
      if (text.matches("(19[7-9]|2[01][0-9])[0-9]-.*")) {
        return LocalDate.parse(text);
      }
    } catch (DateTimeParseException e) {
      // Reported below.
    }

    throw new TypeConversionException(
        "'" + text + "' is not a date from 1970 to 2199, written like 2020-01-30");
  }

  private static Integer tasks(String text) {
    int tasks = text.matches("[0-9]{1,4}") ? Integer.parseInt(text) : 0;
    if (tasks < 1 || tasks > MOST_TASKS) {
      throw new TypeConversionException("'" + text + "' is not a number from 1 to " + MOST_TASKS);
    }

    return tasks;
  }
}
