package io.tapelake.cli;

import io.tapelake.deploy.LocalStack;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.ingest.FeedFile;
import io.tapelake.reconciliation.FileReport;
import io.tapelake.reconciliation.Pair;
import io.tapelake.reconciliation.Reconciler;
import io.tapelake.reconciliation.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "reconcile",
    description = {
      "Proves that what was received is what is stored, for each channel and day.",
      "Given files, checks that their messages are in the lake. Exits with 1 on any difference."
    })
final class ReconcileCommand extends Subcommand {
  // The archive job may hold a long load's rows back for 30 seconds.
  private static final Duration PATIENCE = Duration.ofSeconds(45);
  private static final Set<String> NEEDED_SERVICES = Set.of("kafka", "catalog");

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  @Mixin FileOptions options = new FileOptions();

  @Option(names = "--from", paramLabel = "YYYY-MM-DD", description = "The first day to check.")
  private @Nullable LocalDate from;

  @Option(names = "--to", paramLabel = "YYYY-MM-DD", description = "The last day to check.")
  private @Nullable LocalDate to;

  @Option(
      names = "--pair",
      paramLabel = "SESSION=DROP_COPY",
      description = "Two channels that must have the same fills. May be repeated.")
  List<String> pairs = new ArrayList<>();

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description =
          "How long the archive job may stand still before it is taken to have stopped. Default:"
              + " 45 and two commit intervals.")
  private @Nullable Integer waitSeconds;

  @Parameters(
      paramLabel = "FILE",
      description =
          "Give each the options that it was loaded with. Without a file, --date and --channel"
              + " narrow the check.")
  List<Path> paths = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (waitSeconds != null && waitSeconds < 0) {
      refuse("cannot be negative", "--wait");
    }

    boolean agrees = paths.isEmpty() ? checkLake() : checkFiles();
    return agrees ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private boolean checkLake() {
    refuse("needs a FILE", "--venue", "--protocol");
    LocalDate date = spec.findOption("--date").getValue();
    String channel = spec.findOption("--channel").getValue();
    if (date != null) {
      refuse("does not go with --date", "--from", "--to");
    }

    Scope scope;
    List<Pair> named;
    try {
      Set<String> channels = channel == null ? Set.of() : Set.of(channel);
      scope = date == null ? new Scope(from, to, channels) : new Scope(date, date, channels);
      named = pairs.stream().map(ReconcileCommand::pair).toList();
    } catch (TapelakeException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }

    try (Reconciler reconciler = open()) {
      return new Reconciliations(tapelake).print(reconciler.check(scope, named));
    }
  }

  private boolean checkFiles() throws IOException {
    refuse("does not go with a FILE", "--from", "--to", "--pair");
    List<FeedFile> files = new ArrayList<>();
    for (Path path : paths) {
      files.add(options.open(path, tapelake.terminal()));
    }

    List<FileReport> reports = new ArrayList<>();
    try (Reconciler reconciler = open()) {
      for (FeedFile file : files) {
        try (ProgressBar bar =
            new ProgressBar(tapelake.terminal(), file.path(), System::nanoTime)) {
          reports.add(reconciler.check(file, bar));
        }
      }
    }

    return new Reconciliations(tapelake).print(reports);
  }

  // It is when the archive job or Trino is down that people most want to know what is stored.
  private Reconciler open() {
    LocalStack stack = tapelake.stack();
    if (!stack.isRunning()
        && stack.status().stream()
            .anyMatch(status -> NEEDED_SERVICES.contains(status.service()) && !status.healthy())) {
      stack.requireRunning();
    }

    Settings settings = tapelake.home().settings();
    Duration patience =
        waitSeconds == null
            ? PATIENCE.plus(settings.commitInterval().multipliedBy(2))
            : Duration.ofSeconds(waitSeconds);
    return new Reconciler(settings.kafka(), settings.catalog(), patience);
  }

  private void refuse(String why, String... names) {
    for (String name : names) {
      if (spec.commandLine().getParseResult().hasMatchedOption(name)) {
        throw new ParameterException(spec.commandLine(), name + " " + why + ".");
      }
    }
  }

  private static Pair pair(String text) {
    int at = text.indexOf('=');
    if (at < 0) {
      throw new TapelakeException(
          "Cannot read the pair '" + text + "': write it like 'BROKER>FIRM=BROKER>COPY'.");
    }

    return new Pair(text.substring(0, at), text.substring(at + 1));
  }
}
