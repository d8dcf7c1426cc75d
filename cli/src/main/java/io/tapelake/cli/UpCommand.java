package io.tapelake.cli;

import io.tapelake.deploy.ServiceStatus;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "up",
    description =
        "Starts Kafka, the catalog, Flink, Trino and the console on loopback, and prints their addresses.")
final class UpCommand extends Subcommand {
  @Override
  public Integer call() {
    tapelake.stack().up(tapelake.terminal()::say);

    List<ServiceStatus> services = tapelake.stack().status();
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("service", "healthy", "state", "address", "log"));
      for (ServiceStatus service : services) {
        printer.add(
            Arrays.asList(
                service.service(),
                service.healthy(),
                service.state(),
                service.address(),
                service.log()));
      }
    }
    return services.stream().allMatch(UpCommand::isUp) ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  // Jobs can be submitted to an outside Flink only once `up` has made the topics and tables.
  private static boolean isUp(ServiceStatus service) {
    return service.healthy() || service.state().endsWith("job not started");
  }
}
