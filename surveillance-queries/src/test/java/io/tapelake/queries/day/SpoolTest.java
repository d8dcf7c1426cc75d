package io.tapelake.queries.day;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3_000, 1 << 24})
  void recordsComeBackSortedHoweverLittleIsHeld(int limit) {
    SplittableRandom random = new SplittableRandom(1);
    Map<String, List<String>> expected = new TreeMap<>();
    try (Spool spool = new Spool(limit)) {
      for (int i = 0; i < 2_000; i++) {
        String key = "S" + random.nextInt(5);
        long tsNs = random.nextLong(40) << 37;
        int value = random.nextInt(1000);
        spool.add(key, tsNs, ByteBuffer.allocate(8).putInt(value));
        expected.computeIfAbsent(key, unused -> new ArrayList<>()).add(text(tsNs, value));
      }

      assertThat(spool.keys()).containsExactlyElementsOf(expected.keySet());
      expected.forEach(
          (key, texts) -> {
            List<String> read = new ArrayList<>();
            spool.read(
                key, item -> read.add(text(item.tsNs(), ByteBuffer.wrap(item.bytes()).getInt())));
            assertThat(read).isEqualTo(texts.stream().sorted().toList());
          });
    }
  }

  private static String text(long tsNs, int value) {
    return "%015d %03d".formatted(tsNs, value);
  }
}
