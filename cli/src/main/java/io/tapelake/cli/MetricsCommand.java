package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "metrics", hidden = true)
final class MetricsCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
