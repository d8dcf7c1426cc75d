package io.tapelake.cli;

import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.export.Export;
import io.tapelake.queries.export.Tally;
import io.tapelake.tables.Lake;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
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
    Settings settings = tapelake.runningSettings();
    AsOf moment = asOf.value(settings);
    Tally tally;
    try (Lake lake = Lake.open(settings.catalog())) {
      tally = Export.write(lake, moment.resolve(lake, Export.TABLES), request, folder);
    }

    Terminal terminal = tapelake.terminal();
    terminal.say(
        "Wrote %s: %s.".formatted(folder.resolve(request.fileName()), counts(tally.records())));
    terminal.say("Events that give no record: %s.".formatted(counts(tally.leftOut())));
    terminal.say("No regulator has validated this format. The source could not fill these fields:");
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("field", "unfilled", "applicable"));
      for (Tally.Unfilled field : tally.unfilled()) {
        printer.add(List.of(field.field(), field.unfilled(), field.applicable()));
      }
    }

    return ExitCode.OK;
  }

  private static String counts(Map<String, Long> counts) {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("none");
    counts.forEach((name, count) -> text.add(count + " " + name));
    return text.toString();
  }
}
