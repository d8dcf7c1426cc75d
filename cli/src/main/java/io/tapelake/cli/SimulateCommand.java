package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "simulate", hidden = true)
final class SimulateCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
