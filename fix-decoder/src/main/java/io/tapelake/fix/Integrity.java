package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;

/** Checks BodyLength and CheckSum, and uses them to undo what saving a log did to a message. */
final class Integrity {
  private Integrity() {}

  /**
   * Flags a message whose length or checksum is wrong.
   *
   * @param separator the byte that the log had for SOH
   */
  static void check(Message message, byte separator) {
    if (isIntact(message) || restore(message, separator)) {
      return;
    }

    if (!hasRightLength(message)) {
      message.flag(Flags.BAD_BODY_LENGTH);
    }

    if (!hasRightChecksum(message)) {
      message.flag(Flags.BAD_CHECKSUM);
    }
  }

  private static boolean restore(Message message, byte separator) {
    boolean hasData = false;
    for (int field = 0; field < message.count(); field++) {
      hasData |= Tags.lengthOf(message.tag(field)) != Tags.NONE;
    }

    if (hasData && separator != Syntax.SOH && adopt(message, withLiteral(message, separator))) {
      return true;
    }

    return !Texts.isAscii(message.bytes(), 0, message.size())
        && (adopt(message, encoded(message, Texts.WESTERN))
            || adopt(message, encoded(message, UTF_8)));
  }

  private static boolean adopt(Message message, Message candidate) {
    boolean intact = isIntact(candidate);
    if (intact) {
      message.takeFieldsOf(candidate);
    }

    return intact;
  }

  // In a data field, only the checksum tells a real bar from one that stands for SOH.
  private static Message withLiteral(Message message, byte separator) {
    Message literal = new Message();
    literal.takeFieldsOf(message);
    for (int field = 0; field < literal.count(); field++) {
      for (int i = literal.valueStart(field); i < literal.valueEnd(field); i++) {
        if (literal.bytes()[i] == Syntax.SOH) {
          literal.bytes()[i] = separator;
        }
      }
    }

    return literal;
  }

  private static Message encoded(Message message, Charset charset) {
    Message encoded = new Message();
    for (int field = 0; field < message.count(); field++) {
      int from = message.fieldStart(field);
      byte[] bytes = Texts.of(message.bytes(), from, message.valueEnd(field)).getBytes(charset);
      encoded.add(message.tag(field), bytes, 0, message.valueStart(field) - from, bytes.length);
    }

    return encoded;
  }

  private static boolean isIntact(Message message) {
    return hasRightLength(message) && hasRightChecksum(message);
  }

  private static boolean hasRightLength(Message message) {
    int last = message.count() - 1;
    int bodyEnd = message.tag(last) == Tags.CHECKSUM ? message.fieldStart(last) : message.size();
    return last > 1
        && message.tag(1) == Tags.BODY_LENGTH
        && message.number(1) == bodyEnd - message.fieldStart(2);
  }

  private static boolean hasRightChecksum(Message message) {
    int last = message.count() - 1;
    return message.tag(last) == Tags.CHECKSUM
        && message.number(last) == Words.sum(message.bytes(), message.fieldStart(last));
  }
}
