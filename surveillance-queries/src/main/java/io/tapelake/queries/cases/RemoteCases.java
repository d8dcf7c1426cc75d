package io.tapelake.queries.cases;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.Rows;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Cases through the console, which records whoever signs in as the one who acts. */
public record RemoteCases(ConsoleClient console) implements CaseDesk {
  @Override
  public Step open(List<String> alertIds, @Nullable String title, Request request) {
    return take(console.call("cases").with("alert_ids", alertIds).with("title", title), request);
  }

  @Override
  public Step act(String caseId, Change change, Request request) {
    return take(
        console
            .call("cases", caseId, "steps")
            .with("action", change.action)
            .with("note", change.note)
            .with("assignee", change.assignee)
            .with("alert_ids", change.alertIds),
        request);
  }

  @Override
  public List<Step> history(String caseId) {
    return steps(console.call("cases", caseId).get());
  }

  @Override
  public void list(Cases.Filter filter, Rows rows) {
    console
        .call("cases")
        .with("status", filter.statuses().stream().map(Enum::name).collect(Collectors.joining(",")))
        .with("assignee", filter.assignee())
        .with("alert_id", filter.alertId())
        .rows(rows);
  }

  @Override
  public void alerts(Step step, Rows rows) {
    console.call("cases", step.caseId(), "alerts").rows(rows);
  }

  private static Step take(ConsoleClient.Call call, Request request) {
    JsonNode json = call.with("request_id", request.id()).post();
    return steps(json).stream()
        .filter(step -> step.step() == json.path("taken_step").asInt())
        .findFirst()
        .orElseThrow(() -> new TapelakeException("Cannot find the step in the console's answer."));
  }

  private static List<Step> steps(JsonNode json) {
    return json.path("history").valueStream().map(RemoteCases::step).toList();
  }

  private static Step step(JsonNode json) {
    return new Step(
        json.path("case_id").asText(),
        json.path("step").asInt(),
        Action.valueOf(json.path("action").asText()),
        Instant.parse(json.path("acted_at").asText()),
        json.path("acted_by").asText(),
        json.path("note").textValue(),
        json.path("request_id").asText(),
        new Step.State(
            Status.valueOf(json.path("status").asText()),
            json.path("title").asText(),
            json.path("assignee").textValue(),
            json.path("alert_ids").valueStream().map(JsonNode::asText).toList(),
            json.path("desk").textValue()));
  }
}
