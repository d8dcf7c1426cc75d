package io.tapelake.cli;

import io.tapelake.deploy.Surveys;
import io.tapelake.health.Report;
import io.tapelake.health.Survey;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description =
        "Shows the health of the services, tables, feeds, channels and maintenance. Exits with 1 if a threshold is passed.")
final class StatusCommand extends Subcommand {
  @Option(
      names = "--all",
      description =
          "Lists every channel and open gap, not only the recent ones. It reads all receipts.")
  boolean all;

  @Override
  public Integer call() {
    Survey survey = survey(tapelake);
    Report report = all ? survey.all() : survey.recent();
    ReportPrinter.print(report, tapelake.format(), tapelake.terminal().out());
    report.notes().forEach(tapelake.terminal()::say);
    return report.isHealthy() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  static Survey survey(Tapelake tapelake) {
    return Surveys.of(tapelake.home());
  }
}
