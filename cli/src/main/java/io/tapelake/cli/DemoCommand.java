package io.tapelake.cli;

import io.tapelake.deploy.Audits;
import io.tapelake.deploy.HomeConsole;
import io.tapelake.deploy.Settings;
import io.tapelake.detection.Rule;
import io.tapelake.events.DecodeOptions;
import io.tapelake.ingest.FeedFile;
import io.tapelake.queries.AlertQueries;
import io.tapelake.queries.NamedRows;
import io.tapelake.queries.Trino;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.simulator.DayFiles;
import io.tapelake.simulator.Simulation;
import io.tapelake.simulator.Size;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "demo",
    description = {
      "Starts the local stack, plays a simulated trading day through it and shows its alerts.",
      "The rows have the venues DEMO and DEMB. The stack is left running."
    })
final class DemoCommand extends Subcommand {
  private static final LocalDate DAY = LocalDate.of(2026, 3, 2);
  private static final long SEED = 1;
  private static final Size SIZE = new Size(20, 100_000, 2);

  @Override
  public Integer call() throws IOException {
    Terminal terminal = tapelake.terminal();
    tapelake.stack().up(terminal::say);
    Settings settings = tapelake.home().settings();

    terminal.say("Loading a simulated day: two venues' ITCH, and a firm's FIX drop copy and OUCH.");
    List<FeedFile> files = writeDay(tapelake.home().path().resolve("demo"), settings);
    try (ResultPrinter counts = new TablePrinter(terminal.err())) {
      IngestCommand.load(settings, files, terminal, counts);
    }

    terminal.say("");
    try (ResultPrinter counts = new TablePrinter(terminal.err())) {
      SurveilCommand.record(settings, DAY, Audits.rules(tapelake.home(), "cli"), terminal, counts);
    }

    terminal.say("");
    terminal.say("The strongest alert of each rule, from Trino:");
    List<String> best = new ArrayList<>();
    try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties());
        ResultPrinter printer = tapelake.printer();
        InputStream sql = DemoCommand.class.getResourceAsStream("demo.sql")) {
      trino.run(
          new String(Objects.requireNonNull(sql).readAllBytes(), StandardCharsets.UTF_8), printer);
      new AlertQueries(trino)
          .list(
              new AlertQueries.Filter(DAY, Rule.SPOOFING.ruleName(), null, null, 0, false, 1),
              new NamedRows(alert -> best.add("/alerts/" + alert.get("alert_id"))));
    }

    terminal.say("");
    terminal.say("The stack is still up, in " + tapelake.home().path() + ". Next:");
    terminal.say("  tapelake alerts show ALERT_ID");
    terminal.say("  tapelake case open ALERT_ID");
    terminal.say("  tapelake evidence create ALERT_ID");
    terminal.say("  tapelake sql \"SELECT ts, symbol, event_type, side FROM orders LIMIT 10\"");
    terminal.say("  tapelake status");
    terminal.say("  tapelake down");
    terminal.say("docs/walkthrough.md follows the spoofing alert to a verified evidence pack.");
    if (HomeConsole.isReachable(tapelake.home())) {
      terminal.say("");
      terminal.say("See it in the console. " + ConsoleCommand.TERMS);
      terminal.say(HomeConsole.link(tapelake.home(), best.isEmpty() ? "/" : best.get(0)));
    }

    return ExitCode.OK;
  }

  private static List<FeedFile> writeDay(Path folder, Settings settings) throws IOException {
    Simulation simulation = new Simulation(SEED, DAY, SIZE);
    simulation.writeReference(folder);
    simulation.writeNextDay(folder);

    // Not the instruments: with any loaded, every real symbol would be flagged as unknown.
    try (ReferenceLoader loader = new ReferenceLoader(settings.catalog())) {
      loader.load(
          ReferenceFile.read(
              ReferenceKind.ACCOUNTS, folder.resolve(Simulation.ACCOUNTS_FILE), CsvOptions.DETECT));
    }

    DayFiles files = DayFiles.in(folder, DAY);
    return Stream.of(files.itch(), files.secondItch(), files.fix(), files.ouch())
        .map(file -> new FeedFile(file, DecodeOptions.of(String.valueOf(file.getFileName()))))
        .toList();
  }
}
