package io.tapelake.simulator;

import com.paritytrading.nassau.moldudp64.MoldUDP64DownstreamPacket;
import com.paritytrading.nassau.moldudp64.MoldUDP64RequestServer;
import com.paritytrading.nassau.moldudp64.MoldUDP64Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.PortUnreachableException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Sends MoldUDP64 to a loopback port, and answers requests for what was missed. */
final class MoldOutlet implements Outlet {
  private static final long REQUESTS_OVER_NANOS = 2 * Clock.SECOND;

  private final MessageLog log;
  private final int linePort;
  private final int requestPort;
  private final DatagramChannel line = DatagramChannel.open(StandardProtocolFamily.INET);
  private final DatagramChannel requests = DatagramChannel.open(StandardProtocolFamily.INET);
  private volatile boolean sentAll;
  private volatile long lastActivity;

  /** A port of 0 is any that is free. */
  MoldOutlet(MessageLog log, String session, int linePort, int requestPort) throws IOException {
    this.log = log;
    try (DatagramChannel probe = DatagramChannel.open(StandardProtocolFamily.INET)) {
      this.linePort =
          linePort != 0 ? linePort : probe.bind(Outlet.loopback(0)).socket().getLocalPort();
      this.requestPort = requests.bind(Outlet.loopback(requestPort)).socket().getLocalPort();
      line.connect(Outlet.loopback(this.linePort));
    } catch (IOException e) {
      close();
      throw e;
    }

    Outlet.spawn("mold", () -> send(new MoldUDP64Server(line, session)));
    Outlet.spawn("mold-requests", this::answer);
  }

  @Override
  public boolean isHeard() {
    return true;
  }

  /** UDP has no receipts, so the end is when requests have stopped. */
  @Override
  public boolean isDrained() {
    return sentAll && System.nanoTime() - lastActivity > REQUESTS_OVER_NANOS;
  }

  @Override
  public List<String> settings() {
    return List.of(
        "type=moldudp64",
        "line-a=127.0.0.1:" + linePort,
        "request-server=127.0.0.1:" + requestPort);
  }

  @Override
  public void close() throws IOException {
    try (line;
        requests) {
      this.sentAll = false;
    }
  }

  private void send(MoldUDP64Server server) throws IOException {
    MoldUDP64DownstreamPacket packet = new MoldUDP64DownstreamPacket();
    long next = 1;
    while (line.isOpen()) {
      server.setNextSequenceNumber(Math.toIntExact(next));
      packet.clear();
      while (next <= log.count() && packet.remaining() > ItchWriter.ROOM_FOR_A_MESSAGE) {
        packet.put(log.read(next++));
      }

      try {
        if (packet.messageCount() > 0) {

          server.send(packet);
          this.lastActivity = System.nanoTime();
        } else if (log.endsBefore(next)) {
          server.sendEndOfSession();
          this.sentAll = true;
          LockSupport.parkNanos(200 * Clock.MILLI);
        } else {
          server.keepAlive();
          LockSupport.parkNanos(IDLE_NANOS);
        }
      } catch (PortUnreachableException nobodyListens) {
        // Like a multicast feed, it goes on regardless. A late listener asks for what it missed.
        this.sentAll = log.endsBefore(next);
      }
    }
  }

  private void answer() throws IOException {
    MoldUDP64RequestServer server = new MoldUDP64RequestServer(requests);
    while (requests.isOpen()) {
      try {
        server.serve(this::copy);
      } catch (UncheckedIOException e) {
        throw e.getCause();
      } catch (IOException malformedOrClosed) {
        // A stray datagram must not end the service. If it is closed, the loop ends.
      }
    }
  }

  private int copy(ByteBuffer out, long first, int wanted) {
    this.lastActivity = System.nanoTime();
    int count = 0;
    try {
      while (count < wanted
          && first >= 1
          && first + count <= log.count()
          && out.remaining() > ItchWriter.ROOM_FOR_A_MESSAGE) {
        ByteBuffer message = log.read(first + count++);
        out.putShort((short) message.remaining()).put(message);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return count;
  }
}
