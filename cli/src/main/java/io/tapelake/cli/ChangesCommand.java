package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "changes", hidden = true)
final class ChangesCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
