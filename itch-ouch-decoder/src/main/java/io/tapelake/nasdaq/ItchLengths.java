package io.tapelake.nasdaq;

import org.jspecify.annotations.Nullable;

/** The size of each ITCH 5.0 message, which is also how such a message is recognised. */
final class ItchLengths {
  static final int LONGEST = 50;

  private ItchLengths() {}

  /** The size of messages of this type, or 0 for an unknown type. */
  static int of(int type) {
    return switch (type) {
      case 'S', 'W' -> 12;
      case 'D', 'B' -> 19;
      case 'Y', 'N' -> 20;
      case 'h' -> 21;
      case 'X' -> 23;
      case 'H' -> 25;
      case 'L' -> 26;
      case 'K' -> 28;
      case 'E' -> 31;
      case 'V', 'J', 'U' -> 35;
      case 'A', 'C' -> 36;
      case 'R' -> 39;
      case 'F', 'Q' -> 40;
      case 'P' -> 44;
      case 'O' -> 48;
      case 'I' -> LONGEST;
      default -> 0;
    };
  }

  /** Why these bytes are no ITCH 5.0 message, or null if they are one. */
  static @Nullable String fault(Slice message) {
    return message.length() == 0 ? "it is empty" : fault(message.u8(0), message.length());
  }

  static @Nullable String fault(int type, int length) {
    int expected = of(type);
    if (expected == 0) {
      return "ITCH 5.0 has no message type " + Codes.describe(type);
    }

    return expected == length
        ? null
        : "its length is "
            + length
            + ", but an ITCH 5.0 "
            + Codes.describe(type)
            + " message has "
            + expected
            + " bytes";
  }
}
