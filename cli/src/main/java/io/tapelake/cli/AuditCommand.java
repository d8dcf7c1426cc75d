package io.tapelake.cli;

import io.tapelake.events.TapelakeException;
import picocli.CommandLine.Command;

@Command(name = "audit", hidden = true)
final class AuditCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new TapelakeException("Cannot run `audit`: it is not built.");
  }
}
