package io.tapelake.maintenance;

import static io.tapelake.maintenance.TestLake.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LeaseTest extends LakeTest {
  @Test
  void aHeartbeatKeepsOthersOutAndMakesNoSnapshot() {
    Lease first = take();
    for (int i = 0; i < 3; i++) {
      lake.pass(Duration.ofMinutes(1));
      first.renew();
    }

    assertThat(lake.runs().snapshots()).hasSize(1);
    assertThatThrownBy(this::take).hasMessageStartingWith("Cannot maintain now: run 1 (maintain, ");

    first.end(Outcome.DONE, "");
    assertThatThrownBy(
            () ->
                Lease.holding(
                    lake.lake,
                    "dispose",
                    lake.terms(),
                    () -> {
                      throw new TapelakeException("Cannot.");
                    }))
        .hasMessage("Cannot.");
    Lease.holding(lake.lake, "dispose", lake.terms(), () -> "gone");
    assertThat(lake.recorded()).containsExactly("1 null DONE", "2 null FAILED", "3 null DONE");
    assertThat(lake.losses).isEmpty();
  }

  @Test
  void ofTwoWhoSawTheLeaseFreeOnlyOneGetsIt() {
    RunsTable slow = RunsTable.findOrCreate(lake.lake);
    Lease quick = take();

    assertThat(slow.append(List.of(), Map.of(Holder.KEY, "the slow one"))).isFalse();
    quick.end(Outcome.DONE, "");
    assertThat(lake.recorded()).containsExactly("1 null DONE");
  }

  @Test
  void aRunThatStallsPastItsTermIsRecordedAsKilledAndWritesNoMore() {
    Lease stalled = take();
    assertThatThrownBy(
            () ->
                stalled.run(
                    task(
                        "pack",
                        () -> {
                          lake.pass(Lease.TERM);
                          take().end(Outcome.DONE, "");
                          return "packed";
                        }),
                    table -> Map.of()))
        .hasMessageContaining("its lease is lost");

    assertThat(lake.losses).hasSize(1);
    assertThat(lake.recorded()).containsExactly("1 null KILLED", "1 pack KILLED", "2 null DONE");
  }

  @Test
  void aHolderThatCannotRenewStopsBeforeAnotherMayStart() {
    Lease cutOff = take();
    lake.pass(Lease.GIVE_UP.plusSeconds(1));
    cutOff.watch();
    cutOff.renew();

    assertThat(lake.losses).singleElement().asString().contains("could not be renewed for 90 s");
    assertThatThrownBy(this::take).hasMessageContaining("still under way");
    lake.pass(Duration.ofSeconds(30));
    take().end(Outcome.DONE, "");
  }

  @Test
  void aDeadHolderIsNoticedAtOnceButOnlyOnItsOwnMachine() throws Exception {
    Process process = new ProcessBuilder("cat").start();
    String start = ProcessStart.of(process.toHandle()).orElseThrow();
    heldBy(ProcessStart.neighbourhood(), process.pid(), start);
    assertThatThrownBy(this::take).hasMessageContaining("process " + process.pid());

    process.destroyForcibly().waitFor();
    heldBy("another machine", process.pid(), start);
    assertThatThrownBy(this::take).hasMessageContaining("still under way");

    heldBy(ProcessStart.neighbourhood(), process.pid(), start);
    take().end(Outcome.DONE, "");
    assertThat(lake.recorded()).containsExactly("7 null KILLED", "8 null DONE");
  }

  private void heldBy(String neighbourhood, long pid, String start) {
    Holder holder =
        new Holder(7, "maintain", "host", neighbourhood, pid, start, lake.millis(), null);
    RunsTable.findOrCreate(lake.lake).set(Map.of(Holder.KEY, holder));
  }

  private Lease take() {
    return Lease.take(lake.lake, "maintain", lake.terms());
  }
}
