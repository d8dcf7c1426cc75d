package io.tapelake.reference;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReferenceFileFuzzTest {
  private static final int ROUNDS = 1000;
  private static final byte[] TRICKY = ",;\t|\"\r\n =@:./-E019\0\u00E9".getBytes(ISO_8859_1);

  @ParameterizedTest
  @EnumSource
  void survivesDamagedSamples(ReferenceKind kind) throws IOException {
    byte[] sample;
    try (InputStream in = getClass().getResourceAsStream("/samples/" + kind + ".csv")) {
      sample = in.readAllBytes();
    }

    assertThat(ReferenceFileFuzzer.accepts(kind, sample)).isTrue();
    Random random = new Random(7);
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
      byte[] damaged = sample.clone();
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        damaged[random.nextInt(damaged.length)] = TRICKY[random.nextInt(TRICKY.length)];
      }

      accepted += ReferenceFileFuzzer.accepts(kind, damaged) ? 1 : 0;
    }

    assertThat(accepted).isStrictlyBetween(0, ROUNDS);
  }
}
