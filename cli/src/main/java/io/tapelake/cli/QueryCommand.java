package io.tapelake.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.deploy.Settings;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.named.Inquiry;
import io.tapelake.queries.named.Investigation;
import io.tapelake.queries.named.Parameter;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "query", description = "Runs a named investigation. Without a name, lists them.")
final class QueryCommand extends Subcommand {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec command;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "NAME",
      description = "An investigation, or a .sql file of your own.")
  @Nullable String name;

  @Parameters(index = "1..*", paramLabel = "PARAMETER=VALUE", description = "Such as symbol=ACME.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--date",
      paramLabel = "DAY",
      description = "Stands for date; for from and to, that UTC day; and for at, its end.")
  @Nullable LocalDate day;

  @Option(names = "--describe", description = "Lists the parameters, and runs nothing.")
  boolean describe;

  @Option(names = "--sql", description = "Prints the query for any Trino client, and runs nothing.")
  boolean printsSql;

  @Mixin AsOfOption asOf = new AsOfOption();

  @Override
  public Integer call() throws IOException {
    String given = name;
    if (given == null) {
      list();
      return ExitCode.OK;
    }

    Settings settings = tapelake.home().settings();
    Investigation investigation =
        AsOfOption.read(command, settings, zone -> Investigation.find(given, Path.of("")));
    if (describe) {
      describe(investigation);
      return ExitCode.OK;
    }

    Inquiry inquiry =
        AsOfOption.read(command, settings, zone -> investigation.with(arguments, day, zone));
    AsOf moment = asOf.value(settings);
    String sql = printsSql && !asOf.isGiven() ? inquiry.sql() : pinned(inquiry, moment);
    if (printsSql) {
      tapelake.terminal().out().append(sql.stripTrailing()).append('\n').flush();
      return ExitCode.OK;
    }

    try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties());
        ResultPrinter printer = tapelake.printer()) {
      trino.run(sql, printer);
    }

    return ExitCode.OK;
  }

  private String pinned(Inquiry inquiry, AsOf moment) {
    ConsoleClient console = Remote.console(tapelake);
    if (console != null) {
      JsonNode pinned = Remote.pin(console, inquiry, moment);
      tapelake.terminal().say("As of " + pinned.path("as_of").asText());
      return pinned.path("sql").asText();
    }

    try (Lake lake = Lake.open(tapelake.runningSettings().catalog())) {
      Pins pins = moment.resolve(lake);
      String sql = inquiry.sql(pins);
      tapelake.terminal().say("As of " + pins);
      return sql;
    }
  }

  private void list() {
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("name", "needs", "gives"));
      for (Investigation one : Investigation.builtIn()) {
        String needs =
            one.parameters().stream()
                .filter(Parameter::isRequired)
                .map(Parameter::name)
                .collect(Collectors.joining(" "));
        printer.add(Arrays.asList(one.name(), needs, one.purpose()));
      }
    }
  }

  private void describe(Investigation investigation) {
    tapelake.terminal().say(investigation.purpose());
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("parameter", "kind", "required", "default", "meaning"));
      for (Parameter one : investigation.parameters()) {
        printer.add(
            Arrays.asList(
                one.name(),
                one.kind().toString(),
                one.isRequired(),
                one.fallback(),
                one.meaning()));
      }
    }
  }
}
