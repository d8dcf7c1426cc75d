package io.tapelake.nasdaq;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;

/**
 * Cuts a BinaryFILE of ITCH into messages, each of which follows its 2-byte length. After a wrong
 * length it finds the next message again, and every byte that it passes over is reported.
 */
final class BinaryFile {
  private static final int PREFIX = 2;
  private static final int LONGEST_FRAME = PREFIX + 0xFFFF;

  // So many well-formed frames in a row are no accident.
  private static final int RUN = 3;
  private static final int RUN_BYTES = RUN * (PREFIX + ItchLengths.LONGEST);
  private static final int FRAMES_SAMPLED = 100;

  /** What {@link #next} found. */
  enum Frame {
    MESSAGE,
    /** A message whose length is given as zero, as some tools write every message. */
    MESSAGE_WITHOUT_LENGTH,
    UNREADABLE,
    CUT_SHORT,
    END
  }

  private final Window window;
  private final Slice bytes = new Slice();
  private long position;
  private String fault = "";
  private boolean lengthsAreGiven;

  BinaryFile(Window window) {
    this.window = window;
  }

  /** Whether most of the first frames are ITCH messages. */
  static boolean recognizes(byte[] head) {
    BinaryFile file = new BinaryFile(new Window(new ByteArrayInputStream(head)));
    int score = 0;
    try {
      for (int i = 0; i < FRAMES_SAMPLED; i++) {
        score +=
            switch (file.next()) {
              case MESSAGE, MESSAGE_WITHOUT_LENGTH -> 1;
              case UNREADABLE -> -1;
              case CUT_SHORT, END -> 0;
            };
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }

    return score > 0;
  }

  Frame next() throws IOException {
    position = window.position();
    Slice ahead = window.peek(PREFIX + ItchLengths.LONGEST);
    if (ahead.length() > PREFIX) {
      int length = ahead.u16(0);
      if (length != 0
          && length == ItchLengths.of(ahead.u8(PREFIX))
          && PREFIX + length <= ahead.length()) {
        lengthsAreGiven = true;
        return take(ahead, PREFIX, length, Frame.MESSAGE);
      }
    }

    return irregular(window.peek(LONGEST_FRAME + RUN_BYTES));
  }

  /** A message without its length, or all the bytes of anything else. Valid until {@link #next}. */
  Slice bytes() {
    return bytes;
  }

  /** The offset of the frame, and so of the message's length. */
  long position() {
    return position;
  }

  /** Why the frame is unreadable or cut short. */
  String fault() {
    return fault;
  }

  private Frame irregular(Slice ahead) {
    int available = ahead.length();
    if (available == 0 || (available == PREFIX && ahead.u16(0) == 0)) {
      return take(ahead, 0, available, Frame.END);
    }

    if (available <= PREFIX) {
      return cutShort(ahead);
    }

    int stated = ahead.u16(0);
    int expected = ItchLengths.of(ahead.u8(PREFIX));
    if (expected != 0 && (stated == expected || stated == 0) && PREFIX + expected > available) {
      return cutShort(ahead);
    }

    if (stated == 0 && expected != 0 && (!lengthsAreGiven || startsRun(ahead, 0, true))) {
      lengthsAreGiven = false;
      return take(ahead, PREFIX, expected, Frame.MESSAGE_WITHOUT_LENGTH);
    }

    int extent = stated == 0 ? Math.min(LONGEST_FRAME, available) : PREFIX + stated;
    for (int at = 1; at < Math.min(extent, available); at++) {
      if (startsRun(ahead, at, !lengthsAreGiven)) {
        extent = at;
      }
    }

    if (extent > available) {
      return cutShort(ahead);
    }

    fault =
        stated == 0
            ? "a length of zero ends the session, but the file goes on"
            : Objects.requireNonNull(ItchLengths.fault(ahead.u8(PREFIX), stated));
    return take(ahead, 0, extent, Frame.UNREADABLE);
  }

  private static boolean startsRun(Slice ahead, int start, boolean zeroAllowed) {
    int at = start;
    for (int frame = 0; frame < RUN; frame++) {
      if (at + PREFIX >= ahead.length()) {
        return frame > 0;
      }

      int stated = ahead.u16(at);
      int expected = ItchLengths.of(ahead.u8(at + PREFIX));
      if (expected == 0 || (stated != expected && !(stated == 0 && zeroAllowed))) {
        // What follows one good frame may be an unknown type, which still has a short length.
        return frame > 0 && ahead.u16(start) != 0 && stated > 0 && stated <= 0xFF;
      }

      at += PREFIX + expected;
      if (at > ahead.length()) {
        return frame > 0;
      }
    }

    return true;
  }

  private Frame cutShort(Slice ahead) {
    fault =
        "the file ends " + ahead.length() + (ahead.length() == 1 ? " byte" : " bytes") + " into it";
    return take(ahead, 0, ahead.length(), Frame.CUT_SHORT);
  }

  private Frame take(Slice ahead, int at, int length, Frame frame) {
    bytes.wrap(ahead, at, length);
    window.skip(at + length);
    return frame;
  }
}
