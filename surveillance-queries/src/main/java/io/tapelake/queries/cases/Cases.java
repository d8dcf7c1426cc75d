package io.tapelake.queries.cases;

import io.tapelake.events.TapelakeException;
import io.tapelake.queries.NamedRows;
import io.tapelake.queries.NotFoundException;
import io.tapelake.queries.Rows;
import io.tapelake.queries.Sight;
import io.tapelake.queries.Trino;
import io.tapelake.tables.Lake;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cases, for one person. Alerts and cases are looked up through that person's Trino connection, so
 * nobody acts on what they cannot read. Steps are committed through the catalog.
 */
public final class Cases implements CaseDesk {
  public static final String HISTORY = "case_history";

  private final Lake lake;
  private final Trino trino;
  private final Clock clock;
  private final Sight sight;

  /** Which cases to list. A null matches all. */
  public record Filter(Set<Status> statuses, @Nullable String assignee, @Nullable String alertId) {}

  /** What the alerts of a step have in common. */
  private record Subject(String title, @Nullable String desk) {}

  /** Takes what Trino shows on that connection. */
  public Cases(Lake lake, Trino trino, Sight sight, Clock clock) {
    this.sight = sight;
    this.lake = lake;
    this.trino = trino;
    this.clock = clock;
    createTables(lake);
  }

  /** Creates {@code case_history} and the view {@code cases} if they are missing. */
  public static void createTables(Lake lake) {
    CaseTables.create(lake);
  }

  /** Whether the text has the form of a case's id, as opposed to an alert's. */
  public static boolean isCaseId(String text) {
    return text.startsWith(CaseLog.PREFIX);
  }

  @Override
  public Step open(List<String> alertIds, @Nullable String title, Request request) {
    List<String> ids = Limits.alerts(alertIds);
    Subject subject = subject(ids);
    String heading = title == null ? subject.title() : Limits.line("title", title);
    return shown(log().open(ids, subject.desk(), heading, request));
  }

  @Override
  public Step act(String caseId, Change change, Request request) {
    return act(caseId, Integer.MAX_VALUE, change, request);
  }

  /**
   * Changes a case that the person has been looking at.
   *
   * @param seen the last step that they saw. After any later one but a comment, the case only takes
   *     comments and more alerts from them
   */
  public Step act(String caseId, int seen, Change change, Request request) {
    List<Step> history = history(caseId);
    int latest = history.get(history.size() - 1).step();
    String desk = change.alertIds.isEmpty() ? null : subject(change.alertIds).desk();
    return shown(log().act(caseId, Math.min(seen, latest), change, desk, request));
  }

  /** The id of the alert's case, if it has one that the person can see. */
  public Optional<String> of(String alertId) {
    List<String> ids = new ArrayList<>();
    trino.query(
        "SELECT case_id FROM " + HISTORY + " WHERE contains(alert_ids, ?) LIMIT 1",
        List.of(alertId),
        new NamedRows(row -> ids.add(String.valueOf(row.get("case_id")))));
    return ids.stream().findFirst();
  }

  @Override
  public List<Step> history(String caseId) {
    List<Step> steps = new ArrayList<>();
    trino.query(
        "SELECT * FROM " + HISTORY + " WHERE case_id = ? ORDER BY step",
        List.of(caseId),
        new NamedRows(row -> steps.add(Step.of(row::get))));
    if (steps.isEmpty()) {
      throw notFound(caseId);
    }

    return List.copyOf(steps);
  }

  @Override
  public void list(Filter filter, Rows rows) {
    List<Object> values = new ArrayList<>();
    StringBuilder sql = new StringBuilder("SELECT * FROM cases WHERE status IN (NULL");
    filter.statuses().forEach(status -> sql.append(", '").append(status).append('\''));
    sql.append(')');
    if (filter.assignee() != null) {
      sql.append(" AND assignee = ?");
      values.add(filter.assignee());
    }

    if (filter.alertId() != null) {
      sql.append(" AND contains(alert_ids, ?)");
      values.add(filter.alertId());
    }

    trino.query(sql + " ORDER BY length(case_id), case_id", values, rows);
  }

  @Override
  public void alerts(Step step, Rows rows) {
    queryAlerts(
        "alert_id, status, score, rule, owner, symbol, summary", step.state().alertIds(), rows);
  }

  static TapelakeException notFound(String caseId) {
    return new NotFoundException("Cannot find case " + caseId + ".");
  }

  /** The log's own steps have no masks. */
  private Step shown(Step step) {
    return sight.isMasked()
        ? history(step.caseId()).stream()
            .filter(each -> each.step() == step.step())
            .findFirst()
            .orElseThrow(() -> notFound(step.caseId()))
        : step;
  }

  private Subject subject(List<String> ids) {
    Map<Object, Map<String, Object>> alerts = new HashMap<>();
    // A stored pseudonym would mean nothing to those who see clients.
    String by = sight.isMasked() ? "" : " || ' by ' || owner";
    queryAlerts(
        "alert_id, desk, rule" + by + " || ' in ' || symbol AS title",
        ids,
        new NamedRows(row -> alerts.put(row.get("alert_id"), row)));

    String title = null;
    Set<@Nullable Object> desks = new HashSet<>();
    for (String id : ids) {
      Map<String, Object> alert = alerts.get(id);
      if (alert == null) {
        throw new NotFoundException("Cannot find alert " + id + ".");
      }

      title = title == null ? (String) alert.get("title") : title;
      desks.add(alert.get("desk"));
    }

    return new Subject(
        title == null ? ids.get(0) : title,
        desks.size() == 1 ? (String) desks.iterator().next() : null);
  }

  private void queryAlerts(String columns, List<String> ids, Rows rows) {
    trino.query(
        "SELECT %s FROM current_alerts WHERE alert_id IN (%s) ORDER BY start_ns, alert_id"
            .formatted(columns, String.join(", ", Collections.nCopies(ids.size(), "?"))),
        ids,
        rows);
  }

  private CaseLog log() {
    return new CaseLog(lake.catalog().loadTable(Lake.identifier(HISTORY)), clock, sight);
  }
}
