package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "reconcile", hidden = true)
final class ReconcileCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
