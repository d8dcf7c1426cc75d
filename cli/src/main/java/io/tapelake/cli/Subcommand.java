package io.tapelake.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** A command under {@code tapelake}. It returns the exit status. */
abstract class Subcommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @ParentCommand
  Tapelake tapelake;
}
