package io.tapelake.faults.truth;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  @Test
  void theSameRowsPassInAnyOrderAndSpelling() {
    assertThat(compare(row(2, "2.50000000", 0xff), row(1, "1.50000000", 9))).isEmpty();
  }

  @Test
  void aLostRowFails() {
    assertThat(compare(row(1, "1.5", 9))).containsExactly("trades, lost: 2");
  }

  @Test
  void aDoubledRowFails() {
    assertThat(compare(row(1, "1.5", 9), row(2, "2.5", 0xff), row(1, "1.5", 9)))
        .containsExactly("trades, doubled: 1");
  }

  @Test
  void aDoubledRowDoesNotMakeUpForALostOne() {
    assertThat(compare(row(1, "1.5", 9), row(1, "1.5", 9)))
        .containsExactly("trades, doubled: 1", "trades, lost: 2");
  }

  @Test
  void aChangedRowFails() {
    assertThat(compare(row(1, "1.50000001", 9), row(2, "2.5", 0xfe)))
        .containsExactly(
            "trades, changed: 1: price is 1.50000001 and not 1.5",
            "trades, changed: 2: raw is %fe and not %ff");
  }

  @Test
  void aValueThatHasBecomeNullFails() {
    assertThat(compare(row(1, "1.5", 9), Map.of("sequence", 2L, "price", new BigDecimal("2.5"))))
        .containsExactly("trades, changed: 2: raw is %null and not %ff");
  }

  @Test
  void aRowThatWasNeverSentFails() {
    assertThat(compare(row(1, "1.5", 9), row(2, "2.5", 0xff), row(3, "1.5", 9)))
        .containsExactly("trades, unexpected: 3");
  }

  private static List<String> compare(Map<?, ?>... rows) {
    Expected expected = new Expected("trades", "sequence");
    expected.put(new Row().with("sequence", 1).with("price", "1.5").with("raw", new byte[] {9}));
    expected.put(new Row().with("sequence", 2).with("price", "2.5").with("raw", new byte[] {-1}));
    Comparison comparison = new Comparison(expected);
    for (Map<?, ?> row : rows) {
      comparison.read(row::get);
    }

    return comparison.finish().examples();
  }

  private static Map<String, Object> row(long sequence, String price, int raw) {
    ByteBuffer bytes = ByteBuffer.wrap(new byte[] {(byte) raw});
    return Map.of("sequence", sequence, "price", new BigDecimal(price), "raw", bytes);
  }
}
