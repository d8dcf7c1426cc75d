package io.tapelake.cli;

import io.tapelake.events.TapelakeException;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.LoadListener;
import io.tapelake.ingest.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "decode",
    description = {
      "Prints a file's events under the tables' column names. Needs no stack.",
      "The table format leaves out empty columns; csv and json have them all."
    })
final class DecodeCommand extends Subcommand {
  @Mixin FileOptions options = new FileOptions();

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Parameters(
      paramLabel = "FILE",
      description = "An ITCH file, FIX log or packet capture, plain or gzipped.")
  Path path;

  @Override
  public Integer call() throws IOException {
    Terminal terminal = tapelake.terminal();
    FeedFile file = options.open(path, terminal);
    LoadListener warnings =
        new LoadListener() {
          @Override
          public void warn(String warning) {
            terminal.say(path + ": " + warning);
          }
        };
    Outcome outcome;
    try (ResultPrinter printer =
        tapelake.format() == Format.TABLE
            ? TablePrinter.sparse(terminal.out())
            : tapelake.printer()) {
      EventPrinter events = new EventPrinter(printer, List.of());
      outcome = file.decode((channel, event) -> events.print(channel.name(), event), warnings);
    }

    Outcomes.warn(terminal, path, outcome);
    terminal.say(
        "Read %d messages: %d events, %d flagged, %d unreadable."
            .formatted(
                outcome.counts().read(),
                outcome.counts().events(),
                outcome.counts().flagged(),
                outcome.counts().unreadable()));
    if (outcome.failure() != null) {
      throw new TapelakeException(outcome.failure());
    }

    return ExitCode.OK;
  }
}
