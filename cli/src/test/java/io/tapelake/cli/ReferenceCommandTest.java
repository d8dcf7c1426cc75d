package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferenceCommandTest {
  @TempDir Path folder;

  @Test
  void readsTheFileBeforeItNeedsTheStack() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "account;desk;from;x\nA;D;01/02/2024\n");

    Run doubtful = Run.of("reference", "load", "accounts", file, "--home", folder);
    Run settled =
        Run.of("reference", "load", "accounts", file, "--date-order", "dmy", "--home", folder);

    assertThat(doubtful.status()).isEqualTo(1);
    assertThat(doubtful.err()).hasLineCount(1).contains("a.csv: line 2", "--date-order");
    assertThat(settled.err()).hasLineCount(2).contains("were not read: x.", "tapelake up");
  }

  @Test
  void wrongUsageExitsWithTwo() {
    assertThat(Run.of("reference").status()).isEqualTo(2);
    assertThat(Run.of("reference", "load", "people", "a.csv").status()).isEqualTo(2);
    assertThat(Run.of("reference", "load", "accounts", "a", "--encoding", "x").status())
        .isEqualTo(2);
  }
}
