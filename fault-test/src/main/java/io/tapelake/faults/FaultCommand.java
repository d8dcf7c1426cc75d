package io.tapelake.faults;

import io.tapelake.events.TapelakeException;
import io.tapelake.faults.truth.Comparison;
import io.tapelake.faults.truth.TaskCounts;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Parses, prints, and keeps a run's folder only if the run fails. */
@Command(
    name = "fault-test/run",
    description = "Streams known events through the stack while it breaks things, then checks.",
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class FaultCommand implements Callable<Integer> {
  // As in the servers' logs.
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSS");
  private static final String LINE = "%-14s %9s %8s %8s %8s %11s%n";
  private static final String TASK_LINE = "%-14s %9s %8s %8s%n";

  @Spec private CommandSpec command;

  @Option(names = "--faults", description = "How many faults to apply. Default: 200.")
  private int faults = 200;

  @Option(
      names = "--maintain",
      paramLabel = "SECONDS",
      description = "Applies no faults, but runs and kills `tapelake maintain` for this long.")
  private @Nullable Integer maintainSeconds;

  @Option(
      names = "--only",
      paramLabel = "TASK",
      split = ",",
      description = "With --maintain, the only tasks to run and kill while the streams flow.")
  List<String> only = new ArrayList<>();

  @Option(names = "--seed", description = "Decides the events and faults. Default: a new one.")
  private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(names = "--in", description = "Where to make the run's folder. Default: ${DEFAULT-VALUE}")
  private Path parent = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(names = "--help", usageHelp = true, description = "Prints this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new FaultCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (faults < 0) {
      throw new ParameterException(command.commandLine(), "Cannot apply " + faults + " faults.");
    }

    if (maintainSeconds != null
        && (maintainSeconds < 1
            || command.commandLine().getParseResult().hasMatchedOption("--faults"))) {
      throw new ParameterException(
          command.commandLine(), "Give --maintain at least 1 second, and no --faults.");
    }

    if (!Files.isDirectory(parent)) {
      throw new ParameterException(command.commandLine(), "Cannot find the folder " + parent + ".");
    }

    Path root = Files.createTempDirectory(parent, "tapelake-faults").toRealPath();
    Path logs = Files.createDirectory(root.resolve("logs"));
    PrintWriter err = command.commandLine().getErr();
    boolean isClean = false;
    try (PrintWriter file =
            new PrintWriter(
                Files.newBufferedWriter(logs.resolve("faults.log"), StandardOpenOption.CREATE));
        Stack stack = new Stack(root);
        Trial trial = new Trial(stack, seed, line -> log(line, err, file))) {
      String doing =
          maintainSeconds == null ? "Applying " + faults + " faults" : "Killing maintain";
      log(doing + " with seed " + seed + " in " + root, err, file);
      isClean =
          maintainSeconds == null
              ? applyFaults(trial)
              : killMaintain(stack, trial, maintainSeconds, line -> log(line, err, file));
    } catch (TapelakeException e) {
      err.println(e.getMessage());
    } finally {
      if (isClean) {
        Folders.delete(root);
      } else {
        err.println("Seed " + seed + " has failed. The logs and tables are kept in " + root + ".");
      }

      err.flush();
    }

    return isClean ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private boolean applyFaults(Trial trial) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Trial.Result result = trial.run(faults);
    PrintWriter out = command.commandLine().getOut();
    result.hits().forEach((fault, count) -> out.printf("%-28s %4d%n", fault.title(), count));
    print(result.tables());
    return conclude(result.isClean(), faults + " faults in " + result.rounds() + " rounds", start);
  }

  private boolean killMaintain(Stack stack, Trial trial, int seconds, Consumer<String> log)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    MaintenanceTrial.Result result;
    try (MaintainedLake lake = new MaintainedLake(stack)) {
      result =
          new MaintenanceTrial(stack, trial, lake, seed, log)
              .run(Duration.ofSeconds(seconds), only);
    }

    PrintWriter out = command.commandLine().getOut();
    TaskCounts counts = result.counts();
    out.printf(TASK_LINE, "task", "completed", "killed", "failed");
    for (String kind : result.kinds()) {
      out.printf(
          TASK_LINE,
          kind,
          counts.of(kind, "DONE"),
          counts.of(kind, "KILLED"),
          counts.of(kind, "FAILED"));
    }

    out.println();
    result.restarts().forEach((job, count) -> out.printf("restarts of %-16s %4d%n", job, count));
    print(result.tables());
    result.problems().forEach(out::println);
    long kills = result.kinds().stream().mapToLong(kind -> counts.of(kind, "KILLED")).sum();
    return conclude(result.isClean(), kills + " tasks killed", start);
  }

  private void print(List<Comparison> tables) {
    PrintWriter out = command.commandLine().getOut();
    out.printf("%n" + LINE, "table", "rows", "lost", "doubled", "changed", "unexpected");
    for (Comparison table : tables) {
      out.printf(
          LINE,
          table.table(),
          table.rows(),
          table.count("lost"),
          table.count("doubled"),
          table.count("changed"),
          table.count("unexpected"));
    }

    out.println();
    tables.forEach(table -> table.examples().forEach(out::println));
  }

  private boolean conclude(boolean isClean, String what, long startNanos) {
    PrintWriter out = command.commandLine().getOut();
    long seconds = (System.nanoTime() - startNanos) / 1_000_000_000;
    out.printf("%s: %s, seed %d, %d s.%n", isClean ? "Passed" : "Failed", what, seed, seconds);
    out.flush();
    return isClean;
  }

  private static void log(String line, PrintWriter... places) {
    String stamped = TIME.format(LocalTime.now(ZoneId.systemDefault())) + " " + line;
    for (PrintWriter place : places) {
      place.println(stamped);
      place.flush();
    }
  }
}
