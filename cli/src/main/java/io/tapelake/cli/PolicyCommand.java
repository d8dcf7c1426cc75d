package io.tapelake.cli;

import io.tapelake.events.TapelakeException;
import picocli.CommandLine.Command;

@Command(name = "policy", hidden = true)
final class PolicyCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new TapelakeException("Cannot run `policy`: it is not built.");
  }
}
