package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  private long nanos;

  @Test
  void redrawsInPlaceForAPerson() {
    assertThat(play(true))
        .contains("\r\033[Kday.itch [############............]  50% 1.0 MB\r")
        .endsWith("day.itch [########################] 100% 2.0 MB\n");
  }

  @Test
  void keepsALogShortAndPlain() {
    assertThat(play(false)).isEqualTo("day.itch [########################] 100% 2.0 MB\n");
  }

  private String play(boolean interactive) {
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new BufferedReader(Reader.nullReader()),
            Writer.nullWriter(),
            new PrintWriter(err),
            interactive);
    try (ProgressBar bar = new ProgressBar(terminal, Path.of("in/day.itch"), () -> nanos)) {
      for (int quarter = 1; quarter <= 4; quarter++) {
        nanos += 1_000_000_000;
        bar.progress(quarter * 500_000L, 2_000_000);
      }
    }

    return err.toString();
  }
}
