package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** How a log was saved. UTF-16 is turned into UTF-8; anything else is read as bytes. */
enum Encoding {
  BYTES(ISO_8859_1),
  LITTLE_ENDIAN(UTF_16LE),
  BIG_ENDIAN(UTF_16BE);

  static final int HEAD_BYTES = 128;

  private final Charset charset;

  Encoding(Charset charset) {
    this.charset = charset;
  }

  static Encoding of(byte[] head) {
    String magic = magic(head);
    int length = Math.min(head.length, HEAD_BYTES);
    int[] zeros = new int[2];
    for (int i = 0; i < length; i++) {
      zeros[i & 1] += head[i] == 0 ? 1 : 0;
    }

    // With no byte order mark, ASCII text shows as a zero in every other byte.
    if (magic.startsWith("fffe") || zeros[1] - zeros[0] > length / 3) {
      return LITTLE_ENDIAN;
    }

    return magic.startsWith("feff") || zeros[0] - zeros[1] > length / 3 ? BIG_ENDIAN : BYTES;
  }

  /** Names a kind of file in which FIX text may show, although it is no log. */
  static @Nullable String container(byte[] head) {
    String magic = magic(head);
    return switch (magic) {
      case "a1b2c3d4", "d4c3b2a1", "a1b23c4d", "4d3cb2a1", "0a0d0d0a" -> "a packet capture";
      case "504b0304" -> "a zip archive";
      case "50415231" -> "a Parquet file";
      case "28b52ffd" -> "compressed with zstd";
      case "04224d18" -> "compressed with LZ4";
      default -> magic.startsWith("1f8b") ? "compressed with gzip" : null;
    };
  }

  byte[] toBytes(byte[] saved) {
    return this == BYTES ? saved : new String(saved, charset).getBytes(UTF_8);
  }

  InputStream toBytes(InputStream saved) {
    if (this == BYTES) {
      return saved;
    }

    // Half a character at the end of a growing file must not pass for the end of a value.
    return new Utf8Stream(
        new InputStreamReader(
            saved, charset.newDecoder().onMalformedInput(CodingErrorAction.IGNORE)));
  }

  /** How many bytes of the file these stand for. */
  long savedLength(byte[] bytes, int from, int to) {
    if (this == BYTES) {
      return (long) to - from;
    }

    long length = 0;
    for (int i = from; i < to; i++) {
      if ((bytes[i] & 0xC0) != 0x80) {
        length += (bytes[i] & 0xF8) == 0xF0 ? 4 : 2;
      }
    }

    return length;
  }

  private static String magic(byte[] head) {
    return HexFormat.of().formatHex(head, 0, Math.min(head.length, 4));
  }

  private static final class Utf8Stream extends InputStream {
    private final Reader reader;
    private final char[] chars = new char[8192];
    private ByteBuffer ready = ByteBuffer.allocate(0);

    Utf8Stream(Reader reader) {
      this.reader = reader;
    }

    @Override
    public int read() throws IOException {
      return fill() ? ready.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (!fill()) {
        return -1;
      }

      int count = Math.min(length, ready.remaining());
      ready.get(into, offset, count);
      return count;
    }

    private boolean fill() throws IOException {
      while (!ready.hasRemaining()) {
        int count = reader.read(chars, 0, chars.length - 1);
        if (count < 0) {
          return false;
        }

        if (count > 0 && Character.isHighSurrogate(chars[count - 1])) {
          count += Math.max(0, reader.read(chars, count, 1));
        }

        this.ready = ByteBuffer.wrap(new String(chars, 0, count).getBytes(UTF_8));
      }

      return true;
    }
  }
}
