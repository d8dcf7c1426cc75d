package io.tapelake.cli;

import io.tapelake.deploy.Settings;
import io.tapelake.tables.Lake;
import io.tapelake.withdrawal.Part;
import io.tapelake.withdrawal.Request;
import io.tapelake.withdrawal.Request.Consent;
import io.tapelake.withdrawal.Withdrawal;
import io.tapelake.withdrawal.Withdrawals;
import io.tapelake.withdrawal.Withdrawer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "withdraw",
    description = {
      "Takes back a mistaken load, so that it can be loaded again.",
      "Records who and why, and keeps the snapshots before it. If it is stopped, run it again."
    })
final class WithdrawCommand extends Subcommand {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final List<String> PART_COLUMNS =
      List.of("input", "channel", "channel_date", "orders", "market_data", "dead_letters");
  private static final List<String> LIST_COLUMNS =
      List.of(
          "withdrawal_id",
          "started_at",
          "finished_at",
          "withdrawn_by",
          "reason",
          "request",
          "orders",
          "market_data",
          "dead_letters",
          "tag");

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The path that was loaded. The file need not exist any more.")
  private @Nullable Path file;

  @Option(
      names = "--channel",
      paramLabel = "NAME",
      description = "Only this channel of FILE, or without FILE all that the channel holds.")
  private @Nullable String channel;

  @Option(
      names = "--date",
      paramLabel = "YYYY-MM-DD",
      description = "Only this day, which is the trading_date of the load's receipts.")
  private @Nullable LocalDate date;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why. It is recorded.")
  String reason = "";

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "Who. Default: the operating system's user.")
  String by = System.getProperty("user.name");

  @Option(
      names = "--all-loads",
      description = "Takes every load of a path that was loaded into different channels or days.")
  boolean allLoads;

  @Option(
      names = "--with-dependents",
      description = "Also takes the loads that skipped messages because this one had them.")
  boolean withDependents;

  @Option(names = "--dry-run", description = "Prints what would be removed, and changes nothing.")
  boolean dryRun;

  @Option(names = "--list", description = "Prints the past withdrawals.")
  boolean list;

  @Override
  public Integer call() {
    requireSoundUsage();
    Settings settings = tapelake.runningSettings();
    if (list) {
      list(Withdrawals.read(settings.catalog()).all());
      return ExitCode.OK;
    }

    Terminal terminal = tapelake.terminal();
    Duration patience = PATIENCE.plus(settings.commitInterval());
    try (Withdrawer withdrawer =
        new Withdrawer(settings.kafka(), settings.catalog(), patience, terminal::say)) {
      if (dryRun) {
        print(withdrawer.plan(request()));
        terminal.say("Nothing was changed.");
      } else {
        Withdrawal withdrawal = withdraw(settings, withdrawer);
        print(withdrawal.parts());
        terminal.say("Withdrawal " + withdrawal.id() + " has finished.");
        for (String table : withdrawal.tables()) {
          terminal.say(
              "As it was before: SELECT * FROM %s FOR VERSION AS OF '%s'"
                  .formatted(table, withdrawal.tag()));
        }
      }
    }

    return ExitCode.OK;
  }

  private Withdrawal withdraw(Settings settings, Withdrawer withdrawer) {
    try (Lake lake = Lake.open(settings.catalog())) {
      Removals removals = new Removals(tapelake, lake, by, reason);
      Withdrawal withdrawal = withdrawer.withdraw(request(), by, reason);
      for (String table : withdrawal.tables()) {
        removals.record(
            table,
            "withdrawal %d of %s, whose rows stay under the tag %s"
                .formatted(withdrawal.id(), withdrawal.request(), withdrawal.tag()));
      }

      return withdrawal;
    }
  }

  private void requireSoundUsage() {
    boolean names = file != null || channel != null;
    if (list) {
      if (names || date != null || !reason.isEmpty() || allLoads || withDependents || dryRun) {
        throw misuse("--list shows all withdrawals, and goes with nothing else.");
      }
    } else if (!names) {
      throw misuse("Name a FILE, or a --channel and its --date.");
    } else if (!dryRun && reason.isBlank()) {
      throw misuse("Say why with --reason, or see the plan with --dry-run.");
    } else if (by.isBlank()) {
      throw misuse("--by needs a name.");
    }
  }

  private CommandLine.ParameterException misuse(String message) {
    return new CommandLine.ParameterException(spec.commandLine(), message);
  }

  private Request request() {
    Set<Consent> consents = EnumSet.noneOf(Consent.class);
    if (allLoads) {
      consents.add(Consent.ALL_LOADS);
    }

    if (withDependents) {
      consents.add(Consent.WITH_DEPENDENTS);
    }

    return new Request(file, channel, date, consents);
  }

  private void print(List<Part> parts) {
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(PART_COLUMNS);
      for (Part part : parts) {
        if (part.input() != null) {
          printer.add(
              Arrays.asList(
                  part.input(),
                  part.channel(),
                  part.day(),
                  part.orders(),
                  part.marketData(),
                  part.deadLetters()));
        }
      }
    }
  }

  private void list(List<Withdrawal> withdrawals) {
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(LIST_COLUMNS);
      for (Withdrawal each : withdrawals) {
        Instant finishedAt = each.finishedAt();
        printer.add(
            Arrays.asList(
                each.id(),
                each.startedAt().atOffset(ZoneOffset.UTC),
                finishedAt == null ? null : finishedAt.atOffset(ZoneOffset.UTC),
                each.by(),
                each.reason(),
                each.request(),
                each.parts().stream().mapToLong(Part::orders).sum(),
                each.parts().stream().mapToLong(Part::marketData).sum(),
                each.parts().stream().mapToLong(Part::deadLetters).sum(),
                each.tables().isEmpty() ? null : each.tag()));
      }
    }
  }
}
