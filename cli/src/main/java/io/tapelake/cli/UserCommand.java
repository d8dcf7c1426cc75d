package io.tapelake.cli;

import io.tapelake.events.TapelakeException;
import picocli.CommandLine.Command;

@Command(name = "user", hidden = true)
final class UserCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new TapelakeException("Cannot run `user`: it is not built.");
  }
}
