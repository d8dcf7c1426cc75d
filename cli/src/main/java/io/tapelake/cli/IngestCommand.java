package io.tapelake.cli;

import io.tapelake.deploy.IngestSettings;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.Loader;
import io.tapelake.ingest.Outcome;
import io.tapelake.queries.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    description = {
      "Loads ITCH files, FIX logs and packet captures, and returns once their rows can be queried.",
      "Loading a file again adds only what is new in it."
    })
final class IngestCommand extends Subcommand {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @Mixin FileOptions options = new FileOptions();
  @Mixin RateOption rate = new RateOption();

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Plain or gzipped, oldest first.")
  List<Path> paths = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    List<FeedFile> files = new ArrayList<>();
    for (Path path : paths) {
      files.add(options.open(path, tapelake.terminal()).throttled(rate.rowsPerSecond()));
    }

    Settings settings = tapelake.runningSettings();
    SortedSet<LocalDate> days;
    try (ResultPrinter printer = tapelake.printer()) {
      days = load(settings, files, tapelake.terminal(), printer);
    }

    if (!days.isEmpty()) {
      String others = days.size() == 1 ? "" : ", and the same for each day to " + days.last();
      tapelake
          .terminal()
          .say(
              "Files raise no live alerts. Once the day is loaded, run `tapelake surveil --date "
                  + days.first()
                  + "`"
                  + others
                  + ".");
    }

    return ExitCode.OK;
  }

  /**
   * Stops at a file that fails, since the next may continue its orders. Returns the days that
   * gained events.
   */
  static SortedSet<LocalDate> load(
      Settings settings, List<FeedFile> files, Terminal terminal, Rows report) {
    Duration patience = PATIENCE.plus(settings.commitInterval());
    List<List<@Nullable Object>> rows = new ArrayList<>();
    SortedSet<LocalDate> days = new TreeSet<>();
    TapelakeException failure = null;
    Duration maxLag = IngestSettings.maxLag(settings);
    try (Loader loader = new Loader(settings.kafka(), settings.catalog(), patience, maxLag)) {
      for (int i = 0; i < files.size() && failure == null; i++) {
        Path path = files.get(i).path();
        try {
          Outcome outcome = publish(loader, files.get(i), terminal);
          rows.add(Outcomes.row(path, outcome.counts()));
          days.addAll(outcome.days());
          failure = outcome.failure() == null ? null : new TapelakeException(outcome.failure());
        } catch (TapelakeException e) {
          failure = e;
        }

        if (failure != null && i + 1 < files.size()) {
          terminal.say("The files after " + path + " were not loaded.");
        }
      }

      if (!rows.isEmpty()) {
        terminal.say("Waiting for the commit.");
        loader.awaitStored();
        report.start(Outcomes.COLUMNS);
        rows.forEach(report::add);
      }
    }

    if (failure != null) {
      throw failure;
    }

    return days;
  }

  private static Outcome publish(Loader loader, FeedFile file, Terminal terminal) {
    Outcome outcome;
    try (ProgressBar bar = new ProgressBar(terminal, file.path(), System::nanoTime)) {
      outcome = loader.publish(file, bar);
    }

    Outcomes.warn(terminal, file.path(), outcome);
    return outcome;
  }
}
