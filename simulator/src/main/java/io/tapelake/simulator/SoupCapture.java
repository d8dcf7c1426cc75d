package io.tapelake.simulator;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Writes one SoupBinTCP connection as a nanosecond pcap of raw IPv4 packets. */
final class SoupCapture {
  // 192.0.2.0/24 is set aside for documentation.
  private static final int[] ADDRESSES = {0xC0000214, 0xC000020A};
  private static final short[] PORTS = {30_000, 8003};
  private static final int CLIENT = 0;
  private static final int SERVER = 1;
  private static final int RECORD_BYTES = 16;
  private static final int HEADER_BYTES = 20;
  private static final int RAW_IP = 101;

  private final OutputStream out;
  private final ByteBuffer buffer = ByteBuffer.allocate(256);
  private final int[] sequences = {1, 1};

  SoupCapture(OutputStream out) {
    this.out = out;
  }

  void login(long epochNanos, String session) throws IOException {
    buffer
        .clear()
        .putInt(0xA1B23C4D)
        .putShort((short) 2)
        .putShort((short) 4)
        .putLong(0)
        .putInt(0xFFFF)
        .putInt(RAW_IP);
    out.write(buffer.array(), 0, buffer.position());
    packet(epochNanos, CLIENT, 'L', ascii("DEMO01%20s%20s".formatted("", "1")));
    packet(epochNanos, SERVER, 'A', ascii("%10s%20s".formatted(session, "1")));
  }

  void request(long epochNanos, ByteBuffer message) throws IOException {
    packet(epochNanos, CLIENT, 'U', message);
  }

  void reply(long epochNanos, ByteBuffer message) throws IOException {
    packet(epochNanos, SERVER, 'S', message);
  }

  void end(long epochNanos) throws IOException {
    packet(epochNanos, SERVER, 'Z', ascii(""));
    out.flush();
  }

  private void packet(long epochNanos, int from, char type, ByteBuffer payload) throws IOException {
    int to = 1 - from;
    int data = 3 + payload.remaining();
    int length = 2 * HEADER_BYTES + data;
    buffer
        .clear()
        .putInt((int) (epochNanos / Clock.SECOND))
        .putInt((int) (epochNanos % Clock.SECOND))
        .putInt(length)
        .putInt(length);
    // Checksums are left at zero, as in a capture on a host that offloads them.
    buffer
        .putShort((short) 0x4500)
        .putShort((short) length)
        .putInt(0x4000)
        .putInt(0x40060000)
        .putInt(ADDRESSES[from])
        .putInt(ADDRESSES[to]);
    buffer
        .putShort(PORTS[from])
        .putShort(PORTS[to])
        .putInt(sequences[from])
        .putInt(sequences[to])
        .putInt(0x5018FFFF)
        .putInt(0);
    buffer.putShort((short) (data - Short.BYTES)).put((byte) type).put(payload);
    sequences[from] += data;
    out.write(buffer.array(), 0, RECORD_BYTES + length);
  }

  private static ByteBuffer ascii(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.US_ASCII));
  }
}
