package io.tapelake.cli;

import io.tapelake.compaction.Disposal;
import io.tapelake.compaction.Disposer;
import io.tapelake.compaction.Disposer.WithdrawalTags;
import io.tapelake.compaction.Hold;
import io.tapelake.deploy.RetentionSettings;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.maintenance.Lease;
import io.tapelake.tables.Lake;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "dispose",
    description = {
      "Removes the records that are older than retention.records, and the snapshots and tags that have them. This cannot be undone.",
      "Stops at the first day that is held. If it is stopped, run it again."
    })
final class DisposeCommand extends Subcommand {
  private static final List<String> COLUMNS =
      List.of("table", "first_kept_day", "rows", "snapshots", "tags", "still_in");

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  @Option(
      names = "--before",
      paramLabel = "YYYY-MM-DD",
      description = "The first day to keep, if earlier than retention.records allows.")
  private @Nullable LocalDate before;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why the records go. It is kept.")
  String reason = "";

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "Who disposes of them. Default: the operating system's user.")
  String by = System.getProperty("user.name");

  @Option(
      names = "--with-withdrawals",
      description = "Also removes the tags of later withdrawals, and so the withdrawn rows.")
  boolean withWithdrawals;

  @Option(names = "--dry-run", description = "Prints what would go, and changes nothing.")
  boolean dryRun;

  @Override
  public Integer call() {
    if (!dryRun && (reason.isBlank() || by.isBlank())) {
      throw new ParameterException(
          spec.commandLine(), "Say why with --reason, or see the plan with --dry-run.");
    }

    Settings settings = tapelake.runningSettings();
    RetentionSettings retention = new RetentionSettings(settings);
    LocalDate day = firstKeptDay(retention.firstKeptDay(Instant.now()));
    try (Lake lake = Lake.open(settings.catalog())) {
      Disposer disposer =
          new Disposer(
              lake,
              retention.policy(),
              withWithdrawals ? WithdrawalTags.REMOVE : WithdrawalTags.KEEP);
      if (dryRun) {
        print(disposer.plan(day));
      } else {
        Lease.Terms terms = Lease.Terms.ofThisProcess(Lease.USUAL_WAIT, tapelake.terminal()::say);
        Lease.holding(lake, "dispose", terms, () -> print(dispose(lake, disposer, day)));
      }
    }

    return ExitCode.OK;
  }

  private Disposal dispose(Lake lake, Disposer disposer, LocalDate day) {
    Removals removals = new Removals(tapelake, lake, by, reason);
    Disposal disposal = disposer.dispose(day, by, reason);
    for (Disposal.Part part : disposal.parts()) {
      if (part.rows() > 0 || part.snapshots() > 0) {
        removals.record(
            part.table(),
            "disposed of %d rows before %s, and %d snapshots"
                .formatted(part.rows(), disposal.firstKeptDay(), part.snapshots()));
      }
    }

    return disposal;
  }

  private LocalDate firstKeptDay(LocalDate latest) {
    if (before != null && before.isAfter(latest)) {
      throw new TapelakeException(
          "Cannot dispose of the days before %s: retention.records keeps those from %s."
              .formatted(before, latest));
    }

    return before == null ? latest : before;
  }

  /** Returns the last thing that it said. */
  private String print(Disposal disposal) {
    LocalDate day = disposal.firstKeptDay();
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(COLUMNS);
      for (Disposal.Part part : disposal.parts()) {
        printer.add(
            Arrays.asList(
                part.table(), day, part.rows(), part.snapshots(), part.tags(), part.stillIn()));
      }
    }

    Terminal terminal = tapelake.terminal();
    for (Hold hold : disposal.holds()) {
      terminal.say("Hold %s keeps the days from %s.".formatted(hold.name(), hold.days().first()));
    }

    if (disposal.parts().stream().anyMatch(part -> !part.stillIn().isEmpty())) {
      terminal.say("The old records stay in the store for as long as what is under still_in does.");
    }

    String done = dryRun ? "Nothing was changed." : "Disposed of the records before " + day + ".";
    String outcome =
        disposal.isEmpty() ? "There is nothing to dispose of before " + day + "." : done;
    terminal.say(outcome);
    return outcome;
  }
}
