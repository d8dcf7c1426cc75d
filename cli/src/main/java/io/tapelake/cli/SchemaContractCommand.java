package io.tapelake.cli;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.contract.Contract;
import io.tapelake.events.contract.ContractRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "contract",
    description = "Lists the registered versions of the Kafka contract, or one version's columns.")
final class SchemaContractCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @ParentCommand
  SchemaCommand schema;

  @Parameters(paramLabel = "VERSION", arity = "0..1")
  @Nullable Integer version;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Writes the version's protobuf descriptor set and its columns there instead.")
  @Nullable Path out;

  @Override
  public Integer call() {
    Tapelake tapelake = schema.tapelake;
    if (version == null && out != null) {
      tapelake.terminal().say("Cannot write a contract out without its VERSION.");
      return ExitCode.USAGE;
    }

    ContractRegistry registry = new ContractRegistry(tapelake.runningSettings().kafka());
    try (ResultPrinter printer = tapelake.printer()) {
      if (version == null) {
        printVersions(registry.versions(), printer);
      } else if (out == null) {
        printer.start(List.of("table", "column", "type"));
        find(registry, version)
            .columns()
            .lines()
            .forEach(line -> printer.add(Arrays.asList((Object[]) line.split("[. ]", 3))));
      } else {
        write(find(registry, version), out, printer);
      }
    }

    return ExitCode.OK;
  }

  private static void printVersions(List<Contract> versions, ResultPrinter printer) {
    printer.start(List.of("version", "columns", "this_release"));
    for (Contract contract : versions) {
      List<String> conflicts = Contract.current().conflictsWith(contract);
      String verdict = contract.version() == Contract.current().version() ? "same" : "compatible";
      printer.add(
          Arrays.asList(
              contract.version(),
              contract.columns().lines().count(),
              conflicts.isEmpty() ? verdict : "conflicts: " + String.join("; ", conflicts)));
    }
  }

  private static Contract find(ContractRegistry registry, int version) {
    return registry.versions().stream()
        .filter(contract -> contract.version() == version)
        .findFirst()
        .orElseThrow(
            () ->
                new TapelakeException(
                    "Cannot find contract version %s in topic %s."
                        .formatted(version, registry.topic())));
  }

  private static void write(Contract contract, Path folder, ResultPrinter printer) {
    Path descriptor = folder.resolve("contract-" + contract.version() + ".binpb");
    Path columns = folder.resolve("contract-" + contract.version() + ".columns");
    try {
      Files.createDirectories(folder);
      Files.write(descriptor, contract.descriptorSet());
      Files.writeString(columns, contract.columns());
    } catch (IOException e) {
      throw new TapelakeException("Cannot write the contract to " + folder + ": " + e + ".", e);
    }

    printer.start(List.of("file"));
    printer.add(Arrays.asList(descriptor.toString()));
    printer.add(Arrays.asList(columns.toString()));
  }
}
