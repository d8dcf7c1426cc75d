package io.tapelake.cli;

import io.tapelake.deploy.Settings;
import io.tapelake.ingest.TopicReplay;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description = {
      "Copies a topic from its start into a separate table, while ingest goes on.",
      "Running it again adds what is new."
    })
final class ReplayCommand extends Subcommand {
  @Parameters(
      paramLabel = "TOPIC",
      description = "A topic such as tapelake.orders.bulk, or a table for all of its topics.")
  String source = "";

  @Option(
      names = "--into",
      required = true,
      paramLabel = "TABLE",
      description = "The table to create or go on with.")
  String table = "";

  @Mixin RateOption rate = new RateOption();

  @Override
  public Integer call() {
    Settings settings = tapelake.home().settings();
    TopicReplay.Result result =
        new TopicReplay(settings.kafka(), settings.catalog(), source)
            .into(table, rate.rowsPerSecond(), tapelake.terminal()::say);
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("table", "rows", "commits"));
      printer.add(List.of(table, result.rows(), result.commits()));
    }

    return ExitCode.OK;
  }
}
