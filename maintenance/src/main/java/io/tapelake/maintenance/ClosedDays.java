package io.tapelake.maintenance;

import io.tapelake.compaction.Duty;
import io.tapelake.compaction.Task;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles and surveils each closed day, and again whenever it gains or loses rows. Its tasks
 * store nothing: {@link Maintenance} strikes a check off in the commit that records it.
 */
public final class ClosedDays implements Duty {
  static final String RECONCILE = "reconcile";
  static final String SURVEIL = "surveil";
  static final List<String> CHECKS = List.of(RECONCILE, SURVEIL);

  // Rows that never stop coming must not put a check off for ever.
  private static final Duration LONGEST_DELAY = Duration.ofMinutes(30);

  private final Lake lake;
  private final DayChecks checks;
  private final Duration closeAfter;
  private final Duration quiet;
  private @Nullable Unchecked lastLook;

  /**
   * Connects to nothing.
   *
   * @param closeAfter how long after its end in UTC a day is closed
   * @param quiet how long a day must have had no new rows, so that a load is not checked halfway
   */
  public ClosedDays(Lake lake, DayChecks checks, Duration closeAfter, Duration quiet) {
    this.lake = lake;
    this.checks = checks;
    this.closeAfter = closeAfter;
    this.quiet = quiet;
  }

  @Override
  public List<Task> due(Instant now) {
    Unchecked unchecked = look();
    List<Task> tasks = new ArrayList<>();
    unchecked
        .days()
        .forEach(
            (text, day) -> {
              LocalDate date = LocalDate.parse(text);
              if (!now.isBefore(closesAt(date)) && isQuiet(day, now)) {
                day.checks().forEach(check -> tasks.add(task(unchecked, date, day, check)));
              }
            });
    return tasks;
  }

  /** The task that lets a day's differences stand, until it gains or loses rows again. */
  Task acceptance(LocalDate day, String reason) {
    RunsTable table = RunsTable.find(lake);
    Setbacks.Setback failure = Setbacks.of(table).find(title(RECONCILE, day));
    if (failure == null) {
      throw new TapelakeException("Cannot accept " + day + ": its reconcile has not failed.");
    }

    Unchecked unchecked = look();
    Unchecked.Day known = unchecked.find(day);
    if (known != null && known.lastMillis() > failure.triedMillis()) {
      throw new TapelakeException(
          "Cannot accept "
              + day
              + ": it has changed since it was reconciled. Run `maintain` first.");
    }

    String words = "accepted by %s: %s".formatted(System.getProperty("user.name"), reason);
    return new Task(
        "accept",
        subject(RECONCILE),
        day,
        "let the differences stand",
        done(unchecked, day, RECONCILE, () -> words + " (" + failure.cause() + ")"));
  }

  Instant closesAt(LocalDate day) {
    return closesAt(day, closeAfter);
  }

  static Instant closesAt(LocalDate day, Duration closeAfter) {
    return day.plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant().plus(closeAfter);
  }

  /** The unchecked days as they are now. Only what is newer than the stored record is read. */
  private Unchecked look() {
    Unchecked unchecked = Unchecked.of(RunsTable.find(lake));
    Arrivals.add(lake, unchecked);
    this.lastLook = unchecked;
    return unchecked;
  }

  /** The properties that store what the last look found, less what has been checked since. */
  Map<String, Object> properties() {
    return lastLook == null ? Map.of() : Map.of(Unchecked.KEY, lastLook);
  }

  /** Whether the task is a check of a day that has changed since this time, by the last look. */
  boolean hasChanged(Task task, long sinceMillis) {
    LocalDate date = task.day();
    Unchecked.Day day = lastLook == null || date == null ? null : lastLook.find(date);
    return day != null && CHECKS.contains(task.name()) && day.lastMillis() > sinceMillis;
  }

  static String title(String check, LocalDate day) {
    return Result.title(check, subject(check), day);
  }

  private boolean isQuiet(Unchecked.Day day, Instant now) {
    return quiet.isZero()
        || now.minus(quiet).toEpochMilli() >= day.lastMillis()
        || now.minus(LONGEST_DELAY).toEpochMilli() >= day.firstMillis();
  }

  private Task task(Unchecked unchecked, LocalDate date, Unchecked.Day day, String check) {
    boolean isReconcile = check.equals(RECONCILE);
    String plan =
        "%s, last changed at %s"
            .formatted(
                isReconcile
                    ? "compare the day with its receipts"
                    : "run the detectors over the day",
                Instant.ofEpochMilli(day.lastMillis()).truncatedTo(ChronoUnit.SECONDS));
    Supplier<String> work = () -> isReconcile ? checks.reconcile(date) : checks.surveil(date);
    return new Task(check, subject(check), date, plan, done(unchecked, date, check, work));
  }

  // Rows that come during the work lie beyond the stored places, so the next look finds them.
  private Supplier<String> done(
      Unchecked unchecked, LocalDate day, String check, Supplier<String> work) {
    return () -> {
      String found = work.get();
      unchecked.remove(day, check);
      return found;
    };
  }

  private static String subject(String check) {
    return check.equals(RECONCILE) ? "receipts" : "alerts";
  }
}
