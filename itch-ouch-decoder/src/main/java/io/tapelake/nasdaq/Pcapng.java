package io.tapelake.nasdaq;

import io.tapelake.events.Origin;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The block-based capture format. Each section has its own byte order and interfaces. */
final class Pcapng extends PacketFile {
  private static final long SECTION = 0x0A0D0D0AL;
  private static final long INTERFACE = 1;
  private static final long OLD_PACKET = 2;
  private static final long SIMPLE_PACKET = 3;
  private static final long PACKET = 6;
  private static final long BYTE_ORDER = 0x1A2B3C4DL;
  private static final int SHORTEST = 12;
  private static final int RESOLUTION = 9;
  private static final int OFFSET = 14;
  private static final int MAX_INTERFACES = 4096;

  private final List<Interface> interfaces = new ArrayList<>();

  private record Interface(int linkType, long ticksPerSecond, long offsetSeconds) {}

  Pcapng(Window window) {
    super(window);
  }

  @Override
  Found next() throws IOException {
    while (true) {
      position = window.position();
      Slice block = window.peek(SHORTEST);
      if (block.length() < SHORTEST) {
        return end(block);
      }

      if (block.u32(0) == SECTION) {
        littleEndian = block.u32(8) != BYTE_ORDER;
        interfaces.clear();
      }

      long type = u32(block, 0);
      long length = u32(block, 4);
      if (!isPlausible(length)) {
        return passDamage();
      }

      block = window.peek((int) length);
      if (block.length() < length) {
        return end(block);
      } else if (u32(block, block.length() - 4) != length) {
        return passDamage();
      }

      window.skip(block.length());
      if (type == PACKET || type == OLD_PACKET || type == SIMPLE_PACKET) {
        return packet(type, block) ? Found.PACKET : Found.DAMAGE;
      } else if (type == INTERFACE && length >= 20 && interfaces.size() < MAX_INTERFACES) {
        interfaces.add(describe(block));
      }
    }
  }

  @Override
  boolean isAtRecord() throws IOException {
    Slice block = window.peek(SHORTEST);
    if (block.length() < SHORTEST) {
      return false;
    }

    long length = u32(block, 4);
    if ((u32(block, 0) != PACKET && block.u32(0) != SECTION) || !isPlausible(length)) {
      return false;
    }

    block = window.peek((int) length);
    return block.length() == length && u32(block, block.length() - 4) == length;
  }

  // Half the window, so that looking ahead from byte after byte seldom has to move it.
  private static boolean isPlausible(long length) {
    return length >= SHORTEST && length % 4 == 0 && length <= MAX_PACKET + 4096;
  }

  private boolean packet(long type, Slice block) {
    int start = type == SIMPLE_PACKET ? 12 : 28;
    int room = block.length() - start - 4;
    if (room < 0) {
      return false;
    }

    long number = type == PACKET ? u32(block, 8) : u16(block, 8);
    number = type == SIMPLE_PACKET ? 0 : number;
    long length = type == SIMPLE_PACKET ? Math.min(u32(block, 8), room) : u32(block, 20);
    if (number >= interfaces.size() || length > room) {
      return false;
    }

    Interface from = interfaces.get((int) number);
    nanos = Origin.UNKNOWN;
    if (type != SIMPLE_PACKET && from.ticksPerSecond() > 0) {
      long ticks = u32(block, 12) << 32 | u32(block, 16);
      long perSecond = from.ticksPerSecond();
      long fraction = Long.remainderUnsigned(ticks, perSecond);
      setTime(
          Long.divideUnsigned(ticks, perSecond) + from.offsetSeconds(),
          perSecond <= 1L << 32
              ? fraction * VenueDay.NANOS_PER_SECOND / perSecond
              : BigDecimal.valueOf(fraction)
                  .movePointRight(9)
                  .divideToIntegralValue(BigDecimal.valueOf(perSecond))
                  .longValue());
    }

    linkType = from.linkType();
    frame.wrap(block, start, (int) length);
    return true;
  }

  private Interface describe(Slice block) {
    long ticksPerSecond = 1_000_000;
    long offset = 0;
    int end = block.length() - 4;
    for (int at = 16; at + 4 <= end && u16(block, at) != 0; ) {
      int size = u16(block, at + 2);
      if (at + 4 + size > end) {
        break;
      } else if (u16(block, at) == RESOLUTION && size == 1) {
        ticksPerSecond = ticksPerSecond(block.u8(at + 4));
      } else if (u16(block, at) == OFFSET && size == 8) {
        offset = littleEndian ? Long.reverseBytes(block.u64(at + 4)) : block.u64(at + 4);
      }

      at += 4 + (size + 3) / 4 * 4;
    }

    return new Interface(u16(block, 8), ticksPerSecond, offset);
  }

  /** A power of 10, or of 2 if the top bit is set. Zero if it does not fit. */
  private static long ticksPerSecond(int resolution) {
    if (resolution >= 0x80) {
      return resolution - 0x80 < 63 ? 1L << (resolution - 0x80) : 0;
    }

    return resolution <= 18 ? BigDecimal.TEN.pow(resolution).longValueExact() : 0;
  }
}
