package io.tapelake.cli;

import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** How values are spelt, which is the same in every format. */
final class Texts {
  private static final HexFormat HEX = HexFormat.of();

  private Texts() {}

  static String of(Object value) {
    if (value instanceof BigDecimal decimal) {
      return trimmed(decimal).toPlainString();
    } else if (value instanceof ByteBuffer bytes) {
      return escaped(bytes);
    } else if (value instanceof OffsetDateTime time) {
      // An Instant always has seconds, and shows its fraction in whole groups of three digits.
      String local = time.toLocalDateTime().toInstant(ZoneOffset.UTC).toString();
      return local.substring(0, local.length() - 1) + time.getOffset();
    } else if (value instanceof List || value instanceof Map) {
      return JsonPrinter.json(value);
    }

    return value.toString();
  }

  /** Drops the zeros that only fill the tables' scale. A smaller scale was the user's choice. */
  static BigDecimal trimmed(BigDecimal decimal) {
    return decimal.scale() >= Decimals.SCALE ? decimal.stripTrailingZeros() : decimal;
  }

  /** Spells out the characters that would move a terminal's cursor, or reorder or hide text. */
  static String visible(String text) {
    if (text.codePoints().noneMatch(Texts::isInvisible)) {
      return text;
    }

    StringBuilder shown = new StringBuilder();
    for (int c : text.codePoints().toArray()) {
      switch (c) {
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        case '\t' -> shown.append("\\t");
        default ->
            shown.append(
                isInvisible(c)
                    ? String.format(c <= 0xFF ? "\\x%02x" : "\\u%04x", c)
                    : Character.toString(c));
      }
    }

    return shown.toString();
  }

  private static boolean isInvisible(int c) {
    return Character.isISOControl(c) || Character.getType(c) == Character.FORMAT;
  }

  // Binary columns hold messages, most of which people can read.
  private static String escaped(ByteBuffer bytes) {
    StringBuilder text = new StringBuilder(bytes.remaining());
    for (int i = bytes.position(); i < bytes.limit(); i++) {
      byte b = bytes.get(i);
      if (b >= ' ' && b <= '~' && b != '\\') {
        text.append((char) b);
      } else {
        HEX.toHexDigits(text.append("\\x"), b);
      }
    }

    return text.toString();
  }
}
