package io.tapelake.console.replay;

import io.tapelake.console.api.Route;
import io.tapelake.console.api.RouteGroup;
import io.tapelake.console.api.Services;
import java.util.List;

/** The routes that {@code replay.yaml} describes. */
public final class ReplayRoutes implements RouteGroup {
  public ReplayRoutes(Services services) {}

  @Override
  public String name() {
    return "replay";
  }

  @Override
  public List<Route> routes() {
    return List.of();
  }
}
