package io.tapelake.nasdaq;

import java.io.IOException;

/** The classic capture format, in either byte order, with microseconds or nanoseconds. */
final class Pcap extends PacketFile {
  private static final int FILE_HEADER = 24;
  private static final int HEADER = 16;
  private static final long DAY_SECONDS = 86_400;

  private long nanosPerTick;
  private long latestSeconds = -1;

  Pcap(Window window) {
    super(window);
  }

  @Override
  Found next() throws IOException {
    position = window.position();
    if (position == 0) {
      Slice header = window.peek(FILE_HEADER);
      if (header.length() < FILE_HEADER) {
        return end(header);
      }

      littleEndian = header.u8(0) != 0xA1;
      nanosPerTick = u32(header, 0) == 0xA1B23C4DL ? 1 : 1000;
      linkType = (int) u32(header, 20) & 0xFFFF;
      window.skip(FILE_HEADER);
      position = FILE_HEADER;
    }

    Slice record = window.peek(HEADER);
    if (record.length() < HEADER) {
      return end(record);
    } else if (!isPlausible(record)) {
      return passDamage();
    }

    int length = (int) u32(record, 8);
    record = window.peek(HEADER + length);
    if (record.length() < HEADER + length) {
      return end(record);
    }

    latestSeconds = u32(record, 0);
    setTime(latestSeconds, u32(record, 4) * nanosPerTick);
    frame.wrap(record, HEADER, length);
    window.skip(HEADER + length);
    return Found.PACKET;
  }

  @Override
  boolean isAtRecord() throws IOException {
    Slice record = window.peek(HEADER);
    return record.length() == HEADER
        && isPlausible(record)
        && u32(record, 8) >= 20
        && u32(record, 12) <= MAX_PACKET
        && u32(record, 4) * nanosPerTick < VenueDay.NANOS_PER_SECOND
        && (latestSeconds < 0
            ? u32(record, 8) == u32(record, 12)
            : Math.abs(u32(record, 0) - latestSeconds) < DAY_SECONDS);
  }

  private boolean isPlausible(Slice record) {
    long captured = u32(record, 8);
    return captured > 0 && captured <= MAX_PACKET && captured <= u32(record, 12);
  }
}
