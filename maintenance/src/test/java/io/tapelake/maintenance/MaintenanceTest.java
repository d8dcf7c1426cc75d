package io.tapelake.maintenance;

import static io.tapelake.maintenance.TestLake.task;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.compaction.Duty;
import io.tapelake.events.TapelakeException;
import io.tapelake.health.Upkeep;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends LakeTest {
  private final List<String> done = new ArrayList<>();

  @Test
  void eachStageIsPlannedAfterThoseBeforeItHaveRunOrFailed() {
    stage("first", now -> List.of(task("first", this::fail), task("other", () -> note("other"))));
    stage("broken", now -> List.of(task(fail(), this::fail)));
    stage("last", now -> done.isEmpty() ? List.of() : List.of(task("last", () -> note("last"))));

    List<String> plan = new ArrayList<>();
    lake.maintenance().plan(Request.USUAL, one -> plan.add(one.outcome() + " " + one.task()));
    assertThat(plan).containsExactly("DUE first", "DUE other", "FAILED plan");
    assertThat(lake.lake.catalog().tableExists(Lake.identifier(RunsTable.NAME))).isFalse();

    assertThat(lake.run())
        .containsExactly(
            "FAILED first orders", "DONE other orders", "FAILED plan broken", "DONE last orders");
    assertThat(lake.recorded())
        .containsExactly(
            "1 first FAILED", "1 last DONE", "1 null FAILED", "1 other DONE", "1 plan FAILED");
    assertThat(lake.run(new Request(Set.of("last"), null, null, false)))
        .containsExactly("DONE last orders");
  }

  @Test
  void aLongRunFitsInAStageThatTakesTurnsEveryFiveMinutes() {
    Duty expiry = now -> List.of(task("expire", () -> note("expire")));
    stage("sort", now -> Collections.nCopies(11, task("sort", this::takeAMinute)));
    stage("other", now -> List.of(task("other", () -> note("other"))));
    lake.stages.add(new Stage(List.of("expire"), () -> expiry, false).takingTurns());
    stage("last", now -> Collections.nCopies(6, task("last", this::takeAMinute)));

    lake.run();
    assertThat(String.join(" ", done))
        .isEqualTo("s s s s s expire s s s s s expire s other expire s s s s s s");

    done.clear();
    lake.run(new Request(Set.of("sort"), null, null, false));
    assertThat(done).containsOnly("s");
  }

  @Test
  void aTurnDoesNotReportAWaitThatEndsWithinTheRun() {
    Duty expiry = now -> List.of(task("expire", () -> done.isEmpty() ? fail() : note("expire")));
    lake.stages.add(new Stage(List.of("expire"), () -> expiry, false).takingTurns());
    lake.run();
    lake.pass(Duration.ofMinutes(5));
    assertThat(lake.run()).containsExactly("FAILED expire orders");

    Duty sorts = now -> Collections.nCopies(10, task("sort", this::takeAMinute));
    lake.stages.add(0, new Stage(List.of("sort"), () -> sorts, false));
    assertThat(lake.run()).allMatch(result -> result.startsWith("DONE"));
    assertThat(done).containsOnlyOnce("expire").endsWith("expire");
  }

  @Test
  void aRunWithNothingDueMakesNoSnapshotButIsSeen() {
    assertThat(lake.run()).isEmpty();
    lake.pass(Duration.ofMinutes(1));
    assertThat(lake.maintenance().needsRun()).isFalse();

    assertThat(lake.runs().snapshots()).isEmpty();
    assertThat(standing())
        .isEqualTo(new Upkeep.Work("no run yet", null, lake.now, List.of(), List.of()));
  }

  @Test
  void aFailingTaskWaitsLongerEachTimeAndIsForgottenOnceItIsNotDue() {
    stage("pack", now -> done.isEmpty() ? List.of(task("pack", this::fail)) : List.of());
    assertThat(lake.run()).containsExactly("FAILED pack orders");
    assertThat(lake.maintenance().needsRun()).isFalse();
    lake.pass(Duration.ofMinutes(5));
    assertThat(lake.maintenance().needsRun()).isTrue();
    assertThat(lake.run()).containsExactly("FAILED pack orders");
    lake.pass(Duration.ofMinutes(5));
    assertThat(lake.run()).containsExactly("WAITING pack orders");
    assertThat(lake.run(new Request(Set.of(), null, null, true)))
        .containsExactly("FAILED pack orders");
    assertThat(standing().tasks())
        .containsExactly(
            new Upkeep.Undone(
                "pack orders", "failed 3 times", lake.now.minusSeconds(600), "Cannot."));

    note("no longer due");
    assertThat(lake.run()).isEmpty();
    assertThat(standing().tasks()).isEmpty();
  }

  @Test
  void aTaskThatKeepsKillingItsProcessDoesNotStarveTheNext() {
    stage("sort", now -> List.of(task("sort", this::die)));
    stage("next", now -> List.of(task("next", () -> note("next"))));
    for (int i = 0; i < 2; i++) {
      try {
        lake.run();
      } catch (Death e) {
        assertThat(standing().state()).endsWith("under way: sort orders");
        lake.pass(Lease.TERM);
        assertThat(standing().state()).endsWith("killed");
      }
    }

    assertThat(done).isEmpty();
    assertThat(lake.run()).containsExactly("WAITING sort orders", "DONE next orders");
    assertThat(lake.recorded()).contains("1 sort KILLED", "2 sort KILLED", "3 next DONE");
  }

  @Test
  void whatRemovesThingsByAgeIsNeverToldATimeToCome() {
    List<Instant> told = new ArrayList<>();
    Duty listener =
        now -> {
          told.add(now);
          return List.of();
        };
    lake.stages.add(new Stage(List.of("settle"), () -> listener, true));
    stage("expire", listener);

    lake.run(new Request(Set.of(), null, null, true));
    lake.run(new Request(Set.of(), null, LocalDate.of(2026, 3, 10), false));
    lake.run(new Request(Set.of(), null, LocalDate.of(2026, 3, 1), false));
    Instant now = lake.now;
    assertThat(told)
        .containsExactly(
            now.plusSeconds(3600), now, Instant.parse("2026-03-11T02:00:00Z"), now, now, now);
  }

  private void stage(String name, Duty duty) {
    lake.stages.add(new Stage(List.of(name), () -> duty, false));
  }

  private Upkeep.Work standing() {
    return Standing.of(lake.lake, TestLake.CLOSE_AFTER, lake.now);
  }

  private String takeAMinute() {
    lake.pass(Duration.ofMinutes(1));
    return note("s");
  }

  private String note(String name) {
    done.add(name);
    return "done";
  }

  private String fail() {
    throw new TapelakeException("Cannot.");
  }

  private String die() {
    throw new Death();
  }

  /** Nothing catches it, so the lease is left as a kill would leave it. */
  private static final class Death extends Error {}
}
