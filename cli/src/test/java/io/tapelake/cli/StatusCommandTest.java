package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusCommandTest {
  @TempDir Path home;

  @BeforeEach
  void configureAFeed() throws IOException {
    Files.writeString(home.resolve("tapelake.properties"), "feed.oms.type=http\n");
  }

  @Test
  void aTableEndsInTheProblems() {
    Run run = Run.of("status", "--home", home);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .startsWith("service  healthy  state")
        .contains("\noms   unknown\n", "Unhealthy:\n- Service kafka is unwell: stopped.")
        .doesNotContain("Cannot");
  }

  @Test
  void csvHasOneHeaderAndJsonOneObjectALine() {
    List<String> csv = Run.of("status", "--home", home, "--format=csv").out().lines().toList();
    List<String> json = Run.of("status", "--home", home, "--format=json").out().lines().toList();

    assertThat(csv.get(0)).startsWith("kind,name,healthy,state,").endsWith(",check,problem");
    assertThat(csv)
        .hasSize(json.size() + 1)
        .allMatch(line -> line.split(",", -1).length == csv.get(0).split(",", -1).length);
    assertThat(json.get(0))
        .startsWith("{\"kind\":\"service\",\"name\":\"kafka\",\"healthy\":false,");
    assertThat(json.get(json.size() - 1)).startsWith("{\"kind\":\"problem\",\"name\":\"trino\",");
  }

  @Test
  void metricsSucceedWhateverTheHealth() {
    assertThat(Run.of("metrics", "--home", home).lines())
        .contains("tapelake_healthy 0.0", "tapelake_service_healthy{service=\"kafka\"} 0.0");
    assertThat(Run.of("metrics", "--home", home, "--port", 65_536).status()).isEqualTo(2);
  }
}
