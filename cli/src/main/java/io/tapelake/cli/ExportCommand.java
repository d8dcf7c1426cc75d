package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "export", hidden = true)
final class ExportCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
