package io.tapelake.simulator;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Writes ITCH messages field by field, each after its length. */
final class ItchWriter {
  static final int ROOM_FOR_A_MESSAGE = 64;

  private final OutputStream out;
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
  private int start;
  private long nanos;

  ItchWriter(OutputStream out) {
    this.out = out;
  }

  /** The time of the next message, since midnight. */
  long nanos() {
    return nanos;
  }

  void advanceTo(long nanos) {
    this.nanos = Math.max(this.nanos, nanos);
  }

  ItchWriter begin(char type, int locate) {
    return begin(type, locate, 0);
  }

  ItchWriter begin(char type, int locate, int trackingNumber) {
    this.start = buffer.position();
    buffer
        .putShort((short) 0)
        .put((byte) type)
        .putShort((short) locate)
        .putLong((long) trackingNumber << 48 | nanos);
    return this;
  }

  ItchWriter code(char code) {
    buffer.put((byte) code);
    return this;
  }

  ItchWriter text(String text) {
    for (int i = 0; i < text.length(); i++) {
      code(text.charAt(i));
    }

    return this;
  }

  ItchWriter stock(String symbol) {
    text(symbol);
    for (int i = symbol.length(); i < 8; i++) {
      code(' ');
    }

    return this;
  }

  ItchWriter u32(int value) {
    buffer.putInt(value);
    return this;
  }

  ItchWriter u64(long value) {
    buffer.putLong(value);
    return this;
  }

  void end() throws IOException {
    buffer.putShort(start, (short) (buffer.position() - start - Short.BYTES));
    if (buffer.remaining() < ROOM_FOR_A_MESSAGE) {
      drain();
    }
  }

  void flush() throws IOException {
    drain();
    out.flush();
  }

  private void drain() throws IOException {
    out.write(buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}
