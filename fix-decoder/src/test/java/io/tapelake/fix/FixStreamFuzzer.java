package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A Jazzer target: any bytes as the input of a live connection. */
public final class FixStreamFuzzer {
  private FixStreamFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    List<String> pieces = pieces(data, Math.max(data.length, 1));
    assertThat(String.join("", pieces)).isEqualTo(new String(data, ISO_8859_1));
    assertThat(pieces(data, 1)).isEqualTo(pieces);
  }

  private static List<String> pieces(byte[] data, int step) {
    Framer framer = new Framer();
    List<String> pieces = new ArrayList<>();
    for (int at = 0; at < data.length; at += step) {
      framer.add(Arrays.copyOfRange(data, at, Math.min(at + step, data.length)));
      for (Framer.Piece piece = framer.next(); piece != null; piece = framer.next()) {
        assertThat(piece.bytes().length).isBetween(1, MessageParser.MAX_BYTES);
        pieces.add(new String(piece.bytes(), ISO_8859_1));
        if (piece.kind() == Framer.Kind.FRAMED) {
          checkEnvelope(piece.bytes());
        }
      }
    }

    pieces.add(new String(framer.rest().bytes(), ISO_8859_1));
    return pieces;
  }

  private static void checkEnvelope(byte[] framed) {
    Message message = new Message();
    new MessageParser().parse(framed, 0, framed.length, message);
    if (Header.of(message).hasType()) {
      String envelope = Envelopes.of(message, framed);
      assertThat(envelope).doesNotContain("\001554=", "\001925=", "\00196=");
      assertThat(Envelopes.hasRightChecksum(envelope.getBytes(ISO_8859_1)))
          .isEqualTo(Envelopes.hasRightChecksum(framed));
    }
  }
}
