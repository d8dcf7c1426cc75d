package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/**
 * Makes the copy of a message that QuickFIX/J is given. It lacks passwords, which the engine would
 * log, and data fields, which it misreads without a dictionary: the message inside a CME drop copy
 * would replace its wrapper's header.
 */
final class Envelopes {
  private static final int TRAILER_BYTES = "10=000|".length();

  private Envelopes() {}

  /** Whether the bytes of a framed message add up to its checksum. */
  static boolean hasRightChecksum(byte[] framed) {
    int trailer = framed.length - TRAILER_BYTES;
    return Syntax.number(framed, trailer + 3, trailer + 6) == Words.sum(framed, trailer);
  }

  /** A wrong checksum stays wrong, so that the engine's settings decide what follows from it. */
  static String of(Message message, byte[] framed) {
    StringBuilder body = new StringBuilder(message.size());
    for (int field = 2; field < message.count(); field++) {
      int from = message.fieldStart(field);
      String text = new String(message.bytes(), from, message.valueEnd(field) - from, ISO_8859_1);
      if (isKept(message, field) && text.indexOf(Syntax.SOH) < 0) {
        body.append(text).append((char) Syntax.SOH);
      }
    }

    String head = "8=" + message.text(0) + "\0019=" + body.length() + '\001' + body;
    int sum = Words.sum(head.getBytes(ISO_8859_1), head.length());
    int stated = hasRightChecksum(framed) ? sum : (sum + 1) % 256;
    return head + "10=" + Integer.toString(1000 + stated).substring(1) + '\001';
  }

  private static boolean isKept(Message message, int field) {
    int tag = message.tag(field);
    boolean givesLength =
        field + 1 < message.count() && Tags.lengthOf(message.tag(field + 1)) == tag;
    return tag != Tags.NONE
        && tag != Tags.CHECKSUM
        && !Secrets.isSecret(tag)
        && Tags.lengthOf(tag) == Tags.NONE
        && !givesLength;
  }
}
