package io.tapelake.benchmarks.itch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.itch.BookDigest.State;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class ItchBenchmarkTest {
  @Test
  void bothSidesBuildTheSameBooks() {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text, true);

    int status =
        Commands.of(new ItchBenchmark())
            .setOut(out)
            .setErr(out)
            .execute("--events=200000", "--runs=1");

    assertThat(status).as(text.toString()).isZero();
    assertThat(text.toString()).contains("| Tapelake |", "| Juncture", "in 200,000 messages");
  }

  @Test
  void anotherPriorityFailsTheRun() throws IOException {
    List<State> theirs = atTheEnd(new JunctureBooks(), bidsAtOnePrice(1, 2));
    List<State> swapped = atTheEnd(new TapelakeBooks(), bidsAtOnePrice(2, 1));

    assertThat(atTheEnd(new TapelakeBooks(), bidsAtOnePrice(1, 2))).isEqualTo(theirs);
    assertThatThrownBy(() -> ItchBenchmark.requireSame(theirs, swapped))
        .hasMessageContaining("the books differ");
  }

  private static List<State> atTheEnd(Books books, byte[] day) throws IOException {
    return ItchBenchmark.states(books, day, Long.MAX_VALUE);
  }

  private static byte[] bidsAtOnePrice(long... references) {
    ByteBuffer day = ByteBuffer.allocate(38 * references.length);
    for (long reference : references) {
      day.putShort((short) 36).put((byte) 'A').putShort((short) 1).putLong(0).putLong(reference);
      day.put((byte) 'B').putInt(100).put("ACME    ".getBytes(StandardCharsets.US_ASCII));
      day.putInt(10_000);
    }

    return day.array();
  }
}
