package io.tapelake.cli;

import io.tapelake.audit.AuditEvent;
import io.tapelake.audit.AuditSearch;
import io.tapelake.audit.Collector;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.deploy.Audits;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.Times;
import io.tapelake.tables.Lake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "audit",
    description = {
      "Lists who read or changed what, and what was refused, newest first.",
      "In csv and json it gives every column."
    })
final class AuditCommand extends Subcommand {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  @Option(names = "--person", paramLabel = "NAME", description = "Only this user or client.")
  @Nullable String person;

  @Option(
      names = "--action",
      paramLabel = "ACTION",
      description = "READ, CHANGE, RUN, SIGN_IN, SIGN_OUT or IMPERSONATE.")
  @Nullable String action;

  @Option(names = "--outcome", paramLabel = "OUTCOME", description = "${COMPLETION-CANDIDATES}.")
  AuditEvent.@Nullable Outcome outcome;

  @Option(names = "--source", paramLabel = "NAME", description = "Such as trino, console or cli.")
  @Nullable String source;

  @Option(
      names = "--object",
      paramLabel = "NAME",
      description = "Only this table, command, route or file.")
  @Nullable String object;

  @Option(names = "--from", paramLabel = "TIME", description = "Only from this time.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "Only before this time.")
  @Nullable String to;

  @Option(
      names = "--limit",
      paramLabel = "ROWS",
      description = "At most so many, or 0 for all. Default: ${DEFAULT-VALUE}.")
  int limit = 100;

  @Override
  public Integer call() {
    if (limit < 0) {
      throw new ParameterException(spec.commandLine(), "--limit cannot be negative.");
    }

    Settings settings = tapelake.runningSettings();
    AuditSearch search =
        new AuditSearch(
            person,
            action,
            outcome,
            source,
            object,
            time(settings, from),
            time(settings, to),
            limit);
    AuditSearch.Query query = tapelake.format() == Format.TABLE ? search.brief() : search.whole();
    try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties());
        ResultPrinter printer = tapelake.printer()) {
      trino.query(query.sql(), query.values(), printer);
    }

    return ExitCode.OK;
  }

  @Command(name = "collect", description = "Commits the events that wait in a spool folder.")
  int collect(
      @Parameters(arity = "0..1", paramLabel = "DIR", description = "Default: the home's own.")
          @Nullable Path given,
      @Option(names = "--follow", description = "Goes on until stopped, through any outage.")
          boolean follow) {
    Settings settings = tapelake.home().settings();
    Path folder = given == null ? Audits.folder(tapelake.home()) : given;
    // A follower may start before the Trino that makes the folder.
    if (given != null && !Files.isDirectory(folder) && (!follow || Files.exists(folder))) {
      throw new TapelakeException("Cannot collect from " + folder + ": it is not a folder.");
    }

    CatalogSettings catalog = settings.catalog();
    Terminal terminal = tapelake.terminal();
    try (Collector collector = new Collector(folder, () -> Lake.open(catalog), terminal::say)) {
      if (follow) {
        terminal.say("Collecting from " + folder + ". Stop with Ctrl-C.");
        collector.follow();
        return ExitCode.OK;
      }

      int added = collector.collect();
      try (ResultPrinter printer = tapelake.printer()) {
        printer.start(List.of("folder", "added"));
        printer.add(List.of(folder.toString(), added));
      }
    }

    return ExitCode.OK;
  }

  private @Nullable Instant time(Settings settings, @Nullable String text) {
    return text == null
        ? null
        : AsOfOption.read(spec, settings, zone -> Instant.EPOCH.plusNanos(Times.nanos(text, zone)));
  }
}
