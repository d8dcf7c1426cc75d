package io.tapelake.cli;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The limit on a backfill's speed. */
final class RateOption {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  private long rowsPerSecond = Long.MAX_VALUE;

  @Option(
      names = "--rate",
      paramLabel = "ROWS",
      description = "The most new rows a second. Default: no limit.")
  void rate(long rows) {
    if (rows < 1) {
      throw new ParameterException(
          command.commandLine(), "Cannot use --rate " + rows + ": give 1 or more.");
    }

    this.rowsPerSecond = rows;
  }

  long rowsPerSecond() {
    return rowsPerSecond;
  }
}
