package io.tapelake.console;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.EventStreams;
import io.tapelake.console.api.JsonRows;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Reply;
import io.tapelake.console.api.Route;
import io.tapelake.console.api.RouteGroup;
import io.tapelake.queries.AlertQueue;
import io.tapelake.queries.AlertQueue.Place;
import io.tapelake.queries.AlertQueue.State;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The queue, and the stream of new alerts. */
final class AlertRoutes implements RouteGroup {
  private static final int MAX_PAGE = 1000;

  private final EventStreams streams = new EventStreams("alert");

  record Page(List<Map<String, @Nullable Object>> alerts, @Nullable String next) {}

  @Override
  public String name() {
    return "alerts";
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/alerts", AlertRoutes::page),
        Route.get(
            AlertStream.PATH, call -> streams.open(call, () -> new AlertStream(call.services()))));
  }

  @Override
  public void close() {
    streams.close();
  }

  private static Reply page(Call call) {
    Parameters query = call.query();
    AlertQueue.Filter filter =
        new AlertQueue.Filter(
            query.date("date").orElse(null),
            query.text("rule").orElse(null),
            query.text("owner").orElse(null),
            query.text("symbol").orElse(null),
            query.text("assignee").orElse(null),
            query
                .parsed(
                    "state", "a list of " + Arrays.toString(State.values()), AlertRoutes::states)
                .orElse(Set.of()));
    Place after = query.parsed("after", "the `next` of a page", Place::parse).orElse(null);
    int limit = query.number("limit", 1, MAX_PAGE, 50);

    JsonRows found = new JsonRows();
    AlertQueue.page(call.trino(), filter, after, limit + 1, found);
    boolean hasMore = found.rows().size() > limit;
    List<Map<String, @Nullable Object>> alerts =
        hasMore ? found.rows().subList(0, limit) : found.rows();
    call.audit("rows", alerts.size());
    return Reply.json(new Page(alerts, hasMore ? place(alerts.get(limit - 1)).toString() : null));
  }

  private static Set<State> states(String list) {
    return Arrays.stream(list.split(",", -1)).map(State::valueOf).collect(Collectors.toSet());
  }

  private static Place place(Map<String, @Nullable Object> alert) {
    return new Place(
        (Integer) Objects.requireNonNull(alert.get("score")),
        (Long) Objects.requireNonNull(alert.get("start_ns")),
        String.valueOf(alert.get("alert_id")));
  }
}
