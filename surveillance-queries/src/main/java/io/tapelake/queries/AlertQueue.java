package io.tapelake.queries;

import io.tapelake.events.TapelakeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Alerts with the state of their cases, a page at a time, highest score first. */
public final class AlertQueue {
  private static final List<String> COLUMNS =
      List.of(
          "alert_id",
          "version",
          "status",
          "score",
          "rule",
          "owner",
          "desk",
          "symbol",
          "trading_date",
          "start_ns",
          "summary",
          "state",
          "case_id",
          "assignee",
          "case_step");

  // Without the texts, which Trino would mask and carry along for every alert.
  private static final String RANKING =
      """
      SELECT * FROM (
        SELECT alert_id, version, kafka_offset, status, score, start_ns,
          coalesce(case_status, IF(status = 'OPEN', 'NEW', status)) AS state,
          case_id, assignee, case_step
        FROM %s
        LEFT JOIN (
          SELECT alert_id, case_id, status AS case_status, assignee, steps AS case_step
          FROM cases CROSS JOIN UNNEST(alert_ids) AS member (alert_id)) USING (alert_id))
      WHERE %s
      ORDER BY score DESC, start_ns, alert_id
      LIMIT %s
      """;

  private static final String TEXTS =
      """
      SELECT alert_id, version, kafka_offset, rule, owner, desk, symbol, trading_date, summary
      FROM alerts WHERE alert_id IN (%s)
      """;

  private static final String EARLIER =
      """
      SELECT alert_id, rule, symbol, score, status, start_ns, summary, count(*) OVER () AS total
      FROM %s
      WHERE start_ns <= shown_ns AND alert_id <> %s
      ORDER BY start_ns DESC, alert_id
      LIMIT %s
      """;

  private static final String OF_SAME_OWNER =
      """
      alerts JOIN (SELECT owner, start_ns AS shown_ns FROM current_alerts WHERE alert_id = %s)
        USING (owner)""";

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
    Map<List<?>, Map<String, Object>> page = new LinkedHashMap<>();
    trino.run(ranking(filter, after, limit), new NamedRows(row -> page.put(key(row), row)));
    if (!page.isEmpty()) {
      String ids =
          page.values().stream()
              .map(row -> Sql.literal(row.get("alert_id")))
              .collect(Collectors.joining(", "));
      trino.run(
          TEXTS.formatted(ids),
          new NamedRows(
              texts -> {
                Map<String, Object> row = page.get(key(texts));
                if (row != null) {
                  row.putAll(texts);
                }
              }));
    }

    rows.start(COLUMNS);
    for (Map<String, Object> row : page.values()) {
      if (!row.containsKey("rule")) {
        throw new TapelakeException(
            "Cannot list the alerts, as access to them has just changed: try again.");
      }

      List<@Nullable Object> values = new ArrayList<>();
      COLUMNS.forEach(column -> values.add(row.get(column)));
      rows.add(values);
    }
  }

  /** The latest of the alerts of this one's owner that began no later, each with their total. */
  public static void earlier(Trino trino, String alertId, int limit, Rows rows) {
    String id = Sql.literal(alertId);
    trino.run(EARLIER.formatted(latest(OF_SAME_OWNER.formatted(id)), id, limit), rows);
  }

  private static String ranking(Filter filter, @Nullable Place after, int limit) {
    List<String> fixed = new ArrayList<>(List.of("true"));
    equal(fixed, "trading_date", filter.date());
    equal(fixed, "rule", filter.rule());
    equal(fixed, "owner", filter.owner());
    equal(fixed, "symbol", filter.symbol());

    List<String> conditions = new ArrayList<>(List.of("true"));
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

    String alerts = latest("alerts WHERE " + String.join(" AND ", fixed));
    return RANKING.formatted(alerts, String.join(" AND ", conditions), limit);
  }

  /**
   * As {@code current_alerts}, but of only some alerts. Trino cannot filter before that view, not
   * knowing that an id follows from the rule, owner, symbol and day, which so never change.
   */
  private static String latest(String versions) {
    return """
        (SELECT * FROM (
          SELECT *, row_number() OVER (
            PARTITION BY alert_id ORDER BY version DESC, kafka_offset DESC) AS age
          FROM %s)
        WHERE age = 1)"""
        .formatted(versions);
  }

  /** Names the row that was ranked, though a later version may have come since. */
  private static List<?> key(Map<String, Object> row) {
    return Stream.of("alert_id", "version", "kafka_offset").map(row::get).toList();
  }

  private static void equal(List<String> conditions, String column, @Nullable Object value) {
    if (value != null) {
      conditions.add(column + " = " + Sql.literal(value));
    }
  }
}
