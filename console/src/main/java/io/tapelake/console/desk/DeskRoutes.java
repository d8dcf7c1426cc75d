package io.tapelake.console.desk;

import io.tapelake.access.Permission;
import io.tapelake.console.api.Call;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.console.api.Route;
import io.tapelake.console.api.RouteGroup;
import io.tapelake.console.api.Services;
import io.tapelake.queries.NotAllowedException;
import io.tapelake.queries.NotFoundException;
import io.tapelake.queries.cases.ConflictException;
import io.tapelake.queries.evidence.Evidence;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The routes that {@code desk.yaml} describes. */
public final class DeskRoutes implements RouteGroup {
  /** Each may hold a day's books and some hundred MiB of buffers. */
  private static final int LONG_CALLS = 2;

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Semaphore turns = new Semaphore(LONG_CALLS, true);
  private final MeasureRoutes measures;

  public DeskRoutes(Services services) {
    this.measures = new MeasureRoutes(services);
  }

  @Override
  public String name() {
    return "desk";
  }

  @Override
  public List<Route> routes() {
    return Stream.of(
            Route.get("/v1/cases", CaseRoutes::list),
            Route.post("/v1/cases", CaseRoutes::open).needs(Permission.CASES),
            Route.get("/v1/cases/{id}", CaseRoutes::show),
            Route.get("/v1/cases/{id}/alerts", CaseRoutes::alerts),
            Route.post("/v1/cases/{id}/steps", CaseRoutes::act).needs(Permission.CASES),
            Route.get("/v1/alerts/{id}/case", CaseRoutes::showOfAlert),
            Route.post("/v1/alerts/{id}/case", CaseRoutes::actOnAlert).needs(Permission.CASES),
            Route.get("/v1/evidence", EvidenceRoutes::list).needs(Permission.EVIDENCE),
            Route.post("/v1/evidence", afterBody(EvidenceRoutes::create))
                .needs(Permission.EVIDENCE),
            Route.post("/v1/evidence/verify", this::verify).needs(Permission.EVIDENCE),
            Route.get("/v1/changes/{table}", inTurn(RecordRoutes::changes)),
            Route.get("/v1/tca", inTurn(RecordRoutes::tca)),
            Route.get("/v1/tca/days", RecordRoutes::tcaDays),
            Route.get("/v1/exports/{format}", inTurn(RecordRoutes::export))
                .needs(Permission.EXPORT),
            Route.get("/v1/queries", QueryRoutes::list),
            Route.get("/v1/queries/{name}", inTurn(QueryRoutes::run)),
            Route.post("/v1/pinned-sql", afterBody(QueryRoutes::pin)),
            Route.get("/v1/measures", measures::list),
            Route.get("/v1/stream/measures", measures::stream))
        .map(DeskRoutes::withStatuses)
        .toList();
  }

  @Override
  public void close() {
    measures.close();
  }

  /** A slow upload must not hold a turn. */
  private Reply verify(Call call) throws IOException {
    Path pack = call.upload(Evidence.MAX_BYTES);
    return inTurn(same -> EvidenceRoutes.verify(same, pack)).handle(call);
  }

  private Route.Handler afterBody(Route.Handler handler) {
    return call -> {
      call.body();
      return inTurn(handler).handle(call);
    };
  }

  private Route.Handler inTurn(Route.Handler handler) {
    return call -> {
      try {
        if (!turns.tryAcquire(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
          throw new Refusal(
              Refusal.Code.TOO_MANY,
              "Cannot start now: the console is busy with other long requests.");
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new Refusal(Refusal.Code.UNAVAILABLE, "Cannot start: the console is stopping.");
      }

      try {
        return handler.handle(call);
      } finally {
        turns.release();
      }
    };
  }

  private static Route withStatuses(Route route) {
    return new Route(
        route.method(),
        route.path(),
        route.permission(),
        call -> {
          try {
            return route.handler().handle(call);
          } catch (NotFoundException e) {
            throw Refusal.notFound(String.valueOf(e.getMessage()));
          } catch (NotAllowedException e) {
            throw Refusal.forbidden(String.valueOf(e.getMessage()));
          } catch (ConflictException e) {
            throw Refusal.conflict(String.valueOf(e.getMessage()));
          }
        });
  }
}
