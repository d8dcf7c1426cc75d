package io.tapelake.cli;

import io.tapelake.alerting.Revision;
import io.tapelake.alerting.Rules;
import io.tapelake.deploy.Audits;
import io.tapelake.deploy.Settings;
import io.tapelake.detection.Alert;
import io.tapelake.jobs.surveil.Surveillance;
import io.tapelake.queries.Rows;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "surveil",
    description = {
      "Runs the detectors over a stored day, and records its alerts. Running it again adds nothing.",
      "With --parameters or --set it is a back-test, which records nothing."
    })
final class SurveilCommand extends Subcommand {
  @Option(
      names = "--date",
      required = true,
      paramLabel = "DAY",
      description = "The trading date, as 2026-03-02.")
  LocalDate date = LocalDate.EPOCH;

  @Option(
      names = "--parameters",
      paramLabel = "FILE",
      description = "Thresholds to try, over those in rules.properties.")
  @Nullable Path parameters;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "One threshold to try.")
  Map<String, String> changes = new LinkedHashMap<>();

  @Override
  public Integer call() {
    Rules usual = Rules.in(tapelake.home().rulesFile());
    Rules tried = (parameters == null ? usual : usual.with(parameters)).with(changes, "--set");
    Settings settings = tapelake.runningSettings();
    try (ResultPrinter printer = tapelake.printer()) {
      if (parameters == null && changes.isEmpty()) {
        record(settings, date, Audits.rules(tapelake.home(), "cli"), tapelake.terminal(), printer);
      } else {
        print(surveillance(settings).backTest(date, usual.text(), tried.text()), printer);
      }
    }

    return ExitCode.OK;
  }

  static void record(
      Settings settings, LocalDate date, Rules rules, Terminal terminal, Rows report) {
    terminal.say("Running the detectors over " + date + ".");
    Surveillance.Outcome outcome = surveillance(settings).record(date, rules.text());
    if (outcome.orderEvents() == 0) {
      terminal.say("That day has no orders, so there is nothing to judge.");
    }

    Revision revision = outcome.revision();
    report.start(
        List.of(
            "trading_date",
            "order_events",
            "raised",
            "confirmed",
            "changed",
            "superseded",
            "unchanged"));
    report.add(
        List.of(
            date.toString(),
            outcome.orderEvents(),
            revision.raised(),
            revision.confirmed(),
            revision.changed(),
            revision.superseded(),
            revision.unchanged()));
  }

  private static Surveillance surveillance(Settings settings) {
    return new Surveillance(
        settings.kafka(), settings.catalog(), Runtime.getRuntime().availableProcessors());
  }

  private void print(Surveillance.BackTest test, ResultPrinter printer) {
    tapelake
        .terminal()
        .say(
            "Back-test: %d gained, %d lost, %d kept. Nothing was recorded."
                .formatted(test.gained().size(), test.lost().size(), test.kept()));
    printer.start(
        List.of("change", "alert_id", "rule", "score", "owner", "symbol", "start", "summary"));
    test.gained().forEach(alert -> printer.add(row("GAINED", alert)));
    test.lost().forEach(alert -> printer.add(row("LOST", alert)));
  }

  private static List<@Nullable Object> row(String change, Alert alert) {
    return List.of(
        change,
        alert.alertId(),
        alert.rule().ruleName(),
        alert.score(),
        alert.owner(),
        alert.symbol(),
        Instant.EPOCH.plusNanos(alert.startNs()).atOffset(ZoneOffset.UTC),
        alert.summary());
  }
}
