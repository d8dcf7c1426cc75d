package io.tapelake.benchmarks.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.tapelake.benchmarks.Commands;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quickfix.ConfigError;

class FixBenchmarkTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void bothSidesMakeTheSameEvents() {
    assertThat(run("--events", "20000", "--runs", "2")).as(err.toString()).isZero();
    assertThat(out.toString())
        .contains(
            "| Tapelake's decoder |", "| QuickFIX/J, only parsing |", "the goal is 3 (2 runs");
  }

  @Test
  void aLogThatWouldNotFitIsRefused() {
    assertThat(run("--runs", "1")).isOne();
    assertThat(err.toString()).contains("Cannot spread 20,000,000 events over 1 runs");
  }

  // The first keeps the checksum, and the last keeps it by changing the sequence number too.
  @ParameterizedTest
  @CsvSource({
    "15=USD, 15=SUD, events from QuickFIX/J differ",
    "15=USD, 15=GBP, Expected CheckSum",
    "9=81(.35=A.*?)34=1, 9=80$134=2, Wrong BodyLength"
  })
  void oneChangedFieldFailsTheRun(String field, String changed, String failure)
      throws IOException, ConfigError {
    ByteString log = FixBenchmark.simulate(1000);
    Sums expected = FixBenchmark.decode(log, Sums.full());
    ByteString other =
        ByteString.copyFrom(log.toString(ISO_8859_1).replaceFirst(field, changed), ISO_8859_1);
    QuickFixLog quickFix = new QuickFixLog();

    assertThatThrownBy(
            () ->
                FixBenchmark.map(quickFix, other, Sums.full()).requireSame(expected, "QuickFIX/J"))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining(failure);
  }

  private int run(String... arguments) {
    return Commands.of(new FixBenchmark())
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(arguments);
  }
}
