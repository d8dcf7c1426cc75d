package io.tapelake.cli;

import io.tapelake.deploy.Emergency;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.EmergencyRead;
import io.tapelake.tables.Locations;
import io.tapelake.tables.RowFilter;
import io.tapelake.tables.TableLocation;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "emergency",
    description = "Reads tables while the catalog, Kafka and Trino are down. It changes nothing.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {EmergencyCommand.ListTables.class, EmergencyCommand.Read.class})
final class EmergencyCommand extends Subcommand {
  @Option(
      names = "--store",
      paramLabel = "FOLDER",
      scope = ScopeType.INHERIT,
      description = "The schema's folder in the store. Default: the one that the home last used.")
  @Nullable String store;

  @Override
  public Integer call() {
    new CommandLine(this).usage(tapelake.terminal().err());
    return ExitCode.USAGE;
  }

  @Command(name = "list", description = "Shows where each table's newest metadata is.")
  static final class ListTables implements Callable<Integer> {
    private static final List<String> COLUMNS =
        List.of("table_name", "state", "updated_at", "snapshot_id", "metadata_location");

    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    @ParentCommand
    EmergencyCommand parent;

    @Override
    public Integer call() {
      try (Locations locations = Emergency.locations(parent.tapelake.home(), parent.store);
          ResultPrinter printer = parent.tapelake.printer()) {
        List<TableLocation> tables = locations.newest();
        if (tables.isEmpty()) {
          throw new TapelakeException(
              "Cannot find any table's location recorded in " + locations.schemaFolder() + ".");
        }

        printer.start(COLUMNS);
        for (TableLocation table : tables) {
          printer.add(
              Arrays.asList(
                  table.table(),
                  table.state().name(),
                  table.updatedAt().atOffset(ZoneOffset.UTC),
                  table.snapshotId(),
                  table.metadataLocation()));
        }
      }

      return ExitCode.OK;
    }
  }

  @Command(name = "read", description = "Prints a table's rows, in no order.")
  static final class Read implements Callable<Integer> {
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    @ParentCommand
    EmergencyCommand parent;

    @Parameters(arity = "0..1", paramLabel = "TABLE", description = "A name that list shows.")
    @Nullable String table;

    @Option(
        names = "--metadata",
        paramLabel = "FILE",
        description = "A table's metadata file, in place of TABLE.")
    @Nullable String metadata;

    @Option(
        names = "--columns",
        split = ",",
        paramLabel = "NAME",
        description = "The columns to print. Default: all.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--date", paramLabel = "DAY", description = "Only this trading_date.")
    @Nullable LocalDate date;

    @Option(names = "--symbol", paramLabel = "SYMBOL", description = "Only this symbol.")
    @Nullable String symbol;

    @Option(
        names = "--where",
        paramLabel = "FILTER",
        converter = Filters.class,
        description = "Such as 'price>=10.5', with = != < <= > or >=. A row must pass all.")
    List<RowFilter> filters = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "At most so many rows.")
    long limit = Long.MAX_VALUE;

    @Override
    public Integer call() {
      Tapelake tapelake = parent.tapelake;
      if (limit < 0) {
        tapelake.terminal().say("Cannot print fewer than 0 rows: change --limit.");
        return ExitCode.USAGE;
      }

      if (table != null && metadata == null) {
        try (Locations locations = Emergency.locations(tapelake.home(), parent.store)) {
          print(locations, EmergencyRead.locate(locations, table, tapelake.terminal()::say));
        }
      } else if (table == null && metadata != null) {
        // The file itself says which kind of store it is in.
        try (Locations locations = Emergency.locations(tapelake.home(), metadata)) {
          print(locations, Emergency.absolute(metadata));
        }
      } else {
        tapelake.terminal().say("Cannot tell what to read: give either TABLE or --metadata.");
        return ExitCode.USAGE;
      }

      return ExitCode.OK;
    }

    private void print(Locations locations, String location) {
      List<RowFilter> all = new ArrayList<>(filters);
      if (date != null) {
        all.add(new RowFilter("trading_date", "=", date.toString()));
      }

      if (symbol != null) {
        all.add(new RowFilter("symbol", "=", symbol));
      }

      EmergencyRead read = new EmergencyRead(locations, location, columns, all);
      parent.tapelake.terminal().say("Reading " + location);
      try (ResultPrinter printer = parent.tapelake.printer()) {
        printer.start(read.columns());
        read.scan(limit, printer::add);
      }
    }
  }

  static final class Filters implements ITypeConverter<RowFilter> {
    @Override
    public RowFilter convert(String text) {
      try {
        return RowFilter.parse(text);
      } catch (TapelakeException e) {
        throw new TypeConversionException(String.valueOf(e.getMessage()));
      }
    }
  }
}
