package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.DecodeOptions;
import java.util.List;

/** A Jazzer target: every byte of a BinaryFILE is in one message or one dead letter. */
public final class BinaryFileFuzzer {
  private static final DecodeOptions OPTIONS = DecodeOptions.of("20200130.itch");

  private BinaryFileFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    if (Magic.of(Slice.of(data)) != Magic.NONE) {
      return;
    }

    Recording read = Recording.of(new ItchFile(), data, OPTIONS);
    long covered = 0;
    for (String type : read.rows("message_type")) {
      covered += 2 + ItchLengths.of(type.charAt(0));
    }

    for (List<Recording.Letter> letters : List.of(read.unreadable, read.cutShort)) {
      covered += letters.stream().mapToLong(letter -> letter.raw().remaining()).sum();
    }

    boolean endMarker = data.length >= 2 && Slice.of(data).u16(data.length - 2) == 0;
    assertThat(data.length - covered).isIn(0L, endMarker ? 2L : 0L);
    assertThat(Recording.of(new ItchFile(), Recording.split(data, 0, 7), OPTIONS).everything())
        .isEqualTo(read.everything());
  }
}
