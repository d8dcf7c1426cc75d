package io.tapelake.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.events.Symbols;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.Rows;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.derived.Derived;
import io.tapelake.queries.tca.TcaReport;
import io.tapelake.tables.Lake;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "tca",
    description = "Analyses a day's transaction costs, by parent order, venue or algorithm.")
final class TcaCommand extends Subcommand {
  /** What fits on a screen. */
  private static final Set<String> MAIN_COLUMNS =
      Set.of(
          "symbol",
          "order_id",
          "side",
          "venue",
          "currency",
          "parent_orders",
          "quantity",
          "filled_quantity",
          "arrival_slippage_bps",
          "vwap_slippage_bps",
          "shortfall",
          "shortfall_bps",
          "effective_spread_bps",
          "markout_1m_bps",
          "child_orders",
          "flags");

  @Option(names = "--date", paramLabel = "DAY", description = "The trading date, as 2026-03-02.")
  @Nullable LocalDate date;

  @Option(names = "--by", paramLabel = "WHAT", description = "order (the default), venue or algo.")
  TcaReport.By by = TcaReport.By.ORDER;

  @Option(names = "--symbol", paramLabel = "SYMBOL", description = "Only this symbol.")
  @Nullable String symbol;

  @Option(
      names = "--order",
      paramLabel = "ID",
      description =
          "Only the parent order that has, or has a child with, this order id or ClOrdID.")
  @Nullable String order;

  @Option(names = "--all", description = "Every column, as csv and json always have.")
  boolean all;

  @Mixin AsOfOption asOf = new AsOfOption();

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec command;

  @Override
  public Integer call() {
    // It cannot be declared as required, since `tca refresh` takes none.
    if (date == null) {
      throw new ParameterException(command.commandLine(), "Missing required option: '--date=DAY'");
    }

    TcaReport.Request request =
        new TcaReport.Request(date, by, symbol == null ? null : Symbols.canonical(symbol), order);
    AsOf moment = asOf.value(tapelake.home().settings());
    List<String> notes;
    try (ResultPrinter printer = tapelake.printer()) {
      Rows rows = all || tapelake.format() != Format.TABLE ? printer : new MainColumns(printer);
      notes = report(request, moment, rows);
    }

    notes.forEach(tapelake.terminal()::say);
    return ExitCode.OK;
  }

  /** Returns sentences on what the rows do not show. */
  private List<String> report(TcaReport.Request request, AsOf moment, Rows rows) {
    ConsoleClient console = Remote.console(tapelake);
    if (console != null) {
      JsonNode head =
          console
              .call("tca")
              .with("date", date)
              .with("by", by)
              .with("symbol", symbol)
              .with("order", order)
              .with("as_of", moment.given())
              .rows(rows);
      return head.path("notes").valueStream().map(JsonNode::asText).toList();
    }

    try (Lake lake = Lake.open(tapelake.runningSettings().catalog())) {
      return TcaReport.write(lake, moment.resolve(lake, TcaReport.TABLES), request, rows)
          .notes(request);
    }
  }

  @Command(name = "refresh", description = "Brings the tables quotes, bars and tca up to date now.")
  int refresh() {
    try (Lake lake = Lake.open(tapelake.runningSettings().catalog());
        ResultPrinter printer = tapelake.printer()) {
      String result = Derived.refresh(lake);
      printer.start(List.of("result"));
      printer.add(List.of(result));
    }

    return ExitCode.OK;
  }

  private static final class MainColumns implements Rows {
    private final Rows printer;
    private List<Integer> shown = List.of();

    MainColumns(Rows printer) {
      this.printer = printer;
    }

    @Override
    public void start(List<String> columns) {
      this.shown =
          IntStream.range(0, columns.size())
              .filter(at -> at == 0 || MAIN_COLUMNS.contains(columns.get(at)))
              .boxed()
              .toList();
      printer.start(shown.stream().map(columns::get).toList());
    }

    @Override
    public void add(List<@Nullable Object> row) {
      List<@Nullable Object> values = new ArrayList<>();
      shown.forEach(at -> values.add(row.get(at)));
      printer.add(values);
    }
  }
}
