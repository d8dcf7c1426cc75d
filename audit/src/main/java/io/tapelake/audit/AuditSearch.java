package io.tapelake.audit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of the audit table are wanted, as Trino SQL. What is null does not matter.
 *
 * @param object matches the column of that name, or one of {@code tables}
 * @param to is left out
 * @param limit 0 for all
 */
public record AuditSearch(
    @Nullable String person,
    @Nullable String action,
    AuditEvent.@Nullable Outcome outcome,
    @Nullable String source,
    @Nullable String object,
    @Nullable Instant from,
    @Nullable Instant to,
    int limit) {

  /** A statement, and a value for each of its question marks. */
  public record Query(String sql, List<String> values) {}

  public Query whole() {
    return query("*");
  }

  /** Few enough columns for a terminal. */
  public Query brief() {
    return query(
        """
        event_time, person, source, action, substr(object, 1, 40) AS object, outcome,
        substr(regexp_replace(
          coalesce(reason, sql, after, element_at(details, 'arguments')), '\\s+', ' '), 1, 80) AS summary""");
  }

  private Query query(String columns) {
    StringBuilder sql = new StringBuilder("SELECT " + columns + " FROM audit WHERE true");
    List<String> values = new ArrayList<>();
    String time = "CAST(from_iso8601_timestamp_nanos(?) AS timestamp(6) with time zone)";
    and(sql, values, "person = ?", person);
    and(sql, values, "action = ?", action == null ? null : action.toUpperCase(Locale.ROOT));
    and(sql, values, "outcome = ?", outcome);
    and(sql, values, "source = ?", source);
    and(sql, values, "contains(tables || object, ?)", object);
    and(sql, values, "event_time >= " + time, from);
    and(sql, values, "event_time < " + time, to);
    sql.append(" ORDER BY event_time DESC, event_id").append(limit == 0 ? "" : " LIMIT " + limit);
    return new Query(sql.toString(), values);
  }

  private static void and(
      StringBuilder sql, List<String> values, String condition, @Nullable Object value) {
    if (value != null) {
      sql.append(" AND ").append(condition);
      values.add(value.toString());
    }
  }
}
