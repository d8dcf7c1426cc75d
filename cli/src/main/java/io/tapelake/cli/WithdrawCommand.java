package io.tapelake.cli;

import picocli.CommandLine.Command;

@Command(name = "withdraw", hidden = true)
final class WithdrawCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new UnsupportedOperationException("Not built yet");
  }
}
