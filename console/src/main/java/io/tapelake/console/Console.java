package io.tapelake.console;

import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import io.tapelake.console.api.Reply;
import io.tapelake.console.api.Route;
import io.tapelake.console.api.RouteGroup;
import io.tapelake.console.api.Services;
import io.tapelake.console.desk.DeskRoutes;
import io.tapelake.console.replay.ReplayRoutes;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The web server: the API under {@code /v1}, and the pages that use it. */
public final class Console implements AutoCloseable {
  /** Answers anyone, under any host name, and says only that the process is serving. */
  public static final String PROBE = "/livez";

  static final String SESSION = "/v1/session";

  private final List<RouteGroup> groups;
  private final Javalin server;

  /** Starts serving. It reaches no other server until a request needs one. */
  public Console(
      ConsoleSettings settings, Services services, Monitor monitor, InstantSource clock) {
    this.groups =
        List.of(
            new AlertRoutes(),
            new ReplayRoutes(services),
            new DeskRoutes(services),
            new HealthRoutes(monitor, clock));
    this.server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              addRoutes(config.routes, settings, services, clock);
              addErrors(config.routes);
            });
    try {
      server.start(settings.bind(), settings.port());
    } catch (JavalinException e) {
      close();
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }

      throw new TapelakeException(
          "Cannot serve the console on port %d of %s: %s."
              .formatted(
                  settings.port(),
                  settings.bind(),
                  Objects.requireNonNullElse(cause.getMessage(), "the address is not known")),
          e);
    }
  }

  public int port() {
    return server.port();
  }

  @Override
  public void close() {
    groups.forEach(RouteGroup::close);
    server.stop();
  }

  private void addRoutes(
      RoutesConfig router, ConsoleSettings settings, Services services, InstantSource clock) {
    Sites sites = new Sites(settings);
    SignIn signIn = new SignIn(settings, services, clock);
    Guard guard = new Guard(services, sites, signIn, new Trail(services.audit(), clock));
    Description description = new Description();
    List<Route> routes = new ArrayList<>();
    routes.add(Route.get(SESSION, call -> SignIn.me(call.person())));
    routes.add(new Route("DELETE", SESSION, null, call -> signIn.end()));
    routes.add(Route.get("/v1/openapi.json", call -> Reply.json(description.json())));
    description.add("session", routes);
    for (RouteGroup group : groups) {
      description.add(group.name(), group.routes());
      routes.addAll(group.routes());
    }

    router.before(Sites::addHeaders);
    router.get(PROBE, context -> context.result("ok\n"));
    router.post(SESSION, guard::signIn);
    for (Route route : routes) {
      Set<String> parameters = description.queryParameters(route);
      router.addHttpHandler(
          HandlerType.findOrCreate(route.method()),
          route.path(),
          context -> guard.serve(context, route, parameters));
    }

    router.get(
        "*",
        context -> {
          sites.requireOwnHost(context);
          Pages.serve(context);
        });
  }

  private static void addErrors(RoutesConfig router) {
    router.exception(
        HttpResponseException.class, (e, context) -> Errors.send(context, Pages.notFound()));
    router.exception(
        Exception.class,
        (e, context) -> {
          // Most often, the client has gone.
          if (!(e instanceof IOException && context.res().isCommitted())) {
            Errors.send(context, Errors.refusal(e));
          }
        });
  }
}
