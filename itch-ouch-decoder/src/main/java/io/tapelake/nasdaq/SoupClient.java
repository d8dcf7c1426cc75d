package io.tapelake.nasdaq;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** One SoupBinTCP connection, which keeps itself alive. It never sends an order. */
final class SoupClient implements AutoCloseable {
  /** What {@link #poll} gives when no whole packet has come. */
  static final int NOTHING = -1;

  private static final long HEARTBEAT_NANOS = VenueDay.NANOS_PER_SECOND;
  private static final int WAIT_MILLIS = 50;

  private final Socket socket = new Socket();
  private final byte[] buffer = new byte[1 << 17];
  private final Slice bytes = Slice.of(buffer);
  private final Slice payload = new Slice();
  private final long timeoutNanos;
  private int start;
  private int end;
  private long heard;
  private long sent;

  SoupClient(Duration timeout) {
    this.timeoutNanos = timeout.toNanos();
  }

  /**
   * Connects and sends the login.
   *
   * @param session empty for the current one
   * @param sequence the first message wanted, or 0 for only new ones
   */
  void login(InetSocketAddress server, String user, String password, String session, long sequence)
      throws IOException {
    socket.connect(server, (int) Math.min(TimeUnit.NANOSECONDS.toMillis(timeoutNanos), 5000));
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(WAIT_MILLIS);
    heard = System.nanoTime();
    send(
        Soup.LOGIN,
        String.format(Locale.ROOT, "%-6s%-10s%10s%20d", user, password, session, sequence));
  }

  /** Whether {@link #poll} can go on without waiting. */
  boolean hasInput() throws IOException {
    return hasPacket() || socket.getInputStream().available() > 0;
  }

  /** Waits briefly for a packet, and gives its type. */
  int poll() throws IOException {
    if (!hasPacket()) {
      fill();
    }

    if (System.nanoTime() - sent > HEARTBEAT_NANOS) {
      send(Soup.CLIENT_HEARTBEAT, "");
    }

    if (!hasPacket()) {
      return NOTHING;
    }

    int length = bytes.u16(start);
    int type = length == 0 ? 0 : bytes.u8(start + 2);
    boolean anyLength = type == Soup.SEQUENCED || type == Soup.DEBUG;
    if (!anyLength && (!Soup.isPlausible(length, type) || Soup.isFromClient(type))) {
      throw new IOException(
          "it sent a packet of type "
              + Codes.describe(type)
              + " and length "
              + length
              + ", which no SoupBinTCP server does");
    }

    payload.wrap(bytes, start + 3, length - 1);
    start += 2 + length;
    return type;
  }

  /** The last packet after its type. Valid until the next {@link #poll}. */
  Slice payload() {
    return payload;
  }

  @Override
  public void close() throws IOException {
    try (socket) {
      if (socket.isConnected()) {
        send(Soup.LOGOUT, "");
      }
    } catch (IOException alreadyGone) {
      // The logout is only a courtesy.
    }
  }

  private boolean hasPacket() {
    return end - start >= 2 && end - start >= 2 + bytes.u16(start);
  }

  private void fill() throws IOException {
    System.arraycopy(buffer, start, buffer, 0, end - start);
    end -= start;
    start = 0;
    try {
      int count = socket.getInputStream().read(buffer, end, buffer.length - end);
      if (count < 0) {
        throw new EOFException("it closed the connection");
      }

      end += count;
      heard = System.nanoTime();
    } catch (SocketTimeoutException quiet) {
      if (System.nanoTime() - heard > timeoutNanos) {
        throw new IOException("it has stopped sending heartbeats", quiet);
      }
    }
  }

  private void send(int type, String text) throws IOException {
    ByteBuffer packet = ByteBuffer.allocate(3 + text.length());
    packet.putShort((short) (1 + text.length())).put((byte) type);
    socket.getOutputStream().write(packet.put(text.getBytes(StandardCharsets.US_ASCII)).array());
    sent = System.nanoTime();
  }
}
