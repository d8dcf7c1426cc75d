package io.tapelake.cli;

import io.tapelake.deploy.Settings;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.Sight;
import io.tapelake.queries.Trino;
import io.tapelake.queries.cases.CaseDesk;
import io.tapelake.queries.cases.Cases;
import io.tapelake.queries.cases.Change;
import io.tapelake.queries.cases.RemoteCases;
import io.tapelake.queries.cases.Request;
import io.tapelake.queries.cases.Status;
import io.tapelake.queries.cases.Step;
import io.tapelake.tables.Lake;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "case",
    description = "Keeps cases: who did what about which alerts.",
    synopsisSubcommandLabel = "COMMAND")
final class CaseCommand extends Subcommand {
  private static final List<String> STEP_COLUMNS =
      List.of("case_id", "step", "action", "acted_at", "acted_by", "status", "assignee", "note");

  /** Who takes a step. */
  static final class Actor {
    @Option(names = "--by", paramLabel = "NAME", description = "Who acts. Default: Trino's user.")
    @Nullable String by;

    @Option(
        names = "--request-id",
        paramLabel = "ID",
        description = "For scripts: the same command with the same id is recorded once.")
    @Nullable String id;
  }

  static final class Reason {
    @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why.")
    String text = "";
  }

  @Override
  public Integer call() {
    new CommandLine(this).usage(tapelake.terminal().err());
    return ExitCode.USAGE;
  }

  @Command(name = "open", description = "Opens a case for alerts that have none.")
  int open(
      @Parameters(paramLabel = "ALERT_ID", arity = "1..*") List<String> alertIds,
      @Option(
              names = "--title",
              paramLabel = "TEXT",
              description = "Default: from the first alert.")
          @Nullable String title,
      @Mixin Actor actor) {
    return use(cases -> print(List.of(cases.open(alertIds, title, request(actor)))));
  }

  @Command(name = "add", description = "Adds alerts to a case.")
  int add(
      @Parameters(index = "0", paramLabel = "CASE_ID") String id,
      @Parameters(index = "1..*", paramLabel = "ALERT_ID", arity = "1..*") List<String> alertIds,
      @Mixin Actor actor) {
    return act(id, Change.addAlerts(alertIds), actor);
  }

  @Command(name = "assign", description = "Gives a case that nobody has to someone.")
  int assign(
      @Parameters(index = "0", paramLabel = "CASE_ID") String id,
      @Parameters(index = "1", paramLabel = "NAME") String name,
      @Mixin Actor actor) {
    return act(id, Change.assign(name), actor);
  }

  @Command(name = "reassign", description = "Gives a case to someone else.")
  int reassign(
      @Parameters(index = "0", paramLabel = "CASE_ID") String id,
      @Parameters(index = "1", paramLabel = "NAME") String name,
      @Mixin Actor actor) {
    return act(id, Change.reassign(name), actor);
  }

  @Command(name = "comment", description = "Adds a comment, even to a closed case.")
  int comment(
      @Parameters(index = "0", paramLabel = "CASE_ID") String id,
      @Parameters(index = "1", paramLabel = "TEXT") String text,
      @Mixin Actor actor) {
    return act(id, Change.comment(text), actor);
  }

  @Command(name = "escalate", description = "Escalates a case.")
  int escalate(
      @Parameters(paramLabel = "CASE_ID") String id,
      @Mixin Reason reason,
      @Option(names = "--to", paramLabel = "NAME", description = "Also gives it to this person.")
          @Nullable String to,
      @Mixin Actor actor) {
    return act(id, Change.escalate(reason.text, to), actor);
  }

  @Command(name = "close", description = "Closes a case.")
  int close(
      @Parameters(paramLabel = "CASE_ID") String id, @Mixin Reason reason, @Mixin Actor actor) {
    return act(id, Change.close(reason.text), actor);
  }

  @Command(name = "reopen", description = "Opens a closed case again.")
  int reopen(
      @Parameters(paramLabel = "CASE_ID") String id, @Mixin Reason reason, @Mixin Actor actor) {
    return act(id, Change.reopen(reason.text), actor);
  }

  @Command(name = "list", description = "Lists the cases that are not closed, oldest first.")
  int list(
      @Option(names = "--all", description = "Closed cases too.") boolean all,
      @Option(names = "--status", paramLabel = "STATUS", description = "open, escalated or closed.")
          @Nullable Status status,
      @Option(names = "--assignee", paramLabel = "NAME", description = "Only this person's.")
          @Nullable String assignee,
      @Option(names = "--alert", paramLabel = "ALERT_ID", description = "Its case, even if closed.")
          @Nullable String alertId) {
    Set<Status> statuses = status == null ? EnumSet.allOf(Status.class) : EnumSet.of(status);
    if (status == null && !all && alertId == null) {
      statuses.remove(Status.CLOSED);
    }

    return use(
        cases -> {
          try (ResultPrinter printer = tapelake.printer()) {
            cases.list(new Cases.Filter(statuses, assignee, alertId), printer);
          }
        });
  }

  @Command(
      name = "show",
      description = "Shows a case's alerts and history. In csv and json, gives the history.")
  int show(@Parameters(paramLabel = "CASE_ID") String id) {
    return use(
        cases -> {
          List<Step> history = cases.history(id);
          if (tapelake.format() == Format.TABLE) {
            Step last = history.get(history.size() - 1);
            text("%s, %s: %s".formatted(id, last.state().status(), last.state().title()));
            text("");
            try (ResultPrinter printer = tapelake.printer()) {
              cases.alerts(last, printer);
            }

            text("");
          }

          print(history);
        });
  }

  private int act(String id, Change change, Actor actor) {
    return use(cases -> print(List.of(cases.act(id, change, request(actor)))));
  }

  private int use(Consumer<CaseDesk> work) {
    ConsoleClient console = Remote.console(tapelake);
    if (console != null) {
      work.accept(new RemoteCases(console));
      return ExitCode.OK;
    }

    Settings settings = tapelake.runningSettings();
    try (Lake lake = Lake.open(settings.catalog());
        Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties())) {
      work.accept(new Cases(lake, trino, Sight.ALL, Clock.systemUTC()));
    }

    return ExitCode.OK;
  }

  private Request request(Actor actor) {
    String by = Remote.actor(tapelake, actor.by);
    return actor.id == null ? Request.by(by) : new Request(by, actor.id);
  }

  private void text(String line) {
    try (ResultPrinter printer = tapelake.printer()) {
      printer.line(Texts.visible(line));
    }
  }

  private void print(List<Step> steps) {
    // Programs also get the rest of the state.
    boolean isWide = tapelake.format() != Format.TABLE;
    List<String> columns = new ArrayList<>(STEP_COLUMNS);
    if (isWide) {
      columns.addAll(List.of("title", "alert_ids", "desk", "request_id"));
    }

    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(columns);
      for (Step step : steps) {
        List<@Nullable Object> row =
            Arrays.asList(
                step.caseId(),
                step.step(),
                step.action().name(),
                step.actedAt().atOffset(ZoneOffset.UTC),
                step.actedBy(),
                step.state().status().name(),
                step.state().assignee(),
                step.note(),
                step.state().title(),
                step.state().alertIds(),
                step.state().desk(),
                step.requestId());
        printer.add(row.subList(0, columns.size()));
      }
    }
  }
}
