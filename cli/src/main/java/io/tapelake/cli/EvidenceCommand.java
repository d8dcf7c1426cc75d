package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "evidence", hidden = true)
final class EvidenceCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
