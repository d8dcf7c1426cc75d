package io.tapelake.queries;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds alerts through Trino. */
public final class AlertQueries {
  private final Trino trino;
  private final UnaryOperator<String> pinning;

  /**
   * Which alerts to list. A null matches all.
   *
   * @param superseded whether to list those too that no longer stand
   */
  public record Filter(
      @Nullable LocalDate date,
      @Nullable String rule,
      @Nullable String owner,
      @Nullable String symbol,
      int minScore,
      boolean superseded,
      long limit) {}

  public AlertQueries(Trino trino) {
    this(trino, UnaryOperator.identity());
  }

  /** Each query goes through a function such as {@code Pins::sql}. */
  public AlertQueries(Trino trino, UnaryOperator<String> pinning) {
    this.trino = trino;
    this.pinning = pinning;
  }

  /** The latest version of each, highest score first. */
  public void list(Filter filter, Rows rows) {
    List<Object> values = new ArrayList<>(List.of(filter.minScore()));
    LocalDate date = filter.date();
    String sql =
        "SELECT alert_id, score, rule, owner, symbol, trading_date, from_unixtime_nanos(start_ns) AS start,"
            + " status, source, version, summary FROM current_alerts WHERE score >= ?"
            + (filter.superseded() ? "" : " AND status = 'OPEN'")
            + condition(
                "trading_date = CAST(? AS date)", date == null ? null : date.toString(), values)
            + condition("rule = ?", filter.rule(), values)
            + condition("owner = ?", filter.owner(), values)
            + condition("symbol = ?", filter.symbol(), values)
            + " ORDER BY score DESC, start_ns, alert_id LIMIT "
            + filter.limit();
    trino.query(pinning.apply(sql), values, rows);
  }

  /** Every column of every version, oldest first. */
  public void versions(String alertId, Rows rows) {
    trino.query(
        pinning.apply("SELECT * FROM alerts WHERE alert_id = ? ORDER BY version, kafka_offset"),
        List.of(alertId),
        rows);
  }

  private static String condition(String sql, @Nullable String value, List<Object> values) {
    if (value == null) {
      return "";
    }

    values.add(value);
    return " AND " + sql;
  }
}
