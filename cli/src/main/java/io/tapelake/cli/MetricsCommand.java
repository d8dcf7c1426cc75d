package io.tapelake.cli;

import io.tapelake.health.Metrics;
import io.tapelake.health.MetricsServer;
import io.tapelake.health.Report;
import io.tapelake.health.Survey;
import java.net.InetAddress;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "metrics",
    description = "Prints the figures of status as Prometheus metrics, or serves them.")
final class MetricsCommand extends Subcommand {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Serves /metrics on this port until stopped. 0 takes any that is free.")
  @Nullable Integer port;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "The address to serve on, with no TLS or password. Default: 127.0.0.1.")
  @Nullable InetAddress bind;

  @Override
  public Integer call() {
    if (port == null ? bind != null : port < 0 || port > 65_535) {
      throw new ParameterException(spec.commandLine(), "Give --port a number from 0 to 65535.");
    }

    // Also when serving, so that a bad setting stops the command and not each scrape.
    Survey survey = StatusCommand.survey(tapelake);
    if (port != null) {
      serve(Objects.requireNonNullElse(bind, InetAddress.getLoopbackAddress()), port);
      return ExitCode.OK;
    }

    Report report = survey.recent();
    try (ResultPrinter printer = new TablePrinter(tapelake.terminal().out())) {
      printer.line(Metrics.text(report).stripTrailing());
    }
    report.notes().forEach(tapelake.terminal()::say);
    return ExitCode.OK;
  }

  private void serve(InetAddress address, int wanted) {
    try (MetricsServer server =
        new MetricsServer(address, wanted, () -> StatusCommand.survey(tapelake).recent())) {
      String host = address.getHostAddress();
      tapelake
          .terminal()
          .say(
              "Serving http://%s:%d/metrics. Stop with Ctrl-C."
                  .formatted(host.contains(":") ? "[" + host + "]" : host, server.port()));
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      tapelake.terminal().say("Stopping.");
    }
  }
}
