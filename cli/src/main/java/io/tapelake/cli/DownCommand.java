package io.tapelake.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(name = "down", description = "Stops the local stack. Its data stays in the home.")
final class DownCommand extends Subcommand {
  @Override
  public Integer call() {
    tapelake.stack().down(tapelake.terminal()::say);
    return ExitCode.OK;
  }
}
