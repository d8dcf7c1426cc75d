package io.tapelake.cli;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventValues;
import io.tapelake.events.TapelakeException;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.LoadListener;
import io.tapelake.ingest.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "decode",
    description = {
      "Prints a file's events under the tables' column names. Needs no stack.",
      "The table format leaves out empty columns; csv and json have them all."
    })
final class DecodeCommand extends Subcommand {
  @Mixin FileOptions options = new FileOptions();

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Parameters(
      paramLabel = "FILE",
      description = "An ITCH file, FIX log or packet capture, plain or gzipped.")
  Path path;

  private List<Column> columns = List.of();

  @Override
  public Integer call() throws IOException {
    Terminal terminal = tapelake.terminal();
    FeedFile file = options.open(path, terminal);
    LoadListener warnings =
        new LoadListener() {
          @Override
          public void warn(String warning) {
            terminal.say(path + ": " + warning);
          }
        };
    Outcome outcome;
    try (ResultPrinter printer =
        tapelake.format() == Format.TABLE
            ? TablePrinter.sparse(terminal.out())
            : tapelake.printer()) {
      outcome = file.decode((channel, event) -> print(printer, channel, event), warnings);
    }

    Outcomes.warn(terminal, path, outcome);
    terminal.say(
        "Read %d messages: %d events, %d flagged, %d unreadable."
            .formatted(
                outcome.counts().read(),
                outcome.counts().events(),
                outcome.counts().flagged(),
                outcome.counts().unreadable()));
    if (outcome.failure() != null) {
      throw new TapelakeException(outcome.failure());
    }

    return ExitCode.OK;
  }

  private void print(ResultPrinter printer, Channel channel, Event event) {
    if (columns.isEmpty()) {
      // The other derived columns get their values from Kafka.
      this.columns =
          event.table().columns().stream()
              .filter(c -> !c.isDerived() || c == Column.TS || c == Column.CHANNEL)
              .toList();
      printer.start(columns.stream().map(Column::columnName).toList());
    }

    Map<String, Object> values = EventValues.of(event);
    values.put(Column.CHANNEL.columnName(), channel.name());
    values.putIfAbsent(Column.FLAGS.columnName(), List.of());
    values.putIfAbsent(Column.EXTRA.columnName(), Map.of());
    if (event.has(Column.TS_NS)) {
      Instant time = Instant.EPOCH.plusNanos(event.number(Column.TS_NS));
      values.put(
          Column.TS.columnName(), time.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC));
    }

    List<@Nullable Object> row = new ArrayList<>(columns.size());
    columns.forEach(column -> row.add(values.get(column.columnName())));
    printer.add(row);
  }
}
