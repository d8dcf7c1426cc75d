package io.tapelake.console.desk;

import io.tapelake.console.api.Route;
import io.tapelake.console.api.RouteGroup;
import io.tapelake.console.api.Services;
import java.util.List;

/** The routes that {@code desk.yaml} describes. */
public final class DeskRoutes implements RouteGroup {
  public DeskRoutes(Services services) {}

  @Override
  public String name() {
    return "desk";
  }

  @Override
  public List<Route> routes() {
    return List.of();
  }
}
