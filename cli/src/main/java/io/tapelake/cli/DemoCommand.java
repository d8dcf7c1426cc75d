package io.tapelake.cli;

import io.tapelake.deploy.Settings;
import io.tapelake.events.DecodeOptions;
import io.tapelake.ingest.FeedFile;
import io.tapelake.queries.Trino;
import io.tapelake.simulator.SyntheticDay;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "demo",
    description = {
      "Starts the local stack, loads a made-up trading day and queries it.",
      "The rows have the venue DEMO. The stack is left running."
    })
final class DemoCommand extends Subcommand {
  private static final String VENUE = "DEMO";
  private static final LocalDate DAY = LocalDate.of(2026, 3, 2);
  private static final long SEED = 1;
  private static final int SYMBOLS = 8;
  private static final int MESSAGES = 200_000;
  private static final int ORDERS = 500;

  @Override
  public Integer call() throws IOException {
    Terminal terminal = tapelake.terminal();
    tapelake.stack().up(terminal::say);
    Settings settings = tapelake.home().settings();

    terminal.say("Loading a made-up day: an exchange's ITCH feed and a firm's FIX log.");
    List<FeedFile> files = writeDay(tapelake.home().path().resolve("demo"));
    try (ResultPrinter counts = new TablePrinter(terminal.err())) {
      IngestCommand.load(settings, files, terminal, counts);
    }

    terminal.say("");
    terminal.say("The market and the firm's orders, from Trino:");
    try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties());
        ResultPrinter printer = tapelake.printer();
        InputStream sql = DemoCommand.class.getResourceAsStream("demo.sql")) {
      trino.run(
          new String(Objects.requireNonNull(sql).readAllBytes(), StandardCharsets.UTF_8), printer);
    }

    terminal.say("");
    terminal.say("The stack is still up, in " + tapelake.home().path() + ". Next:");
    terminal.say("  tapelake sql \"SELECT ts, symbol, event_type, side FROM orders LIMIT 10\"");
    terminal.say("  tapelake status");
    terminal.say("  tapelake down");
    return ExitCode.OK;
  }

  private static List<FeedFile> writeDay(Path folder) throws IOException {
    Files.createDirectories(folder);
    Path itch = folder.resolve("market.itch");
    Path fix = folder.resolve("orders.log");
    SyntheticDay day = new SyntheticDay(SEED, SYMBOLS, MESSAGES);
    try (OutputStream market = new BufferedOutputStream(Files.newOutputStream(itch));
        OutputStream orders = new BufferedOutputStream(Files.newOutputStream(fix))) {
      day.writeItch(market);
      day.writeFix(orders, DAY, VENUE, ORDERS);
    }

    return List.of(feed(itch), feed(fix));
  }

  private static FeedFile feed(Path file) {
    return new FeedFile(
        file, DecodeOptions.of(String.valueOf(file.getFileName())).withDate(DAY).withVenue(VENUE));
  }
}
