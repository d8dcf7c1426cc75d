package io.tapelake.cli;

import io.tapelake.events.TapelakeException;
import picocli.CommandLine.Command;

@Command(name = "console", hidden = true)
final class ConsoleCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new TapelakeException("Cannot run `console`: it is not built.");
  }
}
