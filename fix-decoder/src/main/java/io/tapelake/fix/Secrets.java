package io.tapelake.fix;

import java.io.ByteArrayOutputStream;

/** Keeps passwords out of everything that is stored. */
final class Secrets {
  private static final int[] TAGS = {96, 554, 925, 1402, 1404};
  private static final String[] FIELDS = {"96=", "554=", "925=", "1402=", "1404="};

  private Secrets() {}

  static boolean isSecret(int tag) {
    return tag == 96 || tag == 554 || tag == 925 || tag == 1402 || tag == 1404;
  }

  static byte[] mask() {
    return new byte[] {'*', '*', '*'};
  }

  /** Masks secret fields in bytes that were not parsed: a broken message, or one quoted in text. */
  static byte[] maskWithin(byte[] text) {
    ByteArrayOutputStream masked = new ByteArrayOutputStream(text.length);
    int copied = 0;
    int at = 0;
    while (at < text.length) {
      int end = Syntax.isDigit(text[at]) ? secretEnd(text, at) : -1;
      if (end < 0) {
        at++;
      } else {
        masked.write(text, copied, Syntax.valueStart(text, at, text.length) - copied);
        masked.writeBytes(mask());
        copied = end;
        at = end;
      }
    }

    masked.write(text, copied, text.length - copied);
    return masked.toByteArray();
  }

  /** Where the value of the secret field that starts here ends, or -1 if none starts. */
  private static int secretEnd(byte[] text, int at) {
    int kind = 0;
    while (kind < FIELDS.length && !Syntax.has(text, at, text.length, FIELDS[kind])) {
      kind++;
    }

    if (kind == FIELDS.length) {
      return -1;
    }

    String separator = separatorBefore(text, at);
    if (separator.length() == 1 && Syntax.isDigit(separator.charAt(0))) {
      return -1;
    }

    long stated = statedLength(text, at - separator.length(), Tags.lengthOf(TAGS[kind]));
    if (TAGS[kind] == 96
        && separator.equals(" ")
        && stated < 0
        && at > 1
        && Character.isLetter(text[at - 2])) {
      // As likely to be prose, such as "lot 96=sold".
      return -1;
    }

    int end = at + FIELDS[kind].length();
    for (long left = stated; end < text.length; left--) {
      boolean separates = Syntax.has(text, end, text.length, separator);
      int next = end + (separates ? separator.length() : 1);
      if (left <= 0 && separates && Syntax.valueStart(text, next, text.length) > 0) {
        break;
      }

      end = next;
    }

    return end;
  }

  private static String separatorBefore(byte[] text, int at) {
    String usual = Syntax.separatorBefore(text, at);
    if (usual != null) {
      return usual;
    }

    return String.valueOf((char) (at == 0 ? Syntax.SOH : text[at - 1] & 0xFF));
  }

  private static long statedLength(byte[] text, int end, int lengthTag) {
    int digits = Math.max(end, 0);
    while (digits > 0 && Syntax.isDigit(text[digits - 1])) {
      digits--;
    }

    String field = lengthTag + "=";
    int from = digits - field.length();
    return lengthTag != Tags.NONE && from >= 0 && Syntax.has(text, from, digits, field)
        ? Syntax.number(text, digits, end)
        : -1;
  }
}
