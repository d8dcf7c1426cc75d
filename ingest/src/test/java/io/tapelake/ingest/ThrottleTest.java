package io.tapelake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThrottleTest {
  private static final long SECOND = 1_000_000_000;

  private long now;

  @ParameterizedTest
  @ValueSource(ints = {1, 1000, 300_000})
  void tenSecondsOfRowsTakeTenSeconds(int rate) {
    pass(throttle(rate), 10 * rate);

    assertThat(now).isCloseTo(10 * SECOND, within(SECOND / 100));
  }

  @Test
  void aLongWaitEarnsOnlyAShortBurst() {
    Throttle throttle = throttle(1000);
    now += 60 * SECOND;

    pass(throttle, 10_000);

    assertThat(now).isBetween(69 * SECOND, 70 * SECOND);
  }

  @Test
  void noLimitMeansNoPause() {
    throttle(Throttle.UNLIMITED).pass(Integer.MAX_VALUE);

    assertThat(now).isZero();
  }

  private Throttle throttle(long rate) {
    return new Throttle(rate, () -> now, nanos -> now += nanos);
  }

  private void pass(Throttle throttle, int rows) {
    for (int i = 0; i < rows; i++) {
      now += 1000;
      throttle.pass(1);
    }
  }
}
