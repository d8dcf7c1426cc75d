package io.tapelake.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.Rows;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.changes.Changes;
import io.tapelake.queries.changes.Cursor;
import io.tapelake.queries.changes.Cursors;
import io.tapelake.tables.Lake;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "changes",
    description = {
      "Lists the rows that a table gained and lost between two commits, or since a cursor.",
      "Without a table, lists the cursors."
    })
final class ChangesCommand extends Subcommand {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec command;

  @Parameters(paramLabel = "TABLE", arity = "0..1", description = "Such as orders or executions.")
  @Nullable String table;

  @Option(
      names = "--from",
      paramLabel = "COMMIT",
      description = "After this commit time, snapshot id, tag or pins. Default: from the start.")
  @Nullable String from;

  @Option(
      names = {"--to", "--as-of"},
      paramLabel = "COMMIT",
      description = "Up to and with this one. Default: the current one.")
  @Nullable String to;

  @Option(
      names = "--cursor",
      paramLabel = "NAME",
      description = "Gives the cursor's next batch, and moves it on once all is written.")
  @Nullable String cursor;

  @Option(names = "--no-ack", description = "Gives the same batch again until --ack.")
  boolean holds;

  @Option(names = "--ack", paramLabel = "BATCH", description = "Moves the cursor past this batch.")
  @Nullable Long ack;

  @Option(names = "--reset", description = "Puts the cursor at --from, or else at the present.")
  boolean reset;

  @Option(names = "--drop", description = "Forgets the cursor.")
  boolean drop;

  @Override
  public Integer call() {
    requireSense();
    ConsoleClient console = Remote.console(tapelake);
    Settings settings = console == null ? tapelake.runningSettings() : tapelake.home().settings();
    AsOf start = commit(settings, from);
    AsOf end = commit(settings, to);
    if (console != null) {
      through(console, start, end);
      return ExitCode.OK;
    }

    try (Lake lake = Lake.open(settings.catalog())) {
      Cursors cursors = new Cursors(lake);
      if (table == null) {
        list(cursors);
      } else if (cursor == null) {
        Pins later = end.resolve(lake, List.of(table));
        between(table, from == null ? later.atStart() : start.resolve(lake, List.of(table)), later);
      } else if (reset) {
        cursors.reset(cursor, table, start);
      } else if (drop) {
        cursors.drop(cursor, table);
      } else if (ack != null) {
        acknowledge(cursors, cursor, table, ack);
      } else {
        follow(cursors, cursor, table, end);
      }
    }

    return ExitCode.OK;
  }

  private void requireSense() {
    long actions = Stream.of(holds, ack != null, reset, drop).filter(given -> given).count();
    if (table == null && (cursor != null || from != null || to != null)) {
      throw misuse("Cannot list changes without a TABLE.");
    } else if (actions > (cursor == null ? 0 : 1)) {
      throw misuse("Give only one of --no-ack, --ack, --reset and --drop, and a --cursor with it.");
    } else if (cursor != null && !Cursors.isName(cursor)) {
      throw misuse("Cannot name a cursor so: use up to 100 letters, digits, '_', '.' and '-'.");
    } else if (cursor != null && from != null && !reset) {
      throw misuse("Cannot use --from with a cursor, except to --reset it.");
    } else if (to != null && actions > 0 && !holds) {
      throw misuse("Cannot use --to with --ack, --reset or --drop.");
    } else if (ack != null && ack < 1) {
      throw misuse("Cannot acknowledge batch " + ack + ": they count from 1.");
    }
  }

  private void through(ConsoleClient console, AsOf start, AsOf end) {
    if (table == null || cursor != null) {
      throw new TapelakeException(
          "Cannot use cursors from this home: they are the owner's. Give --from the pins that the last run printed.");
    }

    JsonNode head;
    try (ResultPrinter printer = tapelake.printer()) {
      head =
          console
              .call("changes", table)
              .with("from", start.given())
              .with("to", end.given())
              .rows(printer);
    }

    Remote.say(tapelake, head.path("notes"));
    tapelake.terminal().say("Up to " + head.path("as_of").asText());
  }

  private void list(Cursors cursors) {
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("cursor", "table", "acknowledged_batch", "is_pending", "position"));
      for (Cursor one : cursors.all()) {
        printer.add(
            Arrays.asList(
                one.name(), one.table(), one.batch(), one.pending() != null, one.position()));
      }
    }
  }

  private void between(String name, Pins earlier, Pins later) {
    Changes changes = new Changes(name, earlier, later);
    if (changes.isBackward() && to != null) {
      throw misuse("Cannot list changes: --from names a later commit than --to.");
    }

    try (ResultPrinter printer = tapelake.printer()) {
      changes.list(printer, tapelake.terminal()::say);
    }

    tapelake.terminal().say("Up to " + later.only(name));
  }

  private void follow(Cursors cursors, String name, String followed, AsOf end) {
    Cursors.Batch batch = cursors.next(name, followed, end);
    if (batch == null) {
      tapelake.terminal().say("No commit since cursor " + name + ".");
      return;
    }

    long count;
    try (ResultPrinter printer = tapelake.printer()) {
      count = batch.changes().list(new Numbered(printer, batch.number()), tapelake.terminal()::say);
    } catch (ResultPrinter.OutputException e) {
      // Even a closed pipe is a failure here.
      throw new TapelakeException(
          "Cannot write batch %s: %s. Cursor %s has not moved."
              .formatted(batch.number(), e.getMessage(), name),
          e);
    }

    if (count == 0) {
      // A job would see no number to acknowledge.
      cursors.acknowledge(name, followed, batch.number());
    } else if (!holds) {
      acknowledge(cursors, name, followed, batch.number());
    }

    String advice = holds && count > 0 ? " Acknowledge it with --ack " + batch.number() + "." : "";
    tapelake.terminal().say("Batch %s. Changes: %s.%s".formatted(batch.number(), count, advice));
  }

  private static void acknowledge(Cursors cursors, String name, String followed, long batch) {
    if (!cursors.acknowledge(name, followed, batch)) {
      throw new TapelakeException(
          "Cannot acknowledge batch %s of cursor %s: another run has already taken it."
              .formatted(batch, name));
    }
  }

  private AsOf commit(Settings settings, @Nullable String text) {
    return text == null
        ? AsOf.NOW
        : AsOfOption.read(command, settings, zone -> AsOf.parse(text, zone));
  }

  private ParameterException misuse(String message) {
    return new ParameterException(command.commandLine(), message);
  }

  /** Puts the batch's number before each row. */
  private record Numbered(Rows rows, long batch) implements Rows {
    @Override
    public void start(List<String> columns) {
      rows.start(Stream.concat(Stream.of("batch"), columns.stream()).toList());
    }

    @Override
    public void add(List<@Nullable Object> row) {
      List<@Nullable Object> numbered = new ArrayList<>(List.of(batch));
      numbered.addAll(row);
      rows.add(numbered);
    }
  }
}
