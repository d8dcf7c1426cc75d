package io.tapelake.cli;

import io.tapelake.access.Engine;
import io.tapelake.access.Exposure;
import io.tapelake.access.Policy;
import io.tapelake.deploy.Policies;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "policy", description = "Checks, applies and shows the access policy.")
final class PolicyCommand extends Subcommand {
  enum Part {
    FILE,
    ENGINES,
    TABLES
  }

  @Override
  public Integer call() {
    return show(Part.FILE);
  }

  @Command(name = "check", description = "Checks a policy file, and changes nothing.")
  int check(
      @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: the home's.")
          @Nullable Path draft) {
    tapelake.terminal().say("The policy is good: " + size(policies().check(draft)) + ".");
    return ExitCode.OK;
  }

  @Command(name = "apply", description = "Puts a policy file into force, and records the change.")
  int apply(
      @Parameters(
              paramLabel = "FILE",
              arity = "0..1",
              description = "It replaces the home's policy.yaml. Default: that file.")
          @Nullable Path draft) {
    tapelake.terminal().say("Applied the policy: " + size(policies().apply(draft)) + ".");
    return ExitCode.OK;
  }

  @Command(name = "show", description = "Shows the policy. `user list` shows its people.")
  int show(
      @Parameters(
              paramLabel = "PART",
              defaultValue = "file",
              description = "file (the default), engines, or tables for each column's mask.")
          Part part) {
    Policy policy = policies().check(null);
    try (ResultPrinter printer = tapelake.printer()) {
      switch (part) {
        case FILE -> policy.text().lines().forEach(line -> printer.line(Texts.visible(line)));
        case ENGINES -> {
          printer.start(List.of("engine", "read", "write"));
          for (Engine engine : policy.engines()) {
            boolean lacksAudit = engine.write().all() && !engine.mayWrite("audit");
            printer.add(
                Arrays.asList(
                    engine.name(),
                    engine.read().toString(),
                    engine.write() + (lacksAudit ? " but audit" : "")));
          }
        }
        case TABLES -> {
          printer.start(List.of("table", "rows", "column", "mask"));
          policy.tables().forEach((table, exposure) -> columns(printer, table, exposure));
        }
      }
    }

    return ExitCode.OK;
  }

  @Command(name = "export", description = "Writes the plugin and the rules for an outside Trino.")
  int export(
      @Parameters(paramLabel = "DIR") Path folder,
      @Option(
              names = "--etc",
              paramLabel = "PATH",
              defaultValue = "/etc/trino",
              description = "Where Trino will see DIR/etc. Default: /etc/trino.")
          String etc,
      @Option(
              names = "--audit-spool",
              paramLabel = "PATH",
              defaultValue = "/var/spool/tapelake",
              description = "Where Trino is to leave audit events. Default: /var/spool/tapelake.")
          String spool) {
    policies().export(folder, etc, spool);
    tapelake.terminal().say("Wrote etc and plugin in " + folder + ". etc holds secrets.");
    return ExitCode.OK;
  }

  private static void columns(ResultPrinter printer, String table, Exposure exposure) {
    String rows = word(exposure.rows());
    if (exposure.columns().isEmpty()) {
      printer.add(Arrays.asList(table, rows, null, null));
    }

    exposure
        .columns()
        .forEach((column, mask) -> printer.add(Arrays.asList(table, rows, column, word(mask))));
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String size(Policy policy) {
    return "roles %d, users %d, engines %d"
        .formatted(policy.roles().size(), policy.people().size(), policy.engines().size());
  }

  private Policies policies() {
    return new Policies(tapelake.home());
  }
}
