package io.tapelake.fix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdleChainsTest {
  @Test
  void itKeepsTheOrderOfALinkedSet() {
    List<Chain> chains = Stream.of("A", "B", "C", "D").map(id -> new Chain(id, "FIRM")).toList();
    IdleChains idle = new IdleChains();
    Set<Chain> expected = new LinkedHashSet<>();
    Random random = new Random(1);
    for (int step = 0; step < 2000; step++) {
      Chain chain = chains.get(random.nextInt(chains.size()));
      idle.remove(chain);
      expected.remove(chain);
      if (random.nextBoolean()) {
        idle.add(chain);
        expected.add(chain);
      }

      assertThat(idle.size()).isEqualTo(expected.size());
      assertThat(idle.oldest()).isSameAs(expected.stream().findFirst().orElse(null));
    }
  }
}
