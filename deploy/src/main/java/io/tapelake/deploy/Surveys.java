package io.tapelake.deploy;

import io.tapelake.health.Server;
import io.tapelake.health.Survey;
import java.time.Clock;

/** Asks how a home's stack is, for {@code status}, the metrics and the console. */
public final class Surveys {
  private Surveys() {}

  /** With the thresholds as they now are in the settings. */
  public static Survey of(Home home) {
    Settings settings = home.settings();
    return new Survey(
        () -> new LocalStack(home).status().stream().map(Surveys::server).toList(),
        settings::kafka,
        settings::catalog,
        settings.limits(),
        new LakeUpkeep(settings),
        Clock.systemUTC());
  }

  private static Server server(ServiceStatus status) {
    return new Server(
        status.service(), status.healthy(), status.state(), status.address(), status.log());
  }
}
