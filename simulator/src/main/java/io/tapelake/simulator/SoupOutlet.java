package io.tapelake.simulator;

import com.paritytrading.nassau.soupbintcp.SoupBinTCP;
import com.paritytrading.nassau.soupbintcp.SoupBinTCPServer;
import com.paritytrading.nassau.soupbintcp.SoupBinTCPServerStatusListener;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A SoupBinTCP server that takes any login, and sends from the number that it asks for. */
final class SoupOutlet implements Outlet {
  private static final int MESSAGES_BETWEEN_READS = 256;

  // Closing at once could reset the connection with the last messages unread.
  private static final long LINGER_NANOS = Clock.SECOND;

  private final MessageLog log;
  private final String protocol;
  private final String session;
  private final ServerSocketChannel server = ServerSocketChannel.open();
  private final int port;
  private volatile boolean heard;
  private volatile boolean drained;
  private volatile long endedAt;

  SoupOutlet(MessageLog log, String protocol, String session, int port) throws IOException {
    this.log = log;
    this.protocol = protocol;
    this.session = session;
    try {
      this.port = server.bind(Outlet.loopback(port)).socket().getLocalPort();
    } catch (IOException e) {
      server.close();
      throw e;
    }

    Outlet.spawn(protocol, this::accept);
  }

  @Override
  public boolean isHeard() {
    return heard;
  }

  @Override
  public boolean isDrained() {
    return drained && System.nanoTime() - endedAt > LINGER_NANOS;
  }

  @Override
  public List<String> settings() {
    return List.of(
        "type=soupbintcp",
        "server=127.0.0.1:" + port,
        "protocol=" + protocol,
        "username=DEMO01",
        "password=any");
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void accept() throws IOException {
    while (server.isOpen()) {
      SocketChannel channel = server.accept();
      Outlet.spawn(protocol, () -> new Connection().serve(channel));
    }
  }

  private final class Connection implements SoupBinTCPServerStatusListener {
    private long next;
    private boolean sentAny;
    private boolean ended;
    private boolean left;

    void serve(SocketChannel channel) throws IOException {
      try (SoupBinTCPServer soup = new SoupBinTCPServer(channel, order -> {}, this)) {
        channel.configureBlocking(false);
        channel.socket().setTcpNoDelay(true);
        while (server.isOpen() && !left && soup.receive() >= 0) {
          if (!send(soup)) {
            soup.keepAlive();
            LockSupport.parkNanos(IDLE_NANOS);
          }
        }
      }
    }

    private boolean send(SoupBinTCPServer soup) throws IOException {
      if (next == 0 || ended || left) {
        return false;
      }

      long first = next;
      while (next <= log.count() && next - first < MESSAGES_BETWEEN_READS) {
        soup.send(log.read(next++));
      }

      // A login that only learns the session's name has had no message, and proves nothing.
      sentAny |= next > first;
      if (sentAny && log.endsBefore(next)) {
        soup.endSession();
        this.ended = true;
        endedAt = System.nanoTime();
        drained = true;
      }

      return next > first;
    }

    @Override
    public void loginRequest(SoupBinTCPServer soup, SoupBinTCP.LoginRequest request)
        throws IOException {
      long wanted = request.getRequestedSequenceNumber();
      this.next = wanted == 0 ? log.count() + 1 : Math.min(wanted, log.count() + 1);
      SoupBinTCP.LoginAccepted accepted = new SoupBinTCP.LoginAccepted();
      accepted.setSession(session);
      accepted.setSequenceNumber(next);
      soup.accept(accepted);
      heard = true;
    }

    @Override
    public void logoutRequest(SoupBinTCPServer soup) {
      this.left = true;
    }

    @Override
    public void heartbeatTimeout(SoupBinTCPServer soup) {
      this.left = true;
    }
  }
}
