package io.tapelake.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private static final long START = 1_800_000_000_000L;

  @Test
  void aLongLoadIsCutEveryHalfMinuteAndAtItsEnd() {
    assertThat(cuts(true, 0, 71)).containsExactly(2, 30, 60, 74);
  }

  @Test
  void aShortLoadIsCutAtOnce() {
    assertThat(cuts(true, 0, 2)).containsExactly(2);
  }

  @Test
  void aLiveFeedIsHeldOnlyWhileItIsFarBehind() {
    assertThat(cuts(false, 1, 10)).containsExactly(2, 4, 6, 8, 10);
    assertThat(cuts(false, 600, 10)).containsExactly(2, 12);
  }

  /** The seconds at which files end, with a record each second and a checkpoint every other. */
  private static List<Integer> cuts(boolean bulk, int ageSeconds, int flowSeconds) {
    Backlog backlog = new Backlog(bulk);
    List<Integer> cuts = new ArrayList<>();
    boolean open = false;
    for (int second = 0; second < 100; second++) {
      long now = START + second * 1000L;
      if (second <= flowSeconds) {
        backlog.arrived(now, now - ageSeconds * 1000L);
        open = true;
      }

      if (open && second > 0 && second % 2 == 0 && backlog.tryCut(now)) {
        cuts.add(second);
        open = false;
      }
    }

    return cuts;
  }
}
