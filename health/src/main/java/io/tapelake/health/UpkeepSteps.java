package io.tapelake.health;

import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The part of a survey that asks how maintenance is doing, and judges it. */
final class UpkeepSteps {
  private static final String MAINTAIN = "maintain";

  private final Instant now;
  private final Duration grace;
  private final Step<Upkeep.Work> work;
  private final Step<List<Upkeep.Reach>> reaches;
  private final Step<List<Upkeep.Lag>> derived;

  /** Starts at once. */
  UpkeepSteps(Upkeep upkeep, Step<Lake> lake, Instant now) {
    this.now = now;
    this.grace = upkeep.grace();
    this.work = new Step<>(MAINTAIN, "the unchecked days", () -> upkeep.work(lake.need(), now));
    this.reaches =
        new Step<>("history", "the tables' snapshots", () -> upkeep.reaches(lake.need()));
    this.derived =
        new Step<>("derived", "the derived tables' lag", () -> upkeep.derived(lake.need(), now));
  }

  /** Lists no more than {@code most} days, and as many tasks, the longest due first. */
  void report(Deadline deadline, int most, Report report) {
    Upkeep.Work found = work.await(deadline, report);
    if (found != null) {
      report
          .add(new Row(Kind.MAINTENANCE, MAINTAIN))
          .set(Figure.STATE, found.state())
          .set(Figure.LAST_RUN, found.lastRun())
          .set(Figure.LAST_LOOK, found.lastLook())
          .set(Figure.UNCHECKED_DAYS, found.days().size());
      judge(Kind.DAY, Check.UNCHECKED, found.days(), most, report);
      judge(Kind.TASK, Check.MAINTENANCE, found.tasks(), most, report);
    }

    for (Upkeep.Reach reach : orNone(reaches, deadline, report)) {
      report
          .add(new Row(Kind.HISTORY, reach.table()))
          .set(Figure.TIME_TRAVEL_FROM, reach.earliest())
          .set(Figure.SNAPSHOTS, reach.snapshots());
    }

    orNone(derived, deadline, report).forEach(table -> judge(table, report));
  }

  private void judge(Kind kind, Check check, List<Upkeep.Undone> all, int most, Report report) {
    if (all.size() > most) {
      report.note(
          "Only %d of %s are listed: `status --all` lists the rest."
              .formatted(most, Words.count(all.size(), "undone " + kind.id())));
    }

    for (Upkeep.Undone undone :
        all.stream().sorted(Comparator.comparing(Upkeep.Undone::dueSince)).limit(most).toList()) {
      Duration due =
          undone.dueSince().isBefore(now)
              ? Duration.between(undone.dueSince(), now)
              : Duration.ZERO;
      Row row =
          report
              .add(new Row(kind, undone.name()))
              .set(Figure.HEALTHY, true)
              .set(Figure.STATE, undone.state())
              .set(Figure.DUE_SECONDS, due);
      if (due.compareTo(grace) > 0) {
        report.fail(
            row,
            check,
            (kind == Kind.DAY ? "Closed day %s has been unchecked" : "Task %s has been undone")
                    .formatted(undone.name())
                + " for %s (%s). %s"
                    .formatted(
                        Words.of(due),
                        undone.state(),
                        Objects.requireNonNullElse(undone.cause(), "Run `tapelake maintain`.")));
      }
    }
  }

  private void judge(Upkeep.Lag table, Report report) {
    Row row =
        report
            .add(new Row(Kind.DERIVED, table.table()))
            .set(Figure.HEALTHY, true)
            .set(Figure.LAG_SECONDS, table.lag())
            .set(Figure.TARGET_LAG_SECONDS, table.target());
    if (table.lag().compareTo(table.target().plus(grace)) > 0) {
      report.fail(
          row,
          Check.STALE,
          "Table %s is %s behind; maintain.target-lag is %s."
              .formatted(table.table(), Words.of(table.lag()), Words.of(table.target())));
    }
  }

  private static <T> List<T> orNone(Step<List<T>> step, Deadline deadline, Report report) {
    return Objects.requireNonNullElse(step.await(deadline, report), List.of());
  }
}
