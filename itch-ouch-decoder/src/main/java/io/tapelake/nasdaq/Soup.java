package io.tapelake.nasdaq;

import org.jspecify.annotations.Nullable;

/** SoupBinTCP's packets, each of which follows a 2-byte length that counts its type. */
final class Soup {
  static final int SEQUENCED = 'S';
  static final int UNSEQUENCED = 'U';
  static final int LOGIN = 'L';
  static final int LOGIN_ACCEPTED = 'A';
  static final int LOGIN_REJECTED = 'J';
  static final int END_OF_SESSION = 'Z';
  static final int CLIENT_HEARTBEAT = 'R';
  static final int LOGOUT = 'O';
  static final int DEBUG = '+';

  /** Far more than any ITCH or OUCH message, and little enough to notice a lost place. */
  static final int LONGEST = 1024;

  private Soup() {}

  /** What the server says when it accepts a login. */
  record Accepted(String session, long sequence) {
    /** A number that the server has come to. It may name its last message rather than its next. */
    long reached() {
      return sequence > 1 ? sequence + 1 : 1;
    }

    /** Reads a payload of the right length, or gives null. */
    static @Nullable Accepted of(Slice payload) {
      String number = payload.text(10, 20).strip();
      return payload.isPrintable(0, 10) && number.matches("0*[0-9]{1,15}")
          ? new Accepted(payload.text(0, 10).strip(), Long.parseLong(number))
          : null;
    }
  }

  static boolean isPlausible(int length, int type) {
    return switch (type) {
      case SEQUENCED, UNSEQUENCED, DEBUG -> length >= 1 && length <= LONGEST;
      case LOGIN -> length == 47 || length == 52;
      case LOGIN_ACCEPTED -> length == 31;
      case LOGIN_REJECTED -> length == 2;
      case 'H', END_OF_SESSION, CLIENT_HEARTBEAT, LOGOUT -> length == 1;
      default -> false;
    };
  }

  static boolean isFromClient(int type) {
    return type == UNSEQUENCED || type == LOGIN || type == CLIENT_HEARTBEAT || type == LOGOUT;
  }

  static boolean isOuch(int type, Slice message) {
    // OUCH's time has 8 bytes, of which the first 2 are zero where ITCH has its instrument.
    boolean timed = type == UNSEQUENCED || (message.length() > 2 && message.u16(1) == 0);
    return (type == SEQUENCED || type == UNSEQUENCED)
        && timed
        && (OuchVersion.V5_0.fits(type, message) || OuchVersion.V4_2.fits(type, message));
  }

  static boolean isItch(int type, Slice message) {
    return type == SEQUENCED
        && message.length() > 0
        && ItchLengths.of(message.u8(0)) == message.length();
  }
}
