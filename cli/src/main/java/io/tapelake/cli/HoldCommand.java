package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "hold", hidden = true)
final class HoldCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
