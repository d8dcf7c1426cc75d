package io.tapelake.health;

import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.function.Supplier;

/** Serves {@code /metrics}. Scrapes take turns, and those close together share one survey. */
public final class MetricsServer implements AutoCloseable {
  private static final Duration FRESH = Duration.ofSeconds(5);

  private final HTTPServer server;

  /**
   * Starts serving.
   *
   * @param port 0 for any that is free
   * @param reports if it throws, the scrape fails
   */
  public MetricsServer(InetAddress address, int port, Supplier<Report> reports) {
    PrometheusRegistry registry = new PrometheusRegistry();
    registry.register(new Latest(reports));
    try {
      this.server =
          HTTPServer.builder().inetAddress(address).port(port).registry(registry).buildAndStart();
    } catch (IOException e) {
      throw new TapelakeException(
          "Cannot serve metrics on port "
              + port
              + " of "
              + address.getHostAddress()
              + ": "
              + e.getMessage()
              + ".",
          e);
    }
  }

  public int port() {
    return server.getPort();
  }

  @Override
  public void close() {
    server.close();
  }

  private static final class Latest implements MultiCollector {
    private final Supplier<Report> reports;
    private MetricSnapshots snapshots = MetricSnapshots.of();
    private Deadline stale = Deadline.in(Duration.ZERO);

    Latest(Supplier<Report> reports) {
      this.reports = reports;
    }

    @Override
    public synchronized MetricSnapshots collect() {
      if (stale.hasPassed()) {
        this.snapshots = Metrics.snapshots(reports.get());
        this.stale = Deadline.in(FRESH);
      }
      return snapshots;
    }
  }
}
