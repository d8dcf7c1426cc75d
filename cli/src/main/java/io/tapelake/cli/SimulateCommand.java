package io.tapelake.cli;

import io.tapelake.events.TapelakeException;
import io.tapelake.simulator.DayFiles;
import io.tapelake.simulator.DayReport;
import io.tapelake.simulator.LiveDay;
import io.tapelake.simulator.Simulation;
import io.tapelake.simulator.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "simulate",
    sortOptions = false,
    description = {
      "Writes or streams a simulated market with planted abuse.",
      "The same options always give the same bytes. It needs no stack."
    })
final class SimulateCommand extends Subcommand {
  private static final LocalDate DEFAULT_DATE = LocalDate.of(2026, 3, 2);
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int MAX_DAYS = 1000;
  private static final int MAX_PORT = 0xFFFF;

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "Where to write. Files of the same names are replaced.")
  Path out = Path.of("");

  @Option(names = "--seed", paramLabel = "N", description = "Default: 1.")
  long seed = 1;

  @Option(
      names = "--date",
      paramLabel = "DATE",
      description = "The first day. Default: 2026-03-02.")
  @Nullable LocalDate date;

  @Option(names = "--days", paramLabel = "N", description = "Weekdays in a row. Default: 1.")
  int days = 1;

  @Option(names = "--symbols", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int symbols = Size.DEFAULT.symbols();

  @Option(
      names = "--events",
      paramLabel = "N",
      description = "About how many ITCH messages a day. Default: ${DEFAULT-VALUE}.")
  long events = Size.DEFAULT.events();

  @Option(
      names = "--episodes",
      paramLabel = "N",
      description =
          "Abusive episodes, and twins, for each rule and day. Default: ${DEFAULT-VALUE}.")
  int episodes = Size.DEFAULT.episodes();

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Plays today on loopback sockets for 'listen', at N messages a second.")
  @Nullable Integer rate;

  @Option(
      names = "--transport",
      paramLabel = "NAME",
      description = "With --rate, for ITCH: soupbintcp (the default) or moldudp64.")
  LiveDay.@Nullable Transport transport;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "With --rate, the first of six ports. Default: any that are free.")
  int port;

  @Override
  public Integer call() throws InterruptedException {
    Simulation simulation = simulation();
    try (ResultPrinter printer = tapelake.printer()) {
      if (rate == null) {
        write(simulation, printer);
      } else {
        stream(simulation, rate, printer);
      }
    } catch (IOException e) {
      throw new TapelakeException("Cannot write the simulated market to " + out + ": " + e, e);
    }

    if (rate == null) {
      say("To load it:");
      sayHowToLoadReference();
      for (String venue : Simulation.VENUES) {
        say(
            "  ./tapelake ingest --venue "
                + venue
                + " "
                + quoted(out)
                + "/*.venue-"
                + venue
                + ".*");
      }

      say("  ./tapelake ingest " + quoted(out) + "/*.fix");
    }

    return ExitCode.OK;
  }

  private Simulation simulation() {
    require(
        days >= 1 && days <= MAX_DAYS, "Cannot simulate " + days + " days: give 1 to " + MAX_DAYS);
    if (rate == null) {
      require(transport == null && port == 0, "Cannot use --transport or --port without --rate");
    } else {
      int lastFirstPort = MAX_PORT - LiveDay.PORTS + 1;
      require(rate >= 1, "Cannot play " + rate + " messages a second: give 1 or more");
      require(
          date == null && days == 1,
          "Cannot use --date or --days with --rate: a live feed is always today's");
      require(
          port >= 0 && port <= lastFirstPort,
          "Cannot use port " + port + ": give 1 to " + lastFirstPort);
    }

    try {
      return new Simulation(
          seed, date == null ? DEFAULT_DATE : date, new Size(symbols, events, episodes));
    } catch (TapelakeException e) {
      throw new CommandLine.ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  private void write(Simulation simulation, ResultPrinter printer) throws IOException {
    simulation.writeReference(out);
    printer.start(List.of("file", "holds", "count", "bytes"));
    print(
        printer,
        out.resolve(Simulation.ACCOUNTS_FILE),
        "accounts",
        simulation.accountsCsv().lines().count() - 1);
    print(printer, out.resolve(Simulation.INSTRUMENTS_FILE), "instruments", symbols);
    for (int day = 0; day < days; day++) {
      DayReport report = simulation.writeNextDay(out);
      DayFiles files = DayFiles.in(out, report.date());
      print(printer, files.itch(), "ITCH messages", report.itchByVenue().get(0));
      print(printer, files.secondItch(), "ITCH messages", report.itchByVenue().get(1));
      print(printer, files.fix(), "FIX reports", report.fixReports());
      print(printer, files.ouch(), "OUCH messages", report.ouchMessages());
      print(printer, files.truth(), "episodes", report.truth().size());
      warn(report);
    }
  }

  private void stream(Simulation simulation, int messagesPerSecond, ResultPrinter printer)
      throws IOException, InterruptedException {
    LiveDay.Transport chosen = transport == null ? LiveDay.Transport.SOUPBINTCP : transport;
    try (LiveDay day = LiveDay.open(simulation, LiveDay.today(), out, chosen, port)) {
      say(
          "Waiting for a listener. Add the lines of "
              + out.resolve(LiveDay.SETTINGS_FILE)
              + " to tapelake.properties, then:");
      sayHowToLoadReference();
      say("  ./tapelake listen");
      day.awaitListeners(PATIENCE);
      say("Playing at " + messagesPerSecond + " messages a second.");
      DayReport report = day.play(messagesPerSecond);
      day.awaitDelivery(PATIENCE);
      printer.start(List.of("trading_date", "itch_messages", "fix_reports", "episodes", "truth"));
      printer.add(
          List.of(
              report.date(),
              report.itchTotal(),
              report.fixReports(),
              report.truth().size(),
              DayFiles.in(out, report.date()).truth().toString()));
      warn(report);
    }
  }

  private static void print(ResultPrinter printer, Path file, String holds, long count)
      throws IOException {
    printer.add(List.of(file.toString(), holds, count, Files.size(file)));
  }

  private void warn(DayReport report) {
    if (!report.dropped().isEmpty()) {
      say(
          report.date()
              + ": "
              + report.dropped().size()
              + " episodes were left out, such as "
              + report.dropped().get(0)
              + ".");
    }
  }

  private void sayHowToLoadReference() {
    say("  ./tapelake reference load accounts " + quoted(out.resolve(Simulation.ACCOUNTS_FILE)));
    say(
        "  ./tapelake reference load instruments "
            + quoted(out.resolve(Simulation.INSTRUMENTS_FILE)));
  }

  /** As a shell needs it. */
  private static String quoted(Path path) {
    String text = path.toString().isEmpty() ? "." : path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private void require(boolean condition, String refusal) {
    if (!condition) {
      throw new CommandLine.ParameterException(spec.commandLine(), refusal);
    }
  }

  private void say(String line) {
    tapelake.terminal().say(line);
  }
}
