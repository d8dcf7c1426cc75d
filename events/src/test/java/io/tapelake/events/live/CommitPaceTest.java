package io.tapelake.events.live;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CommitPaceTest {
  private long millis;
  private final CommitPace pace = new CommitPace(() -> millis * 1_000_000);

  @Test
  void aSlowCommitEarnsMoreTimeToReadAndAQuickOneTakesItBack() {
    assertThat(millisUntilOverdue()).isEqualTo(21);

    pace.commit(() -> millis += 60, false);
    assertThat(millisUntilOverdue()).isEqualTo(241);

    pace.commit(() -> millis += 1, false);
    assertThat(millisUntilOverdue()).isEqualTo(21);
  }

  private long millisUntilOverdue() {
    long start = millis;
    while (!pace.isOverdue()) {
      millis++;
    }

    return millis - start;
  }
}
