package io.tapelake.nasdaq;

import org.jspecify.annotations.Nullable;

/** One MoldUDP64 packet, whose messages can be walked once. */
final class MoldPacket {
  static final int HEADER = 20;
  static final int SESSION_BYTES = 10;
  static final int END_OF_SESSION = 0xFFFF;

  // No session comes near this, and believing such a number would make a gap of all that follows.
  private static final long MAX_SEQUENCE = 1L << 40;

  private final Slice bytes;
  private final Slice message = new Slice();
  private final int count;
  private final int readable;
  private final boolean intact;
  private final boolean hasItch;
  private int walked;
  private int at = HEADER;

  private MoldPacket(Slice bytes) {
    this.bytes = bytes;
    this.count = bytes.u16(18) == END_OF_SESSION ? 0 : bytes.u16(18);
    int whole = 0;
    int leadingItch = 0;
    boolean anyItch = false;
    int end = HEADER;
    while (whole < count
        && end + 2 <= bytes.length()
        && end + 2 + bytes.u16(end) <= bytes.length()) {
      int length = bytes.u16(end);
      boolean itch = length > 0 && ItchLengths.of(bytes.u8(end + 2)) == length;
      leadingItch += itch && leadingItch == whole ? 1 : 0;
      anyItch |= itch;
      whole++;
      end += 2 + length;
    }

    this.intact = whole == count && end == bytes.length();

    // After a wrong length, a block is only noise and must not take a message's number.
    this.readable = intact ? whole : leadingItch;
    this.hasItch = intact ? anyItch : leadingItch > 0;
  }

  /** The packet, or null if these bytes do not start like one. */
  static @Nullable MoldPacket of(Slice bytes) {
    if (bytes.length() < HEADER || bytes.u64(10) < 0 || bytes.u64(10) > MAX_SEQUENCE) {
      return null;
    }

    boolean zeros = bytes.u64(0) == 0 && bytes.u16(8) == 0;
    return zeros || bytes.isPrintable(0, SESSION_BYTES) ? new MoldPacket(bytes) : null;
  }

  /** The session without padding, which is empty if it is all zero. */
  String session() {
    return bytes.u8(0) == 0 ? "" : bytes.text(0, SESSION_BYTES).strip();
  }

  /** Numbers start at 1. Tools that wrap messages in made-up packets write 0. */
  boolean isNumbered() {
    return sequence() > 0;
  }

  long sequence() {
    return bytes.u64(10);
  }

  /** The number that follows this packet. Heartbeats and the session's end advance nothing. */
  long nextSequence() {
    return sequence() + readable;
  }

  /** Whether it is a heartbeat or the session's end. */
  boolean isUpkeep() {
    return intact && count == 0;
  }

  boolean endsSession() {
    return intact && bytes.u16(18) == END_OF_SESSION;
  }

  /** Whether it asks for messages, rather than carries them. */
  boolean isRequest() {
    return count > 0 && bytes.length() == HEADER;
  }

  boolean isIntact() {
    return intact;
  }

  boolean hasItch() {
    return hasItch;
  }

  /** Why a packet is not intact, or has no ITCH. */
  String fault() {
    if (!intact) {
      return "its "
          + bytes.length()
          + " bytes do not hold the "
          + count
          + " messages that it counts";
    }

    return "its first message is no ITCH 5.0: "
        + ItchLengths.fault(new Slice().wrap(bytes, HEADER + 2, bytes.u16(HEADER)));
  }

  /** The next readable message, valid until the next call, or null. */
  @Nullable Slice next() {
    if (walked == readable) {
      return null;
    }

    walked++;
    message.wrap(bytes, at + 2, bytes.u16(at));
    at += 2 + message.length();
    return message;
  }
}
