package io.tapelake.cli;

import io.tapelake.deploy.Provisioning;
import io.tapelake.provisioning.Change;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "catalog",
    description = "Sets up an outside catalog.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = CatalogCommand.Provision.class)
final class CatalogCommand extends Subcommand {
  @Override
  public Integer call() {
    new CommandLine(this).usage(tapelake.terminal().err());
    return ExitCode.USAGE;
  }

  @Command(
      name = "provision",
      description =
          "Makes the catalog, principals, roles, grants and tables in Apache Polaris, and revokes"
              + " what the policy does not give. It is safe to repeat.")
  static final class Provision implements Callable<Integer> {
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    @ParentCommand
    CatalogCommand parent;

    @Option(names = "--dry-run", description = "Prints the changes, and makes none.")
    boolean dryRun;

    @Override
    public Integer call() {
      Tapelake tapelake = parent.tapelake;
      Provisioning provisioning = new Provisioning(tapelake.home());
      try (ResultPrinter printer = tapelake.printer()) {
        printer.start(List.of("action", "object", "before", "after"));
        Consumer<Change> print =
            change ->
                printer.add(
                    Arrays.asList(
                        change.action().name(),
                        change.object(),
                        change.before().isEmpty() ? null : change.before(),
                        change.after().isEmpty() ? null : change.after()));
        if (dryRun) {
          provisioning.plan(print, tapelake.terminal()::say);
        } else {
          provisioning.apply(print, tapelake.terminal()::say);
        }
      }

      return ExitCode.OK;
    }
  }
}
