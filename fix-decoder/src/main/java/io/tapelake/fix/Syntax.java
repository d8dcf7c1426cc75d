package io.tapelake.fix;

import org.jspecify.annotations.Nullable;

/** Tests on the bytes of tag=value text. None looks at or beyond its limit. */
final class Syntax {
  static final byte SOH = 1;
  static final int MAX_START_BYTES = 32;

  private static final int MAX_SEPARATOR_BYTES = 8;
  private static final int MAX_TAG_DIGITS = 9;

  // One char a byte. The last is Unicode's picture of SOH, in UTF-8.
  private static final String[] USUAL_SEPARATORS = {
    "\001", "|", ";", "^A", " | ", "<SOH>", "\\001", "\\x01", "\\u0001", "\342\220\201"
  };

  private Syntax() {}

  /** Whether a message starts here: a BeginString, a separator, and then tag 9 or 35. */
  static boolean isStart(byte[] in, int at, int limit) {
    return at < limit && in[at] == '8' && separatorLength(in, at, limit) > 0;
  }

  /** The index after the BeginString field that starts here, or -1. */
  static int versionEnd(byte[] in, int at, int limit) {
    if (!has(in, at, limit, "8=FIX")) {
      return -1;
    }

    int dot = has(in, at + 5, limit, "T") ? at + 6 : at + 5;
    if (dot + 4 > limit
        || in[dot] != '.'
        || !isDigit(in[dot + 1])
        || in[dot + 2] != '.'
        || !isDigit(in[dot + 3])) {
      return -1;
    }

    boolean servicePack = has(in, dot + 4, limit, "SP1") || has(in, dot + 4, limit, "SP2");
    return servicePack ? dot + 7 : dot + 4;
  }

  /** The length of what stands for SOH in the message that starts here, or 0 if none starts. */
  static int separatorLength(byte[] in, int at, int limit) {
    int from = versionEnd(in, at, limit);
    if (from < 0) {
      return 0;
    }

    for (int i = from; i < Math.min(limit, from + MAX_SEPARATOR_BYTES); i++) {
      if (in[i] == '=' || isLineEnd(in[i])) {
        return 0;
      }

      if (has(in, i + 1, limit, "9=") || has(in, i + 1, limit, "35=")) {
        // A separator may end in a digit only as an escape such as \001, or 49= would pass for 9=.
        return isDigit(in[i]) && in[from] != '\\' ? 0 : i + 1 - from;
      }
    }

    return 0;
  }

  /** The index after the tag and equals sign that start here, or -1. */
  static int valueStart(byte[] in, int at, int limit) {
    int i = at;
    while (i < limit && i - at < MAX_TAG_DIGITS && isDigit(in[i])) {
      i++;
    }

    return i > at && i < limit && in[i] == '=' ? i + 1 : -1;
  }

  /** The well-known separator that ends here, or null. For bytes with no start to name theirs. */
  static @Nullable String separatorBefore(byte[] in, int at) {
    for (String separator : USUAL_SEPARATORS) {
      if (at >= separator.length() && has(in, at - separator.length(), at, separator)) {
        return separator;
      }
    }

    return null;
  }

  /** The value of 1 to 18 digits, or -1. */
  static long number(byte[] in, int from, int to) {
    if (from >= to || to - from > 18) {
      return -1;
    }

    long value = 0;
    for (int i = from; i < to; i++) {
      if (!isDigit(in[i])) {
        return -1;
      }

      value = 10 * value + (in[i] - '0');
    }

    return value;
  }

  static boolean has(byte[] in, int at, int limit, String ascii) {
    if (at + ascii.length() > limit) {
      return false;
    }

    for (int i = 0; i < ascii.length(); i++) {
      if (in[at + i] != (byte) ascii.charAt(i)) {
        return false;
      }
    }

    return true;
  }

  static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  static boolean isLineEnd(byte character) {
    return character == '\n' || character == '\r';
  }
}
