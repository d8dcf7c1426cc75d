package io.tapelake.cli;

import io.tapelake.audit.AuditEvent;
import io.tapelake.audit.AuditEvent.Outcome;
import io.tapelake.audit.Scans;
import io.tapelake.deploy.Audits;
import io.tapelake.events.TapelakeException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.ParseResult;

/** Runs a command, and records in the audit table that it was run and what it read. */
final class Recording {
  // These touch no record, or reach records through Trino, or record themselves.
  private static final Set<String> UNRECORDED =
      Set.of(
          "decode",
          "simulate",
          "status",
          "metrics",
          "sql",
          "query",
          "alerts",
          "audit",
          "console",
          "user");
  private static final Set<String> READING =
      Set.of(
          "book",
          "changes",
          "tca",
          "export",
          "evidence",
          "tail",
          "replay",
          "reconcile",
          "emergency",
          "storage");

  private final Tapelake tapelake;
  private final ParseResult parsed;
  private final List<String> words;

  Recording(Tapelake tapelake, ParseResult parsed) {
    this.tapelake = tapelake;
    this.parsed = parsed;
    this.words =
        parsed.asCommandLineList().stream().skip(1).map(CommandLine::getCommandName).toList();
  }

  /** Records a change that the running command has made. */
  static void change(
      Tapelake tapelake, String object, String before, String after, Map<String, String> details) {
    AuditEvent event = AuditEvent.change(Audits.operator(), object, before, after);
    for (Map.Entry<String, String> detail : details.entrySet()) {
      event = event.with(detail.getKey(), detail.getValue());
    }

    AuditEvent whole = event;
    Audits.spool(tapelake.home(), "cli").ifPresent(spool -> spool.record(whole));
  }

  int run() {
    Integer helped = CommandLine.executeHelpRequest(parsed);
    if (helped != null) {
      return helped;
    }

    try {
      return words.isEmpty() || UNRECORDED.contains(words.get(0)) ? execute() : recorded();
    } catch (TapelakeException e) {
      throw new ExecutionException(parsed.commandSpec().commandLine(), e.toString(), e);
    }
  }

  private int recorded() {
    AuditEvent event = event();
    Optional<Consumer<AuditEvent>> started = start(event);
    Runnable lastCommit =
        isEmergency()
            ? () -> {}
            : Audits.collectIfOutside(tapelake.home(), tapelake.terminal()::say);
    AuditEvent ended = event.with(Outcome.FAILED);
    Scans scans = Scans.watch();
    try {
      int status = execute();
      ended = status == 0 ? event : ended.with("reason", "Exit status " + status);
      return status;
    } catch (RuntimeException e) {
      Throwable cause =
          e instanceof ExecutionException ? Objects.requireNonNullElse(e.getCause(), e) : e;
      boolean wasEnough =
          cause instanceof ResultPrinter.OutputException output && output.isBrokenPipe();
      ended = wasEnough ? event : ended.with("reason", String.valueOf(cause.getMessage()));
      throw e;
    } finally {
      end(started, scans.addTo(ended));
      lastCommit.run();
    }
  }

  /** A command that cannot be recorded is not run, unless it is the last resort or the cure. */
  private Optional<Consumer<AuditEvent>> start(AuditEvent event) {
    try {
      return Audits.spool(tapelake.home(), "cli").map(spool -> spool.start(event));
    } catch (TapelakeException e) {
      // The attempt at the end says why.
      if (isEmergency() || words.get(0).equals("down")) {
        return Optional.empty();
      }

      throw e;
    }
  }

  private void end(Optional<Consumer<AuditEvent>> started, AuditEvent event) {
    try {
      // The first `up` has had no spool until now.
      started
          .or(() -> Audits.spool(tapelake.home(), "cli").map(spool -> spool::record))
          .ifPresent(end -> end.accept(event));
    } catch (TapelakeException e) {
      tapelake.terminal().say(String.valueOf(e.getMessage()));
    }
  }

  private AuditEvent event() {
    String last = words.get(words.size() - 1);
    boolean isRead =
        (READING.contains(words.get(0)) && !last.equals("refresh"))
            || last.equals("list")
            || last.equals("check")
            || last.equals("show");
    String arguments =
        parsed.originalArgs().stream()
            .map(
                word ->
                    word.matches("[\\w/.,:=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
            .collect(Collectors.joining(" "));
    return new AuditEvent(
        Audits.operator(),
        isRead ? "READ" : "RUN",
        String.join(" ", words),
        Outcome.ALLOWED,
        Map.of("arguments", arguments));
  }

  private boolean isEmergency() {
    return words.get(0).equals("emergency");
  }

  private int execute() {
    return new CommandLine.RunLast().execute(parsed);
  }
}
