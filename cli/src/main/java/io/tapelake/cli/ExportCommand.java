package io.tapelake.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.export.Export;
import io.tapelake.queries.export.ExportFolder;
import io.tapelake.tables.Lake;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "export",
    description = "Writes a day's orders in a regulator's shape. No regulator has validated it.",
    synopsisSubcommandLabel = "FORMAT")
final class ExportCommand extends Subcommand {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec command;

  /** The options of both formats. */
  static final class Day {
    @Option(
        names = "--date",
        required = true,
        paramLabel = "DAY",
        description = "The trading date, as 2026-03-02.")
    LocalDate date = LocalDate.EPOCH;

    @Option(
        names = "--out",
        paramLabel = "DIR",
        description = "A new or empty folder. Default: one such as rts24-2026-03-02, here.")
    @Nullable Path out;
  }

  @Override
  public Integer call() {
    command.commandLine().usage(tapelake.terminal().err());
    return ExitCode.USAGE;
  }

  @Command(
      name = "rts24",
      description = "Order records in the fields of MiFID II's RTS 24, as CSV.")
  int rts24(
      @Mixin Day day,
      @Mixin AsOfOption asOf,
      @Option(names = "--venue", paramLabel = "MIC", description = "Only this venue's orders.")
          @Nullable String venue,
      @Option(
              names = "--lei",
              paramLabel = "LEI",
              description = "The submitting firm, for orders that do not give its LEI.")
          @Nullable String lei) {
    return export(Export.Kind.RTS24, day, asOf, venue, lei);
  }

  @Command(name = "cat", description = "Equity order events shaped for the US CAT, as JSON lines.")
  int cat(
      @Mixin Day day,
      @Mixin AsOfOption asOf,
      @Option(names = "--imid", paramLabel = "IMID", description = "The firm's CAT reporter id.")
          @Nullable String imid) {
    return export(Export.Kind.CAT, day, asOf, null, imid);
  }

  private int export(
      Export.Kind kind,
      Day day,
      AsOfOption asOf,
      @Nullable String venue,
      @Nullable String reporter) {
    Export.Request request;
    try {
      request = new Export.Request(kind, day.date, venue, reporter);
    } catch (TapelakeException e) {
      throw new ParameterException(command.commandLine(), String.valueOf(e.getMessage()), e);
    }

    Path folder = day.out == null ? Path.of(request.name()) : day.out;
    AsOf moment = asOf.value(tapelake.home().settings());
    ConsoleClient console = Remote.console(tapelake);
    if (console == null) {
      try (Lake lake = Lake.open(tapelake.runningSettings().catalog())) {
        Export.write(lake, moment.resolve(lake, Export.TABLES), request, folder);
      }
    } else {
      ConsoleClient.Call call =
          console
              .call("exports", kind.label())
              .with("date", day.date)
              .with("venue", venue)
              .with("reporter", reporter)
              .with("as_of", moment.given());
      ExportFolder.unzip(call::download, request, folder);
    }

    print(folder, ExportFolder.manifest(folder));
    return ExitCode.OK;
  }

  private void print(Path folder, JsonNode manifest) {
    Terminal terminal = tapelake.terminal();
    Path file = folder.resolve(manifest.path("file").asText());
    terminal.say("Wrote %s: %s.".formatted(file, counts(manifest.path("records"))));
    Remote.say(tapelake, manifest.path("restrictions"));
    terminal.say(
        "Events that give no record: %s.".formatted(counts(manifest.path("events_left_out"))));
    terminal.say("No regulator has validated this format. The source could not fill these fields:");
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("field", "unfilled", "applicable"));
      for (JsonNode field : manifest.path("unfilled_fields")) {
        printer.add(
            List.of(
                field.path("field").asText(),
                field.path("unfilled").asLong(),
                field.path("applicable").asLong()));
      }
    }
  }

  private static String counts(JsonNode counts) {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("none");
    counts.forEachEntry((name, count) -> text.add(count + " " + name));
    return text.toString();
  }
}
