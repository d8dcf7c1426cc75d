package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "book", hidden = true)
final class BookCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
