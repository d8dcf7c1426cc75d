package io.tapelake.queries.cases;

import io.tapelake.events.TapelakeException;
import io.tapelake.queries.IdempotentLog;
import io.tapelake.queries.Sight;
import io.tapelake.queries.cases.Step.State;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Adds steps to {@code case_history}, each judged against all that came before it. */
final class CaseLog {
  static final String PREFIX = "CASE-";

  private final IdempotentLog log;
  private final Clock clock;
  private final Sight sight;

  /** The log reads every step, so it refuses those that would touch a case out of sight. */
  CaseLog(Table history, Clock clock, Sight sight) {
    this.sight = sight;
    this.log = new IdempotentLog(Cases.HISTORY, history);
    this.clock = clock;
  }

  Step open(List<String> alertIds, @Nullable String desk, String title, Request request) {
    Step step =
        append(
            request,
            () -> {
              List<Step> all = withAlerts();
              requireNoCase(all, alertIds);
              requireInSight(desk);
              long last = all.stream().mapToLong(CaseLog::number).max().orElse(0);
              State state = new State(Status.OPEN, title, null, alertIds, desk);
              return step(PREFIX + (last + 1), 1, Action.OPEN, null, request, state);
            });
    return answering(
        request, step, step.action() == Action.OPEN && step.state().alertIds().equals(alertIds));
  }

  /**
   * Makes a change.
   *
   * @param seen the last step that the person knew of
   * @param desk that of the alerts which the change adds
   */
  Step act(String caseId, int seen, Change change, @Nullable String desk, Request request) {
    Step step =
        append(
            request,
            () -> {
              List<Step> own = read(Expressions.equal("case_id", caseId));
              if (own.isEmpty()) {
                throw Cases.notFound(caseId);
              }

              Step last = own.get(own.size() - 1);
              if (!sight.has(last.state().desk())) {
                throw refusal(last, "it has been passed to those who see all desks");
              }

              requireUnchanged(own, seen, change);
              if (!change.alertIds.isEmpty()) {
                requireNoCase(withAlerts(), change.alertIds);
              }

              State state = after(last, change, desk);
              requireInSight(state.desk());
              return step(caseId, last.step() + 1, change.action, change.note, request, state);
            });
    return answering(
        request,
        step,
        step.caseId().equals(caseId)
            && step.action() == change.action
            && Objects.equals(step.note(), change.note)
            && (change.assignee == null || change.assignee.equals(step.state().assignee()))
            && step.state().alertIds().containsAll(change.alertIds));
  }

  private static State after(Step last, Change change, @Nullable String desk) {
    State state = last.state();
    boolean isClosed = state.status() == Status.CLOSED;
    if (isClosed && change.action != Action.COMMENT && change.action != Action.REOPEN) {
      throw refusal(last, "it is closed. Reopen it first");
    }

    return switch (change.action) {
      case OPEN, COMMENT -> state;
      case ADD_ALERTS ->
          new State(
              state.status(),
              state.title(),
              state.assignee(),
              Limits.alerts(
                  Stream.concat(state.alertIds().stream(), change.alertIds.stream()).toList()),
              Objects.equals(desk, state.desk()) ? desk : null);
      case ASSIGN -> {
        if (state.assignee() != null) {
          throw refusal(last, "it is assigned to " + state.assignee() + ". Reassign it instead");
        }

        yield state.assignedTo(change.assignee);
      }
      case REASSIGN -> state.assignedTo(change.assignee);
      case ESCALATE -> {
        if (state.status() == Status.ESCALATED) {
          throw refusal(last, "it is already escalated");
        }

        yield (change.assignee == null ? state : state.assignedTo(change.assignee))
            .with(Status.ESCALATED);
      }
      case CLOSE -> state.with(Status.CLOSED);
      case REOPEN -> {
        if (!isClosed) {
          throw refusal(last, "it is not closed");
        }

        yield state.with(Status.OPEN);
      }
    };
  }

  private static void requireUnchanged(List<Step> history, int seen, Change change) {
    for (Step step : history) {
      if (change.action.isExclusive() && step.step() > seen && step.action() != Action.COMMENT) {
        throw refusal(
            step,
            "%s has changed it meanwhile, with %s at step %d. Look at it again"
                .formatted(step.actedBy(), step.action(), step.step()));
      }
    }
  }

  private void requireInSight(@Nullable String desk) {
    if (!sight.has(desk)) {
      throw new ConflictException(
          "Cannot put alerts of several desks in one case: only someone who sees all desks can.");
    }
  }

  private void requireNoCase(List<Step> all, List<String> alertIds) {
    Set<String> wanted = Set.copyOf(alertIds);
    for (Step step : all) {
      for (String id : step.state().alertIds()) {
        if (wanted.contains(id)) {
          String holder =
              sight.has(step.state().desk()) ? step.caseId() : "one for those who see all desks";
          throw new ConflictException(
              "Cannot put alert %s in a case: it is already in %s.".formatted(id, holder));
        }
      }
    }
  }

  /** The steps that gave alerts to any case. */
  private List<Step> withAlerts() {
    return read(Expressions.in("action", Action.OPEN.name(), Action.ADD_ALERTS.name()));
  }

  private List<Step> read(Expression filter) {
    return log.read(filter).stream()
        .map(row -> Step.of(row::getField))
        .sorted(Comparator.comparingInt(Step::step))
        .toList();
  }

  private Step append(Request request, Supplier<Step> decide) {
    Record row =
        log.append(
            Expressions.equal("request_id", request.id()), () -> decide.get().fill(log.newRow()));
    return Step.of(row::getField);
  }

  private Step step(
      String caseId, int step, Action action, @Nullable String note, Request request, State state) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    return new Step(caseId, step, action, now, request.by(), note, request.id(), state);
  }

  // Otherwise a reused id would report success for something that was not done.
  private static Step answering(Request request, Step step, boolean isSame) {
    if (!isSame || !step.actedBy().equals(request.by())) {
      throw new ConflictException(
          "Cannot use request id " + request.id() + ": another request has had it.");
    }

    return step;
  }

  private static long number(Step step) {
    String id = step.caseId();
    return id.matches(PREFIX + "[0-9]{1,18}") ? Long.parseLong(id.substring(PREFIX.length())) : 0;
  }

  private static TapelakeException refusal(Step step, String why) {
    return new ConflictException("Cannot change " + step.caseId() + ": " + why + ".");
  }
}
