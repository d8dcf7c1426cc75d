package io.tapelake.queries.cases;

import io.tapelake.events.TapelakeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code case_history}: what someone did, and the case as that left it.
 *
 * @param step counts the case's steps from 1
 * @param note the comment or reason
 */
public record Step(
    String caseId,
    int step,
    Action action,
    Instant actedAt,
    String actedBy,
    @Nullable String note,
    String requestId,
    State state) {

  /**
   * A case between two steps.
   *
   * @param desk that of all its alerts, or null unless they share one
   */
  public record State(
      Status status,
      String title,
      @Nullable String assignee,
      List<String> alertIds,
      @Nullable String desk) {
    public State {
      alertIds = List.copyOf(alertIds);
    }

    State with(Status status) {
      return new State(status, title, assignee, alertIds, desk);
    }

    State assignedTo(@Nullable String name) {
      return new State(status, title, name, alertIds, desk);
    }
  }

  /** Reads a row of the table, or of a query of it, in which masks may have taken the texts. */
  static Step of(Function<String, @Nullable Object> row) {
    Function<String, Object> required = column -> Objects.requireNonNull(row.apply(column), column);
    return new Step(
        (String) required.apply("case_id"),
        (Integer) required.apply("step"),
        constant(Action.class, (String) required.apply("action")),
        ((OffsetDateTime) required.apply("acted_at")).toInstant(),
        (String) required.apply("acted_by"),
        (String) row.apply("note"),
        Objects.toString(row.apply("request_id"), ""),
        new State(
            constant(Status.class, (String) required.apply("status")),
            Objects.toString(row.apply("title"), ""),
            (String) row.apply("assignee"),
            ((List<?>) required.apply("alert_ids")).stream().map(String.class::cast).toList(),
            (String) row.apply("desk")));
  }

  Record fill(Record row) {
    row.setField("case_id", caseId);
    row.setField("step", step);
    row.setField("action", action.name());
    row.setField("acted_at", actedAt.atOffset(ZoneOffset.UTC));
    row.setField("acted_by", actedBy);
    row.setField("note", note);
    row.setField("request_id", requestId);
    row.setField("status", state.status().name());
    row.setField("title", state.title());
    row.setField("assignee", state.assignee());
    row.setField("alert_ids", state.alertIds());
    row.setField("desk", state.desk());
    return row;
  }

  private static <T extends Enum<T>> T constant(Class<T> type, String name) {
    try {
      return Enum.valueOf(type, name);
    } catch (IllegalArgumentException e) {
      throw new TapelakeException(
          "Cannot read case_history: a later release or another program wrote '" + name + "'.", e);
    }
  }
}
