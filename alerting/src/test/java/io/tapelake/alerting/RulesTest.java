package io.tapelake.alerting;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RulesTest {
  @TempDir Path folder;

  @Test
  void changesLieOverTheHomesThresholds() throws IOException {
    Path home =
        Files.writeString(
            folder.resolve("a"), "spoofing.size-ratio=3\r\ngroup.g.symbols=A\r\n", UTF_16);
    Path other = Files.writeString(folder.resolve("b"), "\uFEFFspoofing.size-ratio = 4");

    assertThat(Rules.in(home).with(other).text())
        .contains("spoofing.size-ratio=4", "group.g.symbols=A");
    assertThat(Rules.in(folder.resolve("none")).text()).isEmpty();
  }

  @Test
  void aFaultNamesWhereItCameFrom() {
    Rules rules = Rules.in(folder.resolve("none"));

    assertThatThrownBy(() -> rules.with(Map.of("spoofing.size-ration", "4"), "--set"))
        .hasMessageContainingAll("--set", "The nearest is spoofing.size-ratio");
    assertThatThrownBy(() -> rules.with(folder.resolve("lost")))
        .hasMessageEndingWith("lost: there is no such file.");
  }
}
