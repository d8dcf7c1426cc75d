package io.tapelake.jobs.live;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ShardLagTest {
  @Test
  void theSlowestShardDecidesAndNoneGoesBack() {
    ShardLag lag = new ShardLag();
    lag.reached(0, 900);
    lag.reached(1, 400);
    lag.reached(1, 300);

    assertThat(lag.millis(1000)).isEqualTo(600);
    assertThat(lag.millis(2000)).isEqualTo(1600);

    lag.reached(1, 950);

    assertThat(lag.millis(1000)).isEqualTo(100);
  }
}
