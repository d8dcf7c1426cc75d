package io.tapelake.faults;

import io.tapelake.events.TapelakeException;
import io.tapelake.faults.truth.Checker;
import io.tapelake.faults.truth.Comparison;
import io.tapelake.faults.truth.TaskCounts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run in which the servers are left in peace, and {@code maintain} is killed again and again.
 */
final class MaintenanceTrial {
  /**
   * @param kinds the names that tasks can have
   * @param restarts by job
   * @param problems a sentence for each thing that is wrong, other than the tables' rows
   */
  record Result(
      List<String> kinds,
      TaskCounts counts,
      Map<String, Integer> restarts,
      List<Comparison> tables,
      List<String> problems) {
    boolean isClean() {
      return problems.isEmpty() && tables.stream().allMatch(Comparison::isClean);
    }
  }

  private static final List<String> SETTLED_TABLES = List.of("orders", "executions");
  private static final List<String> CLEAN_UP = List.of("manifests", "expire", "orphans");

  private final Stack stack;
  private final Trial trial;
  private final MaintainedLake lake;
  private final Random random;
  private final Consumer<String> log;
  private final Maintainer maintainer;
  private final List<String> problems = new ArrayList<>();

  MaintenanceTrial(Stack stack, Trial trial, MaintainedLake lake, long seed, Consumer<String> log) {
    this.stack = stack;
    this.trial = trial;
    this.lake = lake;
    this.random = new Random(seed);
    this.log = log;
    this.maintainer = new Maintainer(stack.maintain, random, log);
  }

  /** Kills only the named tasks, or all for none. */
  Result run(Duration time, List<String> only) throws IOException, InterruptedException {
    trial.start(false);
    lake.start(log);
    List<String> kinds = only.isEmpty() ? lake.taskNames() : only;
    try (Checker checker = trial.checker()) {
      // Kills alone would seldom let a run get to the tables whose names come late.
      maintainer.complete(kinds);
      killFor(time, kinds, checker);
      lake.ageFiles();
      maintainer.complete(CLEAN_UP);
      trial.awaitProgress();
      trial.stopStreams();
      awaitAll("the last rows", checker);
      log.accept("The streams have stopped. Maintaining the quiet lake.");
      lake.ageFiles();
      maintainer.complete(List.of());
      bustASettledFill(checker);

      List<Comparison> tables = trial.check(checker);
      problems.addAll(lake.differences());
      TaskCounts counts = checker.taskCounts();
      Map<String, Integer> restarts = lake.restarts();
      judge(kinds, counts, restarts);
      return new Result(kinds, counts, restarts, tables, problems);
    }
  }

  /** Goes on for up to as long again, until every kind has been completed and killed. */
  private void killFor(Duration time, List<String> kinds, Checker checker)
      throws IOException, InterruptedException {
    long end = System.nanoTime() + time.toNanos();
    String lastKilled = null;
    while (true) {
      TaskCounts counts = checker.taskCounts();
      List<String> lacking = lacking(kinds, counts, lastKilled);
      long left = end - System.nanoTime() + (lacking.isEmpty() ? 0 : time.toNanos());
      if (left <= 0) {
        return;
      }

      lake.ageFiles();
      // A kind may not be due until others have run, so not every run is kept to those that lack.
      if (!lacking.isEmpty() && (lastKilled != null || random.nextBoolean())) {
        lastKilled = maintainer.run(lacking, onceOneHasCompleted(counts), left);
      } else {
        List<String> some = kinds.stream().filter(kind -> random.nextBoolean()).toList();
        // These kills also hit between tasks, as the lease is taken or a task is recorded.
        long blind =
            random.nextInt(4) == 0 ? random.nextLong(2_000_000_000L, 20_000_000_000L) : left;
        // Seldom enough that a run gets to the tables whose names come late.
        lastKilled =
            maintainer.run(
                some.isEmpty() ? kinds : some,
                task -> random.nextInt(12) == 0,
                Math.min(blind, left));
      }

      trial.watch(checker);
    }
  }

  /** The last kill is not in the table until the next run has recorded it. */
  private static List<String> lacking(
      List<String> kinds, TaskCounts counts, @Nullable String lastKilled) {
    return kinds.stream()
        .filter(
            kind ->
                counts.of(kind, "DONE") == 0
                    || (counts.of(kind, "KILLED") == 0 && !kind.equals(lastKilled)))
        .toList();
  }

  /** Only then is it known how long such a task takes. */
  private static Maintainer.Aim onceOneHasCompleted(TaskCounts counts) {
    Set<String> done = new HashSet<>();
    return new Maintainer.Aim() {
      @Override
      public boolean test(String task) {
        return done.contains(task) || counts.of(task, "DONE") > 0;
      }

      @Override
      public void completed(String task) {
        done.add(task);
      }
    };
  }

  private void bustASettledFill(Checker checker) throws IOException, InterruptedException {
    for (String table : SETTLED_TABLES) {
      if (!checker.isSettled(table)) {
        throw new TapelakeException("Cannot go on: maintain has left " + table + " unsettled.");
      }
    }

    long surveilled = checker.taskCounts().of("surveil", "DONE");
    log.accept("Busting a fill of a settled day.");
    trial.bustOneMore();
    awaitAll("the bust to take effect", checker);
    maintainer.complete(List.of("surveil", "settle", "fold"));
    if (checker.taskCounts().of("surveil", "DONE") != surveilled + 1) {
      problems.add("The bust did not have its own day, and no other, surveilled again.");
    }
  }

  private void awaitAll(String what, Checker checker) throws IOException, InterruptedException {
    trial.awaitRows(checker);
    trial.await(what + " in executions", () -> checker.executions().isClean());
  }

  private void judge(List<String> kinds, TaskCounts counts, Map<String, Integer> restarts) {
    for (String kind : lacking(kinds, counts, null)) {
      problems.add("Task " + kind + " was not both completed and killed: give the run more time.");
    }

    // A task that loses a race with a writer says so and is done, so a failure is a defect.
    counts.failures().forEach(failure -> problems.add("A task failed: " + failure));
    restarts.forEach(
        (job, count) -> {
          if (count > 0) {
            problems.add("Job " + job + " has restarted; see " + stack.flink.log() + ".");
          }
        });
  }
}
