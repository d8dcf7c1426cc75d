package io.tapelake.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class LatencyBenchmarkTest {
  @Test
  void theFirstEventAtOrAfterATimeDecides() {
    Timetable timetable = new Timetable(new long[] {10, 20, 20, 30}, 5_000, 1_000_000);

    assertThat(LongStream.of(0, 10, 11, 20, 21, 30, 99).map(timetable::dueNanos))
        .containsExactly(5_000L, 5_000L, 6_000L, 6_000L, 8_000L, 8_000L, 8_000L);
  }

  @Test
  void percentilesAreByNearestRank() {
    Latencies latencies = new Latencies();
    LongStream.rangeClosed(1, 150).forEach(millis -> latencies.add((151 - millis) * 1_000_000));

    assertThat(latencies.cells()).isEqualTo("150 | 75 | 149 | 150");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "tapelake.benchmark-smoke",
      matches = "true",
      disabledReason = "It starts a second JVM and takes a minute")
  void theJobRaisesTheAlertsOfAReplay() {
    StringWriter out = new StringWriter();

    int status =
        LatencyBenchmark.commandLine()
            .setOut(new PrintWriter(out))
            .execute("--days=1", "--warm-up-days=0", "--events=20000", "--rate=2000");

    assertThat(status).isZero();
    assertThat(out.toString()).containsPattern("\\| All 1 \\| [\\d,]+ \\| [1-9]");
  }
}
