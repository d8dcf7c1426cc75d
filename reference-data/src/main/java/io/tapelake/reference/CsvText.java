package io.tapelake.reference;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's bytes as text whose lines end in LF. */
final class CsvText {
  private static final Charset WINDOWS = Charset.forName("windows-1252");
  // The mark of UTF-32LE starts with that of UTF-16LE.
  private static final List<Charset> MARKED =
      List.of(UTF_8, Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE);
  private static final int HEAD_BYTES = 512;

  private CsvText() {}

  static String of(byte[] bytes, @Nullable Charset stated) {
    String head = new String(bytes, 0, Math.min(bytes.length, HEAD_BYTES), ISO_8859_1);
    if (head.startsWith("PK\3\4") || head.startsWith("\u00D0\u00CF\u0011\u00E0")) {
      throw new Refusal("it is a workbook or an archive. Save the sheet as CSV");
    }

    if (head.startsWith("\u001F\u008B")) {
      throw new Refusal("it is compressed. Unpack it first");
    }

    String text = lines(decode(bytes, charset(bytes, head, stated)));
    if (text.indexOf('\0') >= 0) {
      throw new Refusal("it is not text. Save the sheet as CSV, or give --encoding");
    }

    int start = 0;
    while (text.startsWith("\uFEFF", start)) {
      start++;
    }

    // DOS programs end a file with Ctrl-Z.
    int end = text.stripTrailing().endsWith("\u001A") ? text.lastIndexOf(0x1A) : text.length();
    return text.substring(start, end);
  }

  private static Charset charset(byte[] bytes, String head, @Nullable Charset stated) {
    for (Charset charset : MARKED) {
      if (head.startsWith(new String("\uFEFF".getBytes(charset), ISO_8859_1))) {
        return charset;
      }
    }

    if (stated != null) {
      return stated;
    }

    int[] zeros = new int[2];
    for (int i = 0; i < head.length(); i++) {
      zeros[i % 2] += head.charAt(i) == 0 ? 1 : 0;
    }

    if (Math.max(zeros[0], zeros[1]) > head.length() / 4) {
      return zeros[1] > zeros[0] ? UTF_16LE : UTF_16BE;
    }

    String lenient = new String(bytes, UTF_8);
    if (lenient.indexOf(0xFFFD) < 0) {
      return UTF_8;
    }

    // Some valid UTF-8 beside some that is not: two files were joined, or it is another encoding.
    if (lenient.chars().anyMatch(character -> character > 0x7F && character != 0xFFFD)) {
      throw unreadable(lenient.substring(0, lenient.indexOf(0xFFFD)), UTF_8);
    }

    return isUtf8(bytes) ? UTF_8 : WINDOWS;
  }

  private static boolean isUtf8(byte[] bytes) {
    CharBuffer text = CharBuffer.allocate(bytes.length);
    return !UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
  }

  private static String decode(byte[] bytes, Charset charset) {
    CharsetDecoder decoder = charset.newDecoder();
    CharBuffer text = CharBuffer.allocate((int) (bytes.length * decoder.maxCharsPerByte()) + 8);
    if (decoder.decode(ByteBuffer.wrap(bytes), text, true).isError()) {
      throw unreadable(text.flip().toString(), charset);
    }

    decoder.flush(text);
    return text.flip().toString();
  }

  private static Refusal unreadable(String before, Charset charset) {
    int line = 1 + (int) lines(before).chars().filter(character -> character == '\n').count();
    return Refusal.atLine(
        line, "it is not " + charset + ". Save the file as CSV UTF-8, or give --encoding");
  }

  private static String lines(String text) {
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', '\n');
  }
}
