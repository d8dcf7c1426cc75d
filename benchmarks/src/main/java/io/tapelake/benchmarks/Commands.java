package io.tapelake.benchmarks;

import io.tapelake.events.TapelakeException;
import picocli.CommandLine;

/** Command lines on which an expected failure is one sentence. */
public final class Commands {
  private Commands() {}

  public static CommandLine of(Object command) {
    return new CommandLine(command)
        .setExecutionExceptionHandler(
            (failure, line, parsed) -> {
              if (!(failure instanceof TapelakeException)) {
                throw failure;
              }

              line.getErr().println(failure.getMessage());
              return 1;
            });
  }
}
