package io.tapelake.cli;

import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "reference",
    description = "Keeps accounts, instruments and calendars.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = ReferenceCommand.Load.class)
final class ReferenceCommand extends Subcommand {
  @Override
  public Integer call() {
    new CommandLine(this).usage(tapelake.terminal().err());
    return ExitCode.USAGE;
  }

  @Command(
      name = "load",
      description = {
        "Loads a CSV file with a header, whole or not at all.",
        "Loading a file again adds only what differs from what is known."
      })
  static final class Load implements Callable<Integer> {
    private static final List<String> COLUMNS =
        List.of("file", "kind", "added", "changed", "unchanged", "loaded_at");

    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    @ParentCommand
    ReferenceCommand parent;

    @Parameters(
        index = "0",
        paramLabel = "KIND",
        description = "accounts, instruments or calendars.")
    ReferenceKind kind = ReferenceKind.ACCOUNTS;

    @Parameters(index = "1", paramLabel = "FILE", description = "As a spreadsheet saves it.")
    Path path = Path.of("");

    @Option(
        names = "--date-order",
        paramLabel = "ORDER",
        description = "dmy, mdy or ymd, for dates such as 01/02/2024.")
    CsvOptions.@Nullable DateOrder dateOrder;

    @Option(
        names = "--decimal-mark",
        paramLabel = "MARK",
        description = "point or comma, for numbers such as 1.234.")
    CsvOptions.@Nullable DecimalMark decimalMark;

    @Option(
        names = "--encoding",
        paramLabel = "NAME",
        description = "For a file that is not in UTF-8, UTF-16 or Windows-1252.")
    @Nullable Charset encoding;

    @Override
    public Integer call() {
      Tapelake tapelake = parent.tapelake;
      ReferenceFile file =
          ReferenceFile.read(kind, path, new CsvOptions(encoding, dateOrder, decimalMark));
      if (!file.ignoredColumns().isEmpty()) {
        tapelake
            .terminal()
            .say(
                "These columns of %s mean nothing for %s, and were not read: %s."
                    .formatted(path, kind, String.join(", ", file.ignoredColumns())));
      }

      try (ReferenceLoader loader = new ReferenceLoader(tapelake.runningSettings().catalog());
          ResultPrinter printer = tapelake.printer()) {
        ReferenceLoader.Outcome outcome =
            loader.load(
                file,
                (before, after) ->
                    Recording.change(
                        tapelake,
                        kind.tableName(),
                        before,
                        after,
                        Map.of("file", path.toAbsolutePath().toString())));
        Instant at = outcome.loadedAt();
        printer.start(COLUMNS);
        printer.add(
            Arrays.asList(
                path.toString(),
                kind.toString(),
                outcome.added(),
                outcome.changed(),
                outcome.unchanged(),
                at == null ? null : at.atOffset(ZoneOffset.UTC)));
      }

      return ExitCode.OK;
    }
  }
}
