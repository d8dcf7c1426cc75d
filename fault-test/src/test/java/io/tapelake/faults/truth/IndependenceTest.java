package io.tapelake.faults.truth;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndependenceTest {
  // Not only imports: a qualified name, or a class loaded by its name, would be found too.
  @Test
  void theInputAndTheCheckNameNothingElseOfTapelake() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/main/java/io/tapelake/faults/truth"))) {
      List<Path> sources = files.toList();
      assertThat(sources).anyMatch(source -> source.endsWith("Checker.java"));
      for (Path source : sources) {
        assertThat(Files.readString(source))
            .as(source.toString())
            .doesNotContainPattern("io\\.tapelake\\.(?!faults\\.truth\\b)");
      }
    }
  }
}
