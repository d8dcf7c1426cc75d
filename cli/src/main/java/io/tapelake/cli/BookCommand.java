package io.tapelake.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.deploy.Settings;
import io.tapelake.events.EventTable;
import io.tapelake.events.Symbols;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.book.Book;
import io.tapelake.queries.book.BookAt;
import io.tapelake.queries.book.Books;
import io.tapelake.queries.book.Instrument;
import io.tapelake.queries.book.Ladder;
import io.tapelake.queries.book.MarketView;
import io.tapelake.queries.book.OwnOrder;
import io.tapelake.queries.book.OwnOrders;
import io.tapelake.queries.book.TradingDay;
import io.tapelake.tables.Lake;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "book", description = "Shows a symbol's order book at any past nanosecond.")
final class BookCommand extends Subcommand {
  private static final String MARKET_DATA = EventTable.MARKET_DATA.tableName();

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec command;

  @Parameters(paramLabel = "SYMBOL", description = "The symbol, as in market_data.")
  String symbol = "";

  @Option(
      names = "--at",
      paramLabel = "TIME",
      required = true,
      description = "The event time. Events at that very time are included.")
  String at = "";

  @Option(
      names = "--sequence",
      paramLabel = "NUMBER",
      description = "Of the events at that very time, only those up to this number.")
  long sequence = Long.MAX_VALUE;

  @Option(names = "--venue", paramLabel = "MIC", description = "Needed where there are several.")
  @Nullable String venue;

  @Option(
      names = "--channel",
      paramLabel = "NAME",
      description = "Only this channel. Default: all of the venue's, merged.")
  @Nullable String channel;

  @Option(
      names = "--depth",
      paramLabel = "LEVELS",
      description = "Levels on each side, or 0 for all. Default: 10.")
  int depth = 10;

  @Option(names = "--orders", description = "A row for each order, in priority order.")
  boolean byOrder;

  @Option(
      names = "--own",
      negatable = true,
      description = "Marks the firm's orders, which needs Trino. Default: with --orders.")
  @Nullable Boolean marksOwn;

  @Mixin AsOfOption asOf = new AsOfOption();

  @Override
  public Integer call() {
    if (depth < 0) {
      throw usage("Cannot show " + depth + " levels: give 0 for all of them.");
    }

    Settings settings = tapelake.home().settings();
    long atNs = asOf.nanos(settings, at);
    AsOf commit = asOf.value(settings);
    LocalDate date = TradingDay.of(atNs).date();
    boolean marks = marksOwn == null ? byOrder : marksOwn;
    ConsoleClient console = Remote.console(tapelake);
    if (console != null) {
      if (marks || byOrder || channel != null) {
        throw usage("Cannot use --orders, --own or --channel from a home that has no catalog.");
      }

      through(console, atNs, commit);
      return ExitCode.OK;
    }

    try (Lake lake = open(settings)) {
      List<String> tables = List.of(MARKET_DATA, EventTable.ORDERS.tableName());
      Pins pins = asOf.isGiven() ? commit.resolve(lake, tables).since(date) : null;
      Books books = new Books(lake);
      MarketView view = pins == null ? books.current() : books.at(pins.table(MARKET_DATA));
      BookAt found = view.book(instrument(view, date), atNs, sequence);
      Ladder ladder = new Ladder(found.book(), depth);
      Map<Long, OwnOrder> own = marks ? own(settings, pins, found.book(), ladder) : null;
      try (ResultPrinter printer = tapelake.printer()) {
        if (byOrder) {
          ladder.byOrder(own, printer);
        } else {
          ladder.byLevel(own, printer);
        }
      }

      explain(found);
    }

    return ExitCode.OK;
  }

  private void through(ConsoleClient console, long atNs, AsOf commit) {
    JsonNode book =
        console
            .call("book")
            .with("symbol", symbol)
            .with("venue", venue)
            .with("at", atNs)
            .with("sequence", sequence)
            .with("depth", depth)
            .with("as_of", commit.given())
            .get();
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("side", "price", "quantity", "orders"));
      for (JsonNode level : book.path("levels")) {
        printer.add(
            List.of(
                level.path("side").asText(),
                new BigDecimal(level.path("price").asText()),
                new BigDecimal(level.path("quantity").asText()),
                level.path("orders").asInt()));
      }
    }

    Remote.say(tapelake, book.path("remarks"));
    warn(book.path("caveats").findValuesAsText("sentence"));
  }

  /** The anonymous book needs only the catalog, so the rest of the stack may be down. */
  private Lake open(Settings settings) {
    try {
      return Lake.open(settings.catalog());
    } catch (RuntimeException e) {
      tapelake.stack().requireRunning();
      throw e;
    }
  }

  private Instrument instrument(MarketView view, LocalDate date) {
    String name = Symbols.canonical(symbol);
    List<String> venues = view.venues(name, date);
    String day = date + (asOf.isGiven() ? " as of that commit" : "");
    if (venues.isEmpty()) {
      throw new TapelakeException(
          "Cannot show the book of %s: market_data has no rows for it on %s.".formatted(name, day));
    }

    String list = String.join(", ", venues);
    if (venue == null && venues.size() > 1) {
      throw usage("Cannot choose a book of %s: give --venue, one of %s.".formatted(name, list));
    }

    if (venue != null && !venues.contains(venue)) {
      throw new TapelakeException(
          "Cannot show the book of %s at %s: on %s it has rows only at %s."
              .formatted(name, venue, day, list));
    }

    return new Instrument(venue == null ? venues.get(0) : venue, name, channel);
  }

  private static Map<Long, OwnOrder> own(
      Settings settings, @Nullable Pins pins, Book book, Ladder ladder) {
    try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties())) {
      return new OwnOrders(trino, pins).among(book, ladder.orders());
    } catch (TapelakeException e) {
      throw new TapelakeException(
          "Cannot mark the firm's orders; --no-own does without. " + e.getMessage(), e);
    }
  }

  private void explain(BookAt found) {
    found.book().remarks().forEach(tapelake.terminal()::say);
    warn(found.completeness().sentences());
  }

  private void warn(List<String> doubts) {
    if (!doubts.isEmpty()) {
      tapelake.terminal().say("Warning: this book may be incomplete.");
      doubts.forEach(sentence -> tapelake.terminal().say("  " + sentence));
    }
  }

  private ParameterException usage(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
