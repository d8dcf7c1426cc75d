package io.tapelake.cli;

import io.tapelake.deploy.Duties;
import io.tapelake.events.TapelakeException;
import io.tapelake.maintenance.Lease;
import io.tapelake.maintenance.Maintenance;
import io.tapelake.maintenance.Request;
import io.tapelake.maintenance.Result;
import io.tapelake.tables.Lake;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "maintain",
    description = {
      "Runs the maintenance that is due, once: checks of closed days, rewrites, derived tables,"
          + " retention and clean-up.",
      "It is safe to kill. Exits with 1 if a task fails, or waits after a failure."
    })
final class MaintainCommand extends Subcommand {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  @Option(names = "--dry-run", description = "Prints what is due, and writes nothing.")
  boolean dryRun;

  @Option(
      names = "--only",
      paramLabel = "NAME",
      split = ",",
      description = "Runs only tasks of this name, such as reconcile or pack. May be repeated.")
  Set<String> only = new LinkedHashSet<>();

  @Option(names = "--date", paramLabel = "DAY", description = "Runs only the tasks of this day.")
  @Nullable LocalDate date;

  @Option(
      names = "--close",
      paramLabel = "DAY",
      description = "Treats this day, and those before it, as closed.")
  @Nullable LocalDate close;

  @Option(
      names = "--early",
      description =
          "Does now the rewrites and refreshes of the coming hour, and retries failed tasks without"
              + " waiting.")
  boolean early;

  @Option(
      names = "--scheduled",
      description =
          "For cron: leaves a day alone while its rows are still arriving, as the local stack's"
              + " schedule does.")
  boolean scheduled;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description = "How long to wait for another run to end. Default: ${DEFAULT-VALUE}.")
  int waitSeconds = (int) Lease.USUAL_WAIT.toSeconds();

  @Option(
      names = "--accept",
      paramLabel = "DAY",
      description =
          "Runs nothing, and lets the differences of this day's failed reconcile stand. Needs"
              + " --reason.")
  @Nullable LocalDate accept;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why they are accepted.")
  String reason = "";

  @Override
  public Integer call() {
    checkOptions();
    Lease.Terms terms =
        Lease.Terms.ofThisProcess(Duration.ofSeconds(waitSeconds), tapelake.terminal()::say);
    List<Result> results = new ArrayList<>();
    try (Lake lake = connect()) {
      Maintenance maintenance =
          scheduled
              ? Duties.scheduled(tapelake.home(), lake, terms)
              : Duties.maintenance(tapelake.home(), lake, terms);
      List<String> names = maintenance.taskNames();
      for (String name : only) {
        require(
            names.contains(name),
            "There is no task '" + name + "'. The tasks are " + String.join(", ", names) + ".");
      }

      try (ResultPrinter printer = tapelake.printer()) {
        printer.start(List.of("task", "subject", "day", "outcome", "seconds", "detail"));
        run(
            maintenance,
            result -> {
              results.add(result);
              print(result, printer);
            });
      }
    }

    if (results.isEmpty()) {
      tapelake.terminal().say("Nothing is due.");
    }

    return results.stream().anyMatch(Result::isBad) ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private void run(Maintenance maintenance, Consumer<Result> results) {
    Request request = new Request(only, date, close, early);
    if (accept != null) {
      results.accept(maintenance.accept(accept, reason));
    } else if (dryRun) {
      maintenance.plan(request, results);
    } else {
      maintenance.run(request, results);
    }
  }

  private void print(Result result, ResultPrinter printer) {
    long millis = Duration.between(result.startedAt(), result.endedAt()).toMillis();
    printer.add(
        Arrays.asList(
            result.task(),
            result.subject(),
            result.day(),
            result.outcome().name(),
            dryRun ? null : BigDecimal.valueOf(millis, 3).setScale(1, RoundingMode.HALF_UP),
            result.detail()));
    // A table is aligned once it is whole. A program should have each row even if this is killed.
    if (tapelake.format() != Format.TABLE) {
      printer.flush();
    }
  }

  // Most tasks need neither Trino nor the jobs, so the whole stack is not insisted on.
  private Lake connect() {
    try {
      return Lake.open(tapelake.home().settings().catalog());
    } catch (TapelakeException e) {
      tapelake.stack().requireRunning();
      throw e;
    }
  }

  private void checkOptions() {
    require(waitSeconds >= 0, "--wait cannot be negative.");
    // Some venues' trading day is ahead of the calendar.
    require(
        close == null || !close.isAfter(LocalDate.now(ZoneOffset.UTC).plusDays(1)),
        "--close takes no day after tomorrow.");
    require((accept == null) == reason.isBlank(), "--accept and --reason go together.");
    require(reason.length() <= 1000, "--reason takes at most 1,000 characters.");
    require(
        accept == null || (!dryRun && !early && close == null && date == null && only.isEmpty()),
        "--accept does not go with --dry-run, --early, --close, --date or --only.");
  }

  private void require(boolean isSo, String otherwise) {
    if (!isSo) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }
}
