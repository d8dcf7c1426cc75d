package io.tapelake.cli;

import io.tapelake.deploy.ServiceStatus;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "status",
    description = "Shows each service's health. Exits with 1 if any is unwell.")
final class StatusCommand extends Subcommand {
  @Override
  public Integer call() {
    return print(tapelake);
  }

  static int print(Tapelake tapelake) {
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

    return services.stream().allMatch(ServiceStatus::healthy) ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
