package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Turns values into text. FIX names no character set for most fields. */
final class Texts {
  static final Charset WESTERN = Charset.forName("windows-1252");

  private static final char REPLACEMENT = 0xFFFD;

  private Texts() {}

  /** UTF-8 where the bytes are valid as such, and otherwise Windows-1252, which loses none. */
  static String of(byte[] bytes, int from, int to) {
    CharBuffer decoded = CharBuffer.allocate(to - from);
    if (!UTF_8
        .newDecoder()
        .decode(ByteBuffer.wrap(bytes, from, to - from), decoded, true)
        .isError()) {
      return decoded.flip().toString();
    }

    char[] western = new String(bytes, from, to - from, WESTERN).toCharArray();
    for (int i = 0; i < western.length; i++) {
      if (western[i] == REPLACEMENT) {
        western[i] = (char) (bytes[from + i] & 0xFF);
      }
    }

    return new String(western);
  }

  /** Reads an encoded field by the message's MessageEncoding, if that is known and fits. */
  static String of(byte[] bytes, @Nullable String encoding) {
    if (encoding != null && isKnown(encoding)) {
      String text = new String(bytes, Charset.forName(encoding));
      if (text.indexOf(REPLACEMENT) < 0) {
        return text;
      }
    }

    return of(bytes, 0, bytes.length);
  }

  static boolean isAscii(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      if (bytes[i] < 0) {
        return false;
      }
    }

    return true;
  }

  private static boolean isKnown(String encoding) {
    try {
      return Charset.isSupported(encoding);
    } catch (IllegalArgumentException illegalName) {
      return false;
    }
  }
}
