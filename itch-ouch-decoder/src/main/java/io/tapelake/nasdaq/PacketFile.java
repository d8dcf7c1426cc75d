package io.tapelake.nasdaq;

import io.tapelake.events.Origin;
import java.io.IOException;

/** Cuts a pcap or pcapng file into packets. After damage it finds the next record again. */
abstract class PacketFile {
  /** The most that tcpdump captures of one packet. */
  static final int MAX_PACKET = 1 << 18;

  private static final long LAST_SECOND = 9_000_000_000L;

  /** What {@link #next} found. */
  enum Found {
    PACKET,
    DAMAGE,
    CUT_SHORT,
    END
  }

  final Window window;
  final Slice frame = new Slice();
  boolean littleEndian;
  int linkType;
  long nanos = Origin.UNKNOWN;
  long position;

  PacketFile(Window window) {
    this.window = window;
  }

  /** Moves on. The fields then describe the packet, or where the trouble began. */
  abstract Found next() throws IOException;

  /** Whether a record very likely starts at the window's position. */
  abstract boolean isAtRecord() throws IOException;

  final Found passDamage() throws IOException {
    do {
      window.skip(1);
    } while (window.peek(1).length() > 0 && !isAtRecord());
    return Found.DAMAGE;
  }

  /** Ends the file, of which {@code rest} is all that is left. */
  final Found end(Slice rest) {
    window.skip(rest.length());
    return window.position() == position ? Found.END : Found.CUT_SHORT;
  }

  /** A time of zero is what tools write that have none. */
  final void setTime(long seconds, long fractionNanos) {
    boolean known =
        seconds > 86_400 && seconds < LAST_SECOND && fractionNanos < VenueDay.NANOS_PER_SECOND;
    nanos = known ? seconds * VenueDay.NANOS_PER_SECOND + fractionNanos : Origin.UNKNOWN;
  }

  final int u16(Slice bytes, int at) {
    return littleEndian ? bytes.u8(at + 1) << 8 | bytes.u8(at) : bytes.u16(at);
  }

  final long u32(Slice bytes, int at) {
    long value = bytes.u32(at);
    return littleEndian ? Integer.toUnsignedLong(Integer.reverseBytes((int) value)) : value;
  }
}
