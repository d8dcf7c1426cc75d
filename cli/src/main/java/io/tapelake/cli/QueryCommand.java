package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "query", hidden = true)
final class QueryCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
