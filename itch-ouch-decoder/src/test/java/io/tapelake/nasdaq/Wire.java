package io.tapelake.nasdaq;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** Writes messages field by field. */
final class Wire {
  static final long OPEN = 34_200_000_000_000L;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  static Wire itch(char type) {
    return itch(type, 7, OPEN);
  }

  static Wire itch(char type, int locate, long nanos) {
    return new Wire().u(1, type).u(2, locate).u(2, 0).u(6, nanos);
  }

  static byte[] add(long reference, char side, long shares, String stock, long price) {
    return itch('A').u(8, reference).u(1, side).u(4, shares).text(8, stock).u(4, price).bytes();
  }

  static byte[] execute(long reference, long shares, long match) {
    return itch('E').u(8, reference).u(4, shares).u(8, match).bytes();
  }

  static byte[] delete(long reference) {
    return itch('D').u(8, reference).bytes();
  }

  static byte[] replace(long reference, long newReference, long shares, long price) {
    return itch('U').u(8, reference).u(8, newReference).u(4, shares).u(4, price).bytes();
  }

  /** Each message after its length. */
  static byte[] framed(byte[]... messages) {
    Wire wire = new Wire();
    for (byte[] message : messages) {
      wire.u(2, message.length).raw(message);
    }

    return wire.bytes();
  }

  static byte[] join(byte[]... parts) {
    Wire wire = new Wire();
    Stream.of(parts).forEach(wire::raw);
    return wire.bytes();
  }

  Wire u(int size, long value) {
    for (int i = size - 1; i >= 0; i--) {
      out.write((int) (value >>> (8 * i)));
    }

    return this;
  }

  Wire text(String text) {
    return raw(text.getBytes(StandardCharsets.ISO_8859_1));
  }

  Wire text(int size, String text) {
    return text(text + " ".repeat(size - text.length()));
  }

  Wire raw(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  byte[] bytes() {
    return out.toByteArray();
  }
}
