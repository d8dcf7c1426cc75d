package io.tapelake.console.replay;

import io.tapelake.console.api.Route;
import io.tapelake.console.api.RouteGroup;
import io.tapelake.console.api.Services;
import java.util.List;

/** The routes that {@code replay.yaml} describes. */
public final class ReplayRoutes implements RouteGroup {
  private final MarketRoutes market;

  public ReplayRoutes(Services services) {
    this.market = new MarketRoutes(services);
  }

  @Override
  public String name() {
    return "replay";
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/alerts/{id}", AlertRoutes::alert),
        Route.get("/v1/alerts/{id}/story", AlertRoutes::story),
        Route.get("/v1/alerts/{id}/earlier", AlertRoutes::earlier),
        Route.get("/v1/activity", OrderRoutes::activity),
        Route.get("/v1/fills", OrderRoutes::fills),
        Route.get("/v1/orders", OrderRoutes::life),
        Route.get("/v1/book", market::book),
        Route.get("/v1/replay", market::replay),
        Route.get("/v1/depth", market::depth));
  }
}
