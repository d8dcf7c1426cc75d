package io.tapelake.cli;

import io.tapelake.deploy.Settings;
import io.tapelake.detection.Rule;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.AlertQueries;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.Rows;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.named.Inquiry;
import io.tapelake.tables.Lake;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "alerts", description = "Lists the open alerts, highest score first.")
final class AlertsCommand extends Subcommand {
  @Option(names = "--date", paramLabel = "DAY", description = "Only this trading date.")
  @Nullable LocalDate date;

  @Option(names = "--rule", paramLabel = "RULE", description = "Only this rule, such as spoofing.")
  @Nullable Rule rule;

  @Option(names = "--owner", paramLabel = "OWNER", description = "Only this beneficial owner.")
  @Nullable String owner;

  @Option(names = "--symbol", paramLabel = "SYMBOL", description = "Only this symbol.")
  @Nullable String symbol;

  @Option(names = "--min-score", paramLabel = "SCORE", description = "Only from this score up.")
  int minScore;

  @Option(names = "--all", description = "Superseded alerts too.")
  boolean all;

  @Option(names = "--limit", paramLabel = "ROWS", description = "At most so many. Default: all.")
  int limit = Integer.MAX_VALUE;

  @Mixin AsOfOption asOf = new AsOfOption();

  @Override
  public Integer call() {
    AlertQueries.Filter filter =
        new AlertQueries.Filter(
            date,
            rule == null ? null : rule.ruleName(),
            owner,
            symbol,
            minScore,
            all,
            Math.max(0, limit));
    try (ResultPrinter printer = tapelake.printer()) {
      query(asOf, queries -> queries.list(filter, printer));
    }

    return ExitCode.OK;
  }

  @Command(
      name = "show",
      description = "Explains one alert. In csv and json, gives each version's row.")
  int show(@Parameters(paramLabel = "ALERT_ID") String id, @Mixin AsOfOption own) {
    Versions versions = new Versions();
    query(own.isGiven() ? own : asOf, queries -> queries.versions(id, versions));
    if (versions.rows.isEmpty()) {
      throw new TapelakeException("Cannot find alert " + id + ".");
    }

    try (ResultPrinter printer =
        tapelake.format() == Format.TABLE
            ? new AlertPage(tapelake.terminal().out())
            : tapelake.printer()) {
      printer.start(versions.columns);
      versions.rows.forEach(printer::add);
    }

    return ExitCode.OK;
  }

  private void query(AsOfOption option, Consumer<AlertQueries> query) {
    Settings settings = tapelake.runningSettings();
    try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties())) {
      if (!option.isGiven()) {
        query.accept(new AlertQueries(trino));
        return;
      }

      AsOf moment = option.value(settings);
      LocalDate since = date == null ? null : date.minusDays(7);
      ConsoleClient console = Remote.console(tapelake);
      if (console != null) {
        query.accept(
            new AlertQueries(
                trino,
                sql -> Remote.pin(console, new Inquiry(sql, since), moment).path("sql").asText()));
        return;
      }

      try (Lake lake = Lake.open(settings.catalog())) {
        Pins pins = moment.resolve(lake, List.of(EventTable.ALERTS.tableName()));
        query.accept(new AlertQueries(trino, sql -> new Inquiry(sql, since).sql(pins)));
      }
    }
  }

  private static final class Versions implements Rows {
    final List<List<@Nullable Object>> rows = new ArrayList<>();
    List<String> columns = List.of();

    @Override
    public void start(List<String> columns) {
      this.columns = columns;
    }

    @Override
    public void add(List<@Nullable Object> row) {
      rows.add(row);
    }
  }
}
