package io.tapelake.faults;

import io.tapelake.events.TapelakeException;
import io.tapelake.faults.truth.Comparison;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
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

  @Spec private CommandSpec command;

  @Option(names = "--faults", description = "How many faults to apply. Default: 200.")
  private int faults = 200;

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
      log("Applying " + faults + " faults with seed " + seed + " in " + root, err, file);
      long start = System.nanoTime();
      Trial.Result result = trial.run(faults);
      print(result, (System.nanoTime() - start) / 1_000_000_000);
      isClean = result.isClean();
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

  private void print(Trial.Result result, long seconds) {
    PrintWriter out = command.commandLine().getOut();
    result.hits().forEach((fault, count) -> out.printf("%-28s %4d%n", fault.title(), count));
    out.printf("%n" + LINE, "table", "rows", "lost", "doubled", "changed", "unexpected");
    for (Comparison table : result.tables()) {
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
    result.tables().forEach(table -> table.examples().forEach(out::println));
    out.printf(
        "%s: %d faults in %d rounds, seed %d, %d s.%n",
        result.isClean() ? "Passed" : "Failed", faults, result.rounds(), seed, seconds);
    out.flush();
  }

  private static void log(String line, PrintWriter... places) {
    String stamped = TIME.format(LocalTime.now(ZoneId.systemDefault())) + " " + line;
    for (PrintWriter place : places) {
      place.println(stamped);
      place.flush();
    }
  }
}
