package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "storage", hidden = true)
final class StorageCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
