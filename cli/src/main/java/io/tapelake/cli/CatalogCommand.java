package io.tapelake.cli;

import io.tapelake.events.TapelakeException;
import picocli.CommandLine.Command;

@Command(name = "catalog", hidden = true)
final class CatalogCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new TapelakeException("Cannot run `catalog`: it is not built.");
  }
}
