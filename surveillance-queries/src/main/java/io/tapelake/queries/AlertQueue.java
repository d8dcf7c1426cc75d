package io.tapelake.queries;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Alerts with the state of their cases, a page at a time, highest score first. */
public final class AlertQueue {
  private static final String SQL =
      """
      SELECT * FROM (
        SELECT alert_id, version, status, score, rule, owner, desk, symbol, trading_date,
          start_ns, summary, coalesce(case_status, IF(status = 'OPEN', 'NEW', status)) AS state,
          case_id, assignee, case_step
        FROM current_alerts
        LEFT JOIN (
          SELECT alert_id, case_id, status AS case_status, assignee, steps AS case_step
          FROM cases CROSS JOIN UNNEST(alert_ids) AS member (alert_id)) USING (alert_id))
      WHERE %s
      ORDER BY score DESC, start_ns, alert_id
      LIMIT %s
      """;

  private AlertQueue() {}

  /** That of the alert's case if it has one. The names are part of the API. */
  public enum State {
    NEW,
    OPEN,
    ESCALATED,
    CLOSED,
    /** As a filter, it also matches a superseded alert that has a case. */
    SUPERSEDED
  }

  /** A null, or no state, matches all. */
  public record Filter(
      @Nullable LocalDate date,
      @Nullable String rule,
      @Nullable String owner,
      @Nullable String symbol,
      @Nullable String assignee,
      Set<State> states) {}

  /** A place in the ranking. Unlike an offset, it holds while alerts are added and closed. */
  public record Place(int score, long startNs, String alertId) {
    /** Reads what {@link #toString} gives, and throws IllegalArgumentException otherwise. */
    public static Place parse(String text) {
      String[] parts = text.split("\\.", 3);
      if (parts.length < 3) {
        throw new IllegalArgumentException(text);
      }

      return new Place(Integer.parseInt(parts[0]), Long.parseLong(parts[1]), parts[2]);
    }

    @Override
    public String toString() {
      return score + "." + startNs + "." + alertId;
    }
  }

  /** The alerts that rank after a place, or the first if it is null. */
  public static void page(Trino trino, Filter filter, @Nullable Place after, int limit, Rows rows) {
    List<String> conditions = new ArrayList<>(List.of("true"));
    equal(conditions, "trading_date", filter.date());
    equal(conditions, "rule", filter.rule());
    equal(conditions, "owner", filter.owner());
    equal(conditions, "symbol", filter.symbol());
    equal(conditions, "assignee", filter.assignee());
    if (!filter.states().isEmpty()) {
      conditions.add(
          filter.states().stream()
              .sorted()
              .map(state -> (state == State.SUPERSEDED ? "status" : "state") + " = '" + state + "'")
              .collect(Collectors.joining(" OR ", "(", ")")));
    }

    if (after != null) {
      conditions.add(
          "(-score, start_ns, alert_id) > (%s, %s, %s)"
              .formatted(-(long) after.score(), after.startNs(), Sql.literal(after.alertId())));
    }

    trino.run(SQL.formatted(String.join(" AND ", conditions), limit), rows);
  }

  private static void equal(List<String> conditions, String column, @Nullable Object value) {
    if (value != null) {
      conditions.add(column + " = " + Sql.literal(value));
    }
  }
}
