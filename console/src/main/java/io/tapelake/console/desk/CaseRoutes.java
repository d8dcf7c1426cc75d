package io.tapelake.console.desk;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.queries.cases.Action;
import io.tapelake.queries.cases.Cases;
import io.tapelake.queries.cases.Change;
import io.tapelake.queries.cases.Request;
import io.tapelake.queries.cases.Status;
import io.tapelake.queries.cases.Step;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cases. Whoever is signed in is the one who acts. */
final class CaseRoutes {
  /** A step, with the state that it left. */
  record CaseStep(
      String caseId,
      int step,
      Action action,
      Instant actedAt,
      String actedBy,
      Status status,
      @Nullable String assignee,
      @Nullable String note,
      String title,
      List<String> alertIds,
      @Nullable String desk,
      String requestId) {
    static CaseStep of(Step step) {
      Step.State state = step.state();
      return new CaseStep(
          step.caseId(),
          step.step(),
          step.action(),
          step.actedAt(),
          step.actedBy(),
          state.status(),
          state.assignee(),
          step.note(),
          state.title(),
          state.alertIds(),
          state.desk(),
          step.requestId());
    }
  }

  /**
   * A case as it stands.
   *
   * @param step its last
   * @param takenStep the one that the request took, if it took one
   */
  record Case(
      String caseId,
      Status status,
      String title,
      @Nullable String assignee,
      List<String> alertIds,
      @Nullable String desk,
      int step,
      @Nullable Integer takenStep,
      List<CaseStep> history) {
    static Case of(List<Step> history, @Nullable Integer takenStep) {
      List<CaseStep> steps = history.stream().map(CaseStep::of).toList();
      CaseStep last = steps.get(steps.size() - 1);
      return new Case(
          last.caseId(),
          last.status(),
          last.title(),
          last.assignee(),
          last.alertIds(),
          last.desk(),
          last.step(),
          takenStep,
          steps);
    }
  }

  private CaseRoutes() {}

  static Reply list(Call call) throws IOException {
    Parameters query = call.query();
    Set<Status> statuses =
        query
            .parsed(
                "status",
                "some of OPEN, ESCALATED and CLOSED, parted by commas",
                text -> Stream.of(text.split(",")).map(Status::valueOf).collect(Collectors.toSet()))
            .orElse(EnumSet.allOf(Status.class));
    Cases.Filter filter =
        new Cases.Filter(
            statuses, query.text("assignee").orElse(null), query.text("alert_id").orElse(null));
    try (TableReply table = new TableReply(call)) {
      cases(call).list(filter, table);
      return table.reply();
    }
  }

  static Reply show(Call call) {
    return Reply.json(Case.of(cases(call).history(call.path("id")), null));
  }

  static Reply alerts(Call call) throws IOException {
    Cases cases = cases(call);
    List<Step> history = cases.history(call.path("id"));
    try (TableReply table = new TableReply(call)) {
      cases.alerts(history.get(history.size() - 1), table);
      return table.reply();
    }
  }

  static Reply showOfAlert(Call call) {
    Cases cases = cases(call);
    Optional<Case> found = cases.of(call.path("id")).map(id -> Case.of(cases.history(id), null));
    return Reply.json(Collections.singletonMap("case", found.orElse(null)));
  }

  static Reply open(Call call) {
    List<String> alertIds = call.body().all("alert_ids");
    if (alertIds.isEmpty()) {
      throw Parameters.missing("alert_ids");
    }

    Request request = request(call);
    Cases cases = cases(call);
    return taken(
        call, cases, cases.open(alertIds, call.body().text("title").orElse(null), request));
  }

  static Reply act(Call call) {
    Change change = change(call);
    Request request = request(call);
    Cases cases = cases(call);
    return taken(call, cases, cases.act(call.path("id"), seen(call), change, request));
  }

  /** If it fails between its two steps, a repeat finds the case and takes only the second. */
  static Reply actOnAlert(Call call) {
    Action action = action(call);
    Change change = action == Action.OPEN ? null : change(call);
    Request request = request(call);
    int seen = seen(call);
    String alertId = call.path("id");
    Cases cases = cases(call);
    String caseId = cases.of(alertId).orElse(null);
    if (caseId == null && action == Action.REOPEN) {
      throw Refusal.conflict("Cannot reopen the case of alert " + alertId + ": it has none.");
    } else if (caseId == null) {
      Request opening = change == null ? request : Request.by(request.by());
      Step opened = cases.open(List.of(alertId), null, opening);
      return taken(
          call, cases, change == null ? opened : cases.act(opened.caseId(), 1, change, request));
    }

    return change == null
        ? Reply.json(Case.of(cases.history(caseId), null))
        : taken(call, cases, cases.act(caseId, seen, change, request));
  }

  private static Reply taken(Call call, Cases cases, Step step) {
    call.audit("case_id", step.caseId());
    call.audit("step", step.step());
    call.audit("case_action", step.action());
    return Reply.json(Case.of(cases.history(step.caseId()), step.step()));
  }

  private static Change change(Call call) {
    Parameters body = call.body();
    Optional<String> assignee = body.text("assignee");
    return Inputs.valid(
        () ->
            switch (action(call)) {
              case OPEN -> throw Refusal.badRequest("Cannot open a case that exists.");
              case ADD_ALERTS -> Change.addAlerts(body.all("alert_ids"));
              case ASSIGN -> Change.assign(assignee.orElse(call.person().name()));
              case REASSIGN -> Change.reassign(assignee.orElse(call.person().name()));
              case COMMENT -> Change.comment(body.required("note"));
              case ESCALATE -> Change.escalate(body.required("note"), assignee.orElse(null));
              case CLOSE -> Change.close(body.required("note"));
              case REOPEN -> Change.reopen(body.required("note"));
            });
  }

  private static Action action(Call call) {
    return call.body()
        .choice("action", Action.class)
        .orElseThrow(() -> Parameters.missing("action"));
  }

  // Whoever saw no case gives 0, and must not be stopped by the opening of their own first try.
  private static int seen(Call call) {
    return Math.max(1, call.body().number("seen", 0, Integer.MAX_VALUE, Integer.MAX_VALUE));
  }

  private static Request request(Call call) {
    String by = call.person().name();
    Optional<String> id = call.body().text("request_id");
    return Inputs.valid(() -> id.isEmpty() ? Request.by(by) : new Request(by, id.get()));
  }

  private static Cases cases(Call call) {
    return new Cases(call.services().lake(), call.trino(), Inputs.sight(call), Clock.systemUTC());
  }
}
