package io.tapelake.benchmarks.archive;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that this package's commands share. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class JobOptions {
  private static final int FEWEST_EVENTS = 100;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--events", description = "The size of the simulated day.")
  long events = 20_000_000;

  @Option(names = "--runs", description = "How often each is measured.")
  int runs = 5;

  @Option(names = "--commit-seconds", description = "Every job's commit interval.")
  int commitSeconds = 2;

  @Option(names = "--parallelism", description = "Every job's parallelism, from 1 to 8.")
  int parallelism = 2;

  @Option(names = "--stock-option", description = "A write option for the stock Flink sink.")
  Map<String, String> stockOptions = new HashMap<>();

  @Option(names = "--jvm-flag", description = "One more flag for every JVM that is measured.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(names = "--help", usageHelp = true, description = "Prints this text.")
  boolean help;

  void check() {
    require(events >= FEWEST_EVENTS, "Cannot simulate fewer than " + FEWEST_EVENTS + " events.");
    require(runs >= 1, "Cannot measure in less than one run.");
    require(commitSeconds >= 1, "Cannot commit more often than once a second.");
    require(
        parallelism >= 1 && parallelism <= Rig.SHARDS, "Cannot use a parallelism outside 1 to 8.");
  }

  void require(boolean condition, String refusal) {
    if (!condition) {
      throw new ParameterException(command.commandLine(), refusal);
    }
  }

  void progress(String line) {
    command.commandLine().getErr().println(line);
  }

  void print(String report) {
    command.commandLine().getOut().println(report);
    command.commandLine().getOut().flush();
  }
}
