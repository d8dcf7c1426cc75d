package io.tapelake.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quickfix.DataDictionary;
import quickfix.Message;

class SyntheticFixTest {
  private static final LocalDate DAY = LocalDate.of(2024, 3, 15);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 500})
  void quickFixAcceptsEveryMessageAndTheTotalsAddUp(int orders) throws Exception {
    DataDictionary dictionary = new DataDictionary("FIX44.xml");
    Map<String, Integer> sequences = new HashMap<>();
    Map<String, Integer> filled = new HashMap<>();
    Map<String, Integer> leaves = new HashMap<>();
    List<String> times = new ArrayList<>();
    List<String> types = new ArrayList<>();
    for (String line : new String(log(orders), StandardCharsets.US_ASCII).lines().toList()) {
      Message message = new Message(line, dictionary, true);
      dictionary.validate(message);
      assertThat(message.getHeader().getInt(9)).isEqualTo(message.bodyLength());
      assertThat(message.getHeader().getInt(34))
          .isEqualTo(sequences.merge(message.getHeader().getString(49), 1, Integer::sum));
      times.add(message.getHeader().getString(52));
      types.add(
          message.getHeader().getString(35)
              + (message.isSetField(150) ? message.getString(150) : ""));
      if (message.isSetField(150)) {
        int change =
            !message.isSetField(32)
                ? 0
                : message.getInt(32) * (message.getChar(150) == 'H' ? -1 : 1);
        assertThat(message.getInt(14))
            .isEqualTo(filled.merge(message.getString(37), change, Integer::sum));
        leaves.put(message.getString(37), message.getInt(151));
      }
    }

    assertThat(times).isSorted();
    assertThat(types).startsWith("A", "A").endsWith("5", "5");
    assertThat(Collections.frequency(types, "8H")).isEqualTo(Math.min(orders, 1));
    assertThat(leaves.values()).hasSize(orders).allMatch(open -> open == 0);
  }

  @Test
  void refusesAVenueThatIsNoMic() {
    assertThatThrownBy(
            () ->
                new SyntheticDay(1, 1, 9).writeFix(OutputStream.nullOutputStream(), DAY, "a|b", 1))
        .hasMessageContaining("a MIC is four");
  }

  private static byte[] log(int orders) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new SyntheticDay(1, 50, 1000).writeFix(out, DAY, "XNAS", orders);
    return out.toByteArray();
  }
}
