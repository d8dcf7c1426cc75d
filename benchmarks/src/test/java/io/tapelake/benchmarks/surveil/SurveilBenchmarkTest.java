package io.tapelake.benchmarks.surveil;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.surveil.SurveilMain.Raised;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class SurveilBenchmarkTest {
  @Test
  @EnabledIfSystemProperty(
      named = "tapelake.benchmark-smoke",
      matches = "true",
      disabledReason = "It starts Flink in two JVMs")
  void twoRunsRaiseTheSameAlerts() {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text, true);

    int status =
        Commands.of(new SurveilBenchmark())
            .setOut(out)
            .setErr(out)
            .execute("--events=10000", "--runs=2", "--jvm-flag=-XX:TieredStopAtLevel=1");

    assertThat(status).as(text.toString()).isZero();
    assertThat(text.toString()).contains("| `surveil` |", "every run raised the same");
  }

  @Test
  void otherAlertsFailTheRun() {
    assertThatThrownBy(() -> SurveilBenchmark.agreed(List.of(new Raised(3, 7), new Raised(3, 8))))
        .hasMessageContaining("their alerts differ");
  }

  @Test
  void noAlertsFailTheRun() {
    assertThatThrownBy(() -> SurveilBenchmark.agreed(List.of(Raised.of(List.of()))))
        .hasMessageContaining("they raised no alert");
  }
}
