package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "dispose", hidden = true)
final class DisposeCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
