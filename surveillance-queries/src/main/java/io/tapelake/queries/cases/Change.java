package io.tapelake.queries.cases;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something to do to a case that exists. Immutable. */
public final class Change {
  final Action action;
  final @Nullable String note;
  final @Nullable String assignee;
  final List<String> alertIds;

  private Change(
      Action action, @Nullable String note, @Nullable String assignee, List<String> alertIds) {
    this.action = action;
    this.note = note;
    this.assignee = assignee;
    this.alertIds = List.copyOf(alertIds);
  }

  public static Change addAlerts(List<String> alertIds) {
    return new Change(Action.ADD_ALERTS, null, null, Limits.alerts(alertIds));
  }

  /** Refused if the case has an assignee. */
  public static Change assign(String name) {
    return new Change(Action.ASSIGN, null, Limits.line("assignee", name), List.of());
  }

  /** Takes the case from its assignee. */
  public static Change reassign(String name) {
    return new Change(Action.REASSIGN, null, Limits.line("assignee", name), List.of());
  }

  public static Change comment(String text) {
    return new Change(Action.COMMENT, Limits.note("comment", text), null, List.of());
  }

  /** Also assigns the case, if a name is given. */
  public static Change escalate(String reason, @Nullable String to) {
    return new Change(
        Action.ESCALATE,
        Limits.note("reason", reason),
        to == null ? null : Limits.line("assignee", to),
        List.of());
  }

  public static Change close(String reason) {
    return new Change(Action.CLOSE, Limits.note("reason", reason), null, List.of());
  }

  public static Change reopen(String reason) {
    return new Change(Action.REOPEN, Limits.note("reason", reason), null, List.of());
  }
}
