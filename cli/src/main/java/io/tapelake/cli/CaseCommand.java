package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "case", hidden = true)
final class CaseCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
