package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(
    name = "up",
    description =
        "Starts Kafka, the catalog, Flink and Trino on loopback, and prints their addresses.")
final class UpCommand extends Subcommand {
  @Override
  public Integer call() {
    tapelake.stack().up(tapelake.terminal()::say);
    return StatusCommand.print(tapelake);
  }
}
