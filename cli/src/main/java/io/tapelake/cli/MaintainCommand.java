package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "maintain", hidden = true)
final class MaintainCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
