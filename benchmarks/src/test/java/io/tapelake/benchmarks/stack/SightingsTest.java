package io.tapelake.benchmarks.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class SightingsTest {
  private static final long SECOND = 1_000_000_000;

  // A slot a second.
  private final Sightings sightings = new Sightings(2, Schedule.steady(0, Sightings.SLOT));

  @Test
  void percentilesAreOverEventsAndEachIsTimedByTheFirstQueryToCountIt() {
    sightings.counted(0, 980, 3 * SECOND);
    sightings.counted(1, 1000, 3 * SECOND);
    sightings.counted(0, 980, 5 * SECOND);
    sightings.counted(1, 1000, 5 * SECOND);
    sightings.counted(0, 1000, 9 * SECOND);

    assertThat(sightings.seconds(0, 2, 50)).isEqualTo(2);
    assertThat(sightings.seconds(0, 2, 99)).isEqualTo(3);
    assertThat(sightings.seconds(0, 2, 100)).isEqualTo(9);
    assertThat(sightings.seconds(0, 1, 99)).isEqualTo(9);
  }

  @Test
  void aSlotIsAskedForUntilItIsWhole() {
    sightings.counted(1, 1000, SECOND);
    sightings.counted(0, 999, SECOND);

    assertThat(sightings.query()).contains("sequence > 0 ");
    assertThat(sightings.isComplete()).isFalse();
    assertThatThrownBy(() -> sightings.seconds(0, 2, 100)).hasMessageContaining("never counted");

    sightings.counted(0, 1000, SECOND);

    assertThat(sightings.isComplete()).isTrue();
  }

  @Test
  void aDoubledOrVanishedEventFails() {
    sightings.counted(1, 10, SECOND);

    assertThatThrownBy(() -> sightings.counted(0, 1001, SECOND)).hasMessageContaining("1001");
    assertThatThrownBy(() -> sightings.counted(1, 9, SECOND)).hasMessageContaining("counts 9");
  }
}
