package io.tapelake.cli;

import io.tapelake.compaction.Hold;
import io.tapelake.compaction.Holds;
import io.tapelake.tables.Lake;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "hold",
    description =
        "Places legal holds, which keep snapshots from expiring and records from disposal.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {HoldCommand.Place.class, HoldCommand.Release.class, HoldCommand.Listing.class})
final class HoldCommand extends Subcommand {
  private static final List<String> COLUMNS =
      List.of(
          "name",
          "placed_at",
          "placed_by",
          "reason",
          "first_day",
          "last_day",
          "snapshots",
          "released_at",
          "released_by",
          "release_reason");

  @Override
  public Integer call() {
    new CommandLine(this).usage(tapelake.terminal().err());
    return ExitCode.USAGE;
  }

  private Integer print(Function<Holds, List<Hold>> work) {
    try (Lake lake = Lake.open(tapelake.runningSettings().catalog())) {
      List<Hold> holds = work.apply(new Holds(lake));
      try (ResultPrinter printer = tapelake.printer()) {
        printer.start(COLUMNS);
        holds.forEach(hold -> printer.add(row(hold)));
      }
    }

    return ExitCode.OK;
  }

  private Hold recorded(Hold hold) {
    String terms =
        "snapshots %s, days from %s to %s"
            .formatted(
                hold.snapshots(),
                Objects.toString(hold.days().first(), "the first"),
                Objects.toString(hold.days().last(), "the last"));
    Hold.Step step = Objects.requireNonNullElse(hold.released(), hold.placed());
    Recording.change(
        tapelake,
        Holds.TABLE,
        hold.stands() ? "" : hold.name() + " stands: " + terms,
        hold.name() + (hold.stands() ? " stands: " + terms : " is released"),
        Map.of("reason", step.reason(), "by", step.by()));
    return hold;
  }

  private static List<@Nullable Object> row(Hold hold) {
    Hold.Step released = hold.released();
    return Arrays.asList(
        hold.name(),
        hold.placed().at().atOffset(ZoneOffset.UTC),
        hold.placed().by(),
        hold.placed().reason(),
        hold.days().first(),
        hold.days().last(),
        hold.snapshots(),
        released == null ? null : released.at().atOffset(ZoneOffset.UTC),
        released == null ? null : released.by(),
        released == null ? null : released.reason());
  }

  /** A step that is recorded with who took it and why. */
  abstract static class Step implements Callable<Integer> {
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    @ParentCommand
    HoldCommand parent;

    @Parameters(paramLabel = "NAME", description = "Letters, digits, '.', '_' and '-'.")
    String name = "";

    @Option(
        names = "--reason",
        required = true,
        paramLabel = "TEXT",
        description = "Why. It is recorded.")
    String reason = "";

    @Option(
        names = "--by",
        paramLabel = "NAME",
        description = "Who. Default: the operating system's user.")
    String by = System.getProperty("user.name");
  }

  @Command(
      name = "place",
      description =
          "Holds snapshots: by default the current ones of the records and reference data.")
  static final class Place extends Step {
    @Option(
        names = "--table",
        paramLabel = "TABLE",
        description = "Holds this table's current snapshot. May be repeated.")
    List<String> tables = new ArrayList<>();

    @Option(
        names = "--snapshot",
        paramLabel = "TABLE=ID",
        description = "Holds this snapshot. May be repeated.")
    List<String> snapshots = new ArrayList<>();

    @Option(
        names = "--from",
        paramLabel = "YYYY-MM-DD",
        description = "The first day of records that is held. Without it, nothing is disposed of.")
    private @Nullable LocalDate from;

    @Option(names = "--to", paramLabel = "YYYY-MM-DD", description = "The last such day.")
    private @Nullable LocalDate to;

    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    @Spec
    CommandSpec spec;

    @Override
    public Integer call() {
      Map<String, Long> chosen = givenSnapshots();
      Hold.Days days = new Hold.Days(from, to);
      return parent.print(
          holds -> {
            if (chosen.isEmpty() || !tables.isEmpty()) {
              chosen.putAll(holds.currentSnapshots(tables));
            }

            Hold hold = parent.recorded(holds.place(name, by, reason, chosen, days));
            for (String table : holds.expired(hold)) {
              parent
                  .tapelake
                  .terminal()
                  .say(
                      "That snapshot of %s has already expired. The hold still keeps the records from disposal."
                          .formatted(table));
            }

            return List.of(hold);
          });
    }

    private Map<String, Long> givenSnapshots() {
      Map<String, Long> ids = new TreeMap<>();
      for (String snapshot : snapshots) {
        int equals = snapshot.lastIndexOf('=');
        String table = snapshot.substring(0, Math.max(0, equals));
        if (table.isEmpty()) {
          throw misuse("Write --snapshot as TABLE=ID, not '" + snapshot + "'.");
        }

        if (tables.contains(table) || ids.put(table, id(snapshot.substring(equals + 1))) != null) {
          throw misuse("A hold has one snapshot of a table, and " + table + " is named twice.");
        }
      }

      return ids;
    }

    private long id(String text) {
      try {
        return Long.parseLong(text);
      } catch (NumberFormatException e) {
        throw misuse("'" + text + "' is not a snapshot's id.");
      }
    }

    private ParameterException misuse(String message) {
      return new ParameterException(spec.commandLine(), message);
    }
  }

  @Command(name = "release", description = "Ends a hold. Its record stays.")
  static final class Release extends Step {
    @Override
    public Integer call() {
      return parent.print(holds -> List.of(parent.recorded(holds.release(name, by, reason))));
    }
  }

  @Command(name = "list", description = "Prints the holds that stand.")
  static final class Listing implements Callable<Integer> {
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    @ParentCommand
    HoldCommand parent;

    @Option(names = "--all", description = "Also those that were released.")
    boolean all;

    @Override
    public Integer call() {
      return parent.print(all ? Holds::all : Holds::standing);
    }
  }
}
