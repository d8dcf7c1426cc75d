package io.tapelake.events.channels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Channel;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Memory.Verdict;
import org.junit.jupiter.api.Test;

class NumberedMemoryTest {
  private static final Channel CHANNEL = new Channel("s", "oms", null, Channel.Identity.NUMBERED);

  @Test
  void everyNumberIsComparedAfterARestart() {
    Memory first = new NumberedMemory();
    for (long number = 1; number <= 70_000; number++) {
      first.admit(message(number, -number));
    }

    Memory second = new NumberedMemory();
    second.restore(first.takeMarks());

    assertThat(second.admit(message(69_999, -69_999))).isEqualTo(Verdict.KNOWN);
    assertThatThrownBy(() -> second.admit(message(69_999, -5)))
        .isInstanceOf(ReusedNumberException.class)
        .hasMessageContaining("message 69999 to channel oms");
    assertThat(second.takeMarks().getSerializedSize()).isZero();
  }

  @Test
  void rangesJoinAsGapsAreFilled() {
    Memory first = new NumberedMemory();
    for (long number : new long[] {0, 1, 5, 3, 9, 4, 2}) {
      assertThat(first.admit(message(number, 7))).isEqualTo(Verdict.NEW);
    }

    Memory second = new NumberedMemory();
    second.restore(first.takeMarks());

    assertThat(second.ranges())
        .isEqualTo(first.ranges())
        .containsExactly(new SequenceRange(0, 5), new SequenceRange(9, 9));
  }

  private static Origin message(long sequence, long fingerprint) {
    return new Origin(CHANNEL).next(CHANNEL, sequence, Origin.UNKNOWN, fingerprint);
  }
}
