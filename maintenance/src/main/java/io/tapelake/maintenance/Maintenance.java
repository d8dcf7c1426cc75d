package io.tapelake.maintenance;

import io.tapelake.compaction.Task;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs what is due, once: the checks of closed days, and then each stage in turn. A stage is
 * planned just before it runs. The lease is taken for the first task, so with nothing due there is
 * no run to record. Not thread-safe.
 */
public final class Maintenance {
  /** The task that stands for a stage which could not say what is due. */
  static final String PLAN = "plan";

  /** When {@code maintain} last got to its end, in milliseconds, with or without work to do. */
  static final String LOOKED_KEY = "tapelake.looked-at";

  private static final Duration EARLY = Duration.ofHours(1);
  private static final Duration BETWEEN_TURNS = Duration.ofMinutes(5);

  private final Lake lake;
  private final ClosedDays days;
  private final List<Stage> stages = new ArrayList<>();
  private final Lease.Terms terms;
  private final Clock clock;

  public Maintenance(Lake lake, ClosedDays days, List<Stage> later, Lease.Terms terms) {
    this.lake = lake;
    this.days = days;
    this.terms = terms;
    this.clock = terms.clock();
    stages.add(new Stage(ClosedDays.CHECKS, () -> days, true));
    stages.addAll(later);
  }

  /** Creates the table {@code maintenance_runs} if it is missing. The schema must exist. */
  public static void createTables(Lake lake) {
    RunsTable.findOrCreate(lake);
  }

  /** The names that tasks can have, in the order of a run. */
  public List<String> taskNames() {
    return stages.stream().flatMap(stage -> stage.tasks().stream()).distinct().toList();
  }

  /**
   * Says what is due, and writes nothing. A real run also finds what its earlier tasks make due.
   */
  public void plan(Request request, Consumer<Result> results) {
    Setbacks setbacks = Setbacks.of(RunsTable.find(lake));
    for (Stage stage : wanted(request)) {
      for (Task task : due(stage, request)) {
        Result waiting = waiting(task, setbacks, request);
        Outcome outcome = task.name().equals(PLAN) ? Outcome.FAILED : Outcome.DUE;
        Instant now = clock.instant();
        results.accept(waiting == null ? Result.of(task, outcome, now, now, task.plan()) : waiting);
      }
    }
  }

  /**
   * Runs each task that is due, whatever became of those before it.
   *
   * @throws TapelakeException if the lease cannot be had, or is lost
   */
  public void run(Request request, Consumer<Result> results) {
    Pass pass = new Pass(request, results);
    try {
      wanted(request).forEach(pass::run);
      pass.remember();
    } catch (RuntimeException e) {
      throw pass.lease == null ? e : pass.lease.failing(e);
    }

    if (pass.lease != null) {
      pass.lease.end(
          pass.failed == 0 ? Outcome.DONE : Outcome.FAILED,
          "%d done, %d failed".formatted(pass.done, pass.failed));
    }
  }

  /**
   * For a scheduler: whether a run should be started. If not, because nothing is due, this counts
   * as a run that found nothing.
   */
  public boolean needsRun() {
    if (Lease.isHeld(RunsTable.find(lake), clock.instant())) {
      return false;
    }

    Pass pass = new Pass(Request.USUAL, result -> {});
    if (stages.stream().anyMatch(stage -> pass.hasWork(pass.due(stage)))) {
      return true;
    }

    pass.remember();
    return false;
  }

  /** Lets the differences of a day's failed reconcile stand, and records who said so and why. */
  public Result accept(LocalDate day, String reason) {
    days.acceptance(day, reason);
    Lease lease = Lease.take(lake, "maintain", terms);
    Result result;
    try {
      // Again, as another run may have checked the day during the wait.
      result = lease.run(days.acceptance(day, reason), table -> accepted(table, day));
    } catch (RuntimeException e) {
      throw lease.failing(e);
    }

    lease.end(result.outcome(), result.title());
    return result;
  }

  private Map<String, Object> accepted(RunsTable table, LocalDate day) {
    String failure = ClosedDays.title(ClosedDays.RECONCILE, day);
    Map<String, Object> values = new HashMap<>(days.properties());
    values.put(Setbacks.KEY, Setbacks.of(table).without((title, any) -> title.equals(failure)));
    return values;
  }

  private List<Stage> wanted(Request request) {
    return stages.stream()
        .filter(stage -> stage.tasks().stream().anyMatch(request::wants))
        .toList();
  }

  private List<Task> due(Stage stage, Request request) {
    try {
      return stage.duty().get().due(time(stage, request)).stream().filter(request::wants).toList();
    } catch (RuntimeException e) {
      return List.of(
          new Task(
              PLAN,
              subject(stage),
              null,
              Lease.sentence(e),
              () -> {
                throw e;
              }));
    }
  }

  private Instant time(Stage stage, Request request) {
    Instant now = clock.instant();
    if (!stage.mayRunAhead()) {
      return now;
    }

    boolean isHourly = !stage.tasks().equals(ClosedDays.CHECKS);
    Instant soon = request.early() && isHourly ? now.plus(EARLY) : now;
    LocalDate closed = request.closed();
    return closed != null && days.closesAt(closed).isAfter(soon) ? days.closesAt(closed) : soon;
  }

  /** Null unless the task went wrong before, and its time to be tried again has not come. */
  private @Nullable Result waiting(Task task, Setbacks setbacks, Request request) {
    Setbacks.Setback setback = setbacks.find(Result.title(task));
    Instant now = clock.instant();
    if (setback == null
        || request.early()
        || !now.isBefore(setback.retryAt())
        || days.hasChanged(task, setback.triedMillis())) {
      return null;
    }

    String detail =
        "%s It is tried again at %s, or now with --early."
            .formatted(setback.cause(), setback.retryAt().truncatedTo(ChronoUnit.SECONDS));
    return Result.of(task, Outcome.WAITING, now, now, detail);
  }

  private static String subject(Stage stage) {
    return String.join(",", stage.tasks());
  }

  /** One way through the stages. */
  private final class Pass {
    private final Request request;
    private final Consumer<Result> results;
    // What was planned, and what was due then: any other setback of these is over.
    private final Set<String> plannedTasks = new HashSet<>();
    private final Set<String> plannedStages = new HashSet<>();
    private final Set<String> dueTitles = new HashSet<>();
    private @Nullable Lease lease;
    private Instant lastTurn = clock.instant();
    private int done;
    private int failed;

    Pass(Request request, Consumer<Result> results) {
      this.request = request;
      this.results = results;
    }

    void run(Stage stage) {
      run(stage, false);
    }

    // A task that waits is reported at its stage's own place, by when it may have been done.
    private void run(Stage stage, boolean isTurn) {
      List<Task> tasks = due(stage);
      if (lease == null && hasWork(tasks)) {
        this.lease = Lease.take(lake, "maintain", terms);
        // Another run may have done them since.
        tasks = due(stage);
      }

      Setbacks setbacks = Setbacks.of(RunsTable.find(lake));
      for (Task task : tasks) {
        Result result = waiting(task, setbacks, request);
        if (result == null && lease != null) {
          giveTurns(stage);
          result = lease.run(task, table -> days.properties());
          failed += result.isBad() ? 1 : 0;
          done += result.isBad() ? 0 : 1;
        }

        if (result != null && !(isTurn && result.outcome() == Outcome.WAITING)) {
          results.accept(result);
        }
      }
    }

    private void giveTurns(Stage running) {
      if (!clock.instant().isBefore(lastTurn.plus(BETWEEN_TURNS))) {
        this.lastTurn = clock.instant();
        List<Stage> all = wanted(request);
        all.subList(all.indexOf(running) + 1, all.size()).stream()
            .filter(Stage::takesTurns)
            .forEach(later -> run(later, true));
      }
    }

    List<Task> due(Stage stage) {
      List<Task> tasks = Maintenance.this.due(stage, request);
      tasks.forEach(task -> dueTitles.add(Result.title(task)));
      if (request.day() == null && tasks.stream().noneMatch(task -> task.name().equals(PLAN))) {
        stage.tasks().stream().filter(request::wants).forEach(plannedTasks::add);
        plannedStages.add(Result.title(PLAN, subject(stage), null));
      }

      return tasks;
    }

    boolean hasWork(List<Task> tasks) {
      if (tasks.isEmpty()) {
        return false;
      }

      Setbacks setbacks = Setbacks.of(RunsTable.find(lake));
      return tasks.stream().anyMatch(task -> waiting(task, setbacks, request) == null);
    }

    /** Stores what the next look can start from. It makes no snapshot. */
    void remember() {
      RunsTable table = RunsTable.findOrCreate(lake);
      if (lease == null && Lease.isHeld(table, clock.instant())) {
        return;
      }

      Map<String, Object> values = new HashMap<>(days.properties());
      values.put(LOOKED_KEY, clock.millis());
      Setbacks setbacks = Setbacks.of(table);
      Setbacks left = setbacks.without(this::isOver);
      if (!left.equals(setbacks)) {
        values.put(Setbacks.KEY, left);
      }

      table.set(values);
    }

    private boolean isOver(String title, Setbacks.Setback setback) {
      return !dueTitles.contains(title)
          && (plannedTasks.contains(setback.task()) || plannedStages.contains(title));
    }
  }
}
