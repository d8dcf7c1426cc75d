package io.tapelake.cli;

import io.tapelake.deploy.Audits;
import io.tapelake.deploy.Settings;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import io.tapelake.tables.MappedColumn;
import io.tapelake.tables.MappedType;
import io.tapelake.tables.SchemaChange;
import io.tapelake.tables.SchemaChange.StoredValuesPolicy;
import io.tapelake.tables.TableColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "schema",
    description = "Lists and changes the columns that are mapped from tags, with no restart.",
    subcommands = SchemaContractCommand.class)
final class SchemaCommand extends Subcommand {
  private static final String COLUMN = "TABLE.COLUMN";
  private static final String TYPES =
      "string, int, long, decimal, decimal(P,S), boolean, date or timestamp.";

  static final class DryRun {
    @Option(
        names = "--dry-run",
        description = "Prints what would be affected, and changes nothing.")
    boolean isSet;
  }

  private record Place(EventTable table, String name) {
    static Place of(String text) {
      String[] parts = text.split("\\.", 2);
      if (parts.length < 2) {
        throw new TapelakeException(
            "Cannot tell which column '" + text + "' is: write it like orders.strategy.");
      }

      return new Place(MappedColumn.table(parts[0]), parts[1]);
    }
  }

  @Override
  public Integer call() {
    return list(null);
  }

  @Command(name = "list", description = "Lists the mapped columns, or all columns of one table.")
  int list(@Parameters(paramLabel = "TABLE", arity = "0..1") @Nullable String name) {
    List<EventTable> tables =
        name == null ? List.of(EventTable.values()) : List.of(MappedColumn.table(name));
    try (Lake lake = Lake.open(tapelake.runningSettings().catalog());
        ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("table", "column", "type", "tag", "built_in", "meaning"));
      for (EventTable table : tables) {
        for (TableColumn column : TableColumn.of(lake, table)) {
          if (name != null || column.tag() != null) {
            printer.add(
                Arrays.asList(
                    table.tableName(),
                    column.name(),
                    column.type(),
                    column.tag(),
                    column.isBuiltIn(),
                    column.meaning()));
          }
        }
      }
    }

    return ExitCode.OK;
  }

  @Command(name = "add", description = "Maps a tag to a new column, for rows from now on.")
  int add(
      @Parameters(paramLabel = COLUMN, description = "Such as orders.strategy.") String column,
      @Parameters(paramLabel = "TAG", description = "A key of extra, such as 7001.") String tag,
      @Parameters(paramLabel = "TYPE", description = TYPES) String type,
      @Mixin DryRun dryRun) {
    Place place = Place.of(column);
    MappedColumn mapped = MappedColumn.parse(place.table().tableName(), place.name(), tag, type);
    return change(
        place,
        line ->
            !line.equals(mapped) && (line.name().equals(place.name()) || line.tag().equals(tag)),
        SchemaChange.add(mapped),
        dryRun);
  }

  @Command(name = "rename", description = "Renames a mapped column, which keeps its values.")
  int rename(
      @Parameters(paramLabel = COLUMN) String column,
      @Parameters(paramLabel = "NEW_NAME") String newName,
      @Mixin DryRun dryRun) {
    Place place = Place.of(column);
    return change(
        place,
        line -> line.name().equals(place.name()) || line.name().equals(newName),
        SchemaChange.rename(place.table(), place.name(), newName),
        dryRun);
  }

  @Command(name = "widen", description = "Changes int to long, or gives a decimal more digits.")
  int widen(
      @Parameters(paramLabel = COLUMN) String column,
      @Parameters(paramLabel = "TYPE") String type,
      @Mixin DryRun dryRun) {
    Place place = Place.of(column);
    return change(
        place,
        line -> line.name().equals(place.name()),
        SchemaChange.widen(place.table(), place.name(), MappedType.parse(type)),
        dryRun);
  }

  @Command(name = "drop", description = "Drops a mapped column. New rows keep its tag in extra.")
  int drop(
      @Parameters(paramLabel = COLUMN) String column,
      @Option(
              names = "--discard-values",
              description = "Drops it even if rows have values. Only earlier snapshots keep those.")
          boolean discard,
      @Mixin DryRun dryRun) {
    Place place = Place.of(column);
    StoredValuesPolicy policy = discard ? StoredValuesPolicy.DISCARD : StoredValuesPolicy.REFUSE;
    return change(
        place,
        line -> line.name().equals(place.name()),
        SchemaChange.drop(place.table(), place.name(), policy),
        dryRun);
  }

  @Command(
      name = "apply",
      description = "Adds, renames and widens columns as the settings' column lines say.")
  int apply(@Mixin DryRun dryRun) {
    Settings settings = tapelake.runningSettings();
    try (Lake lake = Lake.open(settings.catalog())) {
      return run(lake, SchemaChange.declare(settings.columns()), dryRun);
    }
  }

  /** Leaves a column that a line concerns to that line, since the next apply would undo this. */
  private int change(
      Place place, Predicate<MappedColumn> concerns, SchemaChange change, DryRun dryRun) {
    Settings settings = tapelake.runningSettings();
    try (Lake lake = Lake.open(settings.catalog())) {
      List<String> tags =
          TableColumn.of(lake, place.table()).stream()
              .filter(column -> column.name().equals(place.name()))
              .map(TableColumn::tag)
              .toList();
      for (MappedColumn line : settings.columns()) {
        boolean isOtherName = !line.name().equals(place.name()) && tags.contains(line.tag());
        if (line.table() == place.table() && (concerns.test(line) || isOtherName)) {
          throw new TapelakeException(
              ("Cannot change %s.%s by command while the settings in %s have column.%s: edit that"
                      + " line and run `schema apply`, or remove it first.")
                  .formatted(
                      place.table().tableName(), place.name(), tapelake.home(), line.fullName()));
        }
      }

      return run(lake, List.of(change), dryRun);
    }
  }

  private int run(Lake lake, List<SchemaChange> changes, DryRun dryRun) {
    // All are checked first, so that a refusal for one table leaves the others alone too.
    List<String> effects = new ArrayList<>();
    changes.forEach(change -> effects.addAll(change.preview(lake)));
    if (effects.isEmpty()) {
      tapelake.terminal().say("Nothing to change.");
      return ExitCode.OK;
    }

    if (!dryRun.isSet) {
      effects.clear();
      changes.forEach(change -> effects.addAll(Audits.commit(tapelake.home(), lake, change)));
    }

    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("effect"));
      effects.forEach(effect -> printer.add(Arrays.asList(effect)));
    }

    tapelake
        .terminal()
        .say(
            dryRun.isSet
                ? "This was a dry run: nothing was changed."
                : "Done. The archive job follows from its next commit.");
    return ExitCode.OK;
  }
}
