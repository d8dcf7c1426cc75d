package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "tca", hidden = true)
final class TcaCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
