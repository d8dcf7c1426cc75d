package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "emergency", hidden = true)
final class EmergencyCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
