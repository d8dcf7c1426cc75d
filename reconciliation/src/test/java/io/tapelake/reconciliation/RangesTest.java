package io.tapelake.reconciliation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RangesTest {
  @Test
  void agreesWithABitSet() {
    SplittableRandom random = new SplittableRandom(1);
    Ranges ranges = new Ranges();
    BitSet bits = new BitSet();
    for (int step = 0; step < 5000; step++) {
      int first = random.nextInt(200);
      int last = first + random.nextInt(12);
      int set = bits.get(first, last + 1).cardinality();
      assertThat(ranges.overlaps(first, last)).isEqualTo(set > 0);
      assertThat(ranges.contains(first, last)).isEqualTo(set == last - first + 1);

      boolean adds = random.nextBoolean();
      bits.set(first, last + 1, adds);
      if (adds) {
        ranges.add(first, last);
      } else {
        ranges.remove(first, last);
      }

      assertThat(ranges.size()).isEqualTo(bits.cardinality());
    }
  }

  @Test
  void windowsStayEvenWhenTimesOutnumberSlices() {
    Histogram times = new Histogram();
    for (long time = 0; time < 200_000; time++) {
      times.add(time * 1000);
    }

    assertThat(times.boundaries(70_000)).map(time -> time / 1_000_000).containsExactly(70L, 140L);
  }
}
