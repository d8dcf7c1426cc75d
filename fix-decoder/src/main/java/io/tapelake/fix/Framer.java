package io.tapelake.fix;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection's bytes into pieces. Every byte is in exactly one, and the pieces are the same
 * however reads were split. Not thread-safe.
 */
final class Framer {
  private static final int TRAILER_BYTES = "10=000|".length();
  private static final int WINDOW = MessageParser.MAX_BYTES + Syntax.MAX_START_BYTES;
  private static final int MAX_LENGTH_DIGITS = 9;
  private static final int UNFRAMED = -1;
  private static final int UNDECIDED = 0;

  enum Kind {
    /** A message whose trailer is where its BodyLength says. */
    FRAMED,
    /** Anything else, up to the next message. */
    LOOSE,
    /** As many bytes as a message may have, with no end among them. */
    OVERSIZED
  }

  @SuppressWarnings("ArrayRecordComponent") // The piece is the array's only owner.
  record Piece(Kind kind, byte[] bytes) {}

  private byte[] bytes = new byte[4096];
  private int start;
  private int end;
  private int searched;

  void add(byte[] more) {
    if (end + more.length > bytes.length) {
      int needed = end - start + more.length;
      byte[] target = 2 * needed > bytes.length ? new byte[2 * needed] : bytes;
      System.arraycopy(bytes, start, target, 0, end - start);
      this.bytes = target;
      end -= start;
      this.start = 0;
    }

    System.arraycopy(more, 0, bytes, end, more.length);
    end += more.length;
  }

  /** The next piece, or null until more bytes have come. */
  @Nullable Piece next() {
    int length = framedLength();
    if (length != UNFRAMED) {
      return length == UNDECIDED ? null : take(Kind.FRAMED, length);
    }

    int limit = Math.min(end - start, MessageParser.MAX_BYTES + 1);
    for (int at = Math.max(searched, 1); at < limit; at++) {
      if (lengthField(start + at) > 0) {
        return take(Kind.LOOSE, at);
      }
    }

    // The last bytes may be the first of a message.
    this.searched = Math.max(limit - Syntax.MAX_START_BYTES, 0);
    return end - start >= WINDOW ? take(Kind.OVERSIZED, MessageParser.MAX_BYTES) : null;
  }

  /** How many bytes are in no piece yet. */
  int waiting() {
    return end - start;
  }

  /** What is left when the connection has ended. */
  Piece rest() {
    return take(Kind.LOOSE, end - start);
  }

  private int framedLength() {
    int digits = lengthField(start);
    if (digits < 0) {
      return UNFRAMED;
    }

    int at = digits;
    while (at < end && at - digits < MAX_LENGTH_DIGITS && Syntax.isDigit(bytes[at])) {
      at++;
    }

    if (at == end) {
      return UNDECIDED;
    }

    long body = bytes[at] == Syntax.SOH ? Syntax.number(bytes, digits, at) : -1;
    long length = at + 1 - start + body + TRAILER_BYTES;
    if (body < 0 || length > MessageParser.MAX_BYTES) {
      return UNFRAMED;
    }

    if (length > end - start) {
      return UNDECIDED;
    }

    int last = start + (int) length - 1;
    boolean framed =
        Syntax.has(bytes, last - TRAILER_BYTES, end, "\00110=") && bytes[last] == Syntax.SOH;
    return framed ? (int) length : UNFRAMED;
  }

  /** Where the digits of BodyLength begin in the message that starts here, or -1. */
  private int lengthField(int at) {
    int version = Syntax.versionEnd(bytes, at, end);
    return version > 0 && Syntax.has(bytes, version, end, "\0019=") ? version + 3 : -1;
  }

  private Piece take(Kind kind, int length) {
    Piece piece = new Piece(kind, Arrays.copyOfRange(bytes, start, start + length));
    start += length;
    this.searched = 0;
    return piece;
  }
}
