package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.paritytrading.nassau.soupbintcp.SoupBinTCP;
import com.paritytrading.nassau.soupbintcp.SoupBinTCPServer;
import com.paritytrading.nassau.soupbintcp.SoupBinTCPServerStatusListener;
import io.tapelake.events.EventTable;
import io.tapelake.events.live.FeedSettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(40)
class SoupFeedTest {
  private final Store store = new Store();
  private Clock clock = Running.CLOCK;

  @ParameterizedTest
  @CsvSource({"itch, MARKET_DATA", "ouch, ORDERS"})
  void reconnectsAndRestartsGiveTheRowsOfACapture(String protocol, EventTable table)
      throws Exception {
    List<byte[]> messages = protocol.equals("itch") ? Flow.itch(300, 4) : Flow.ouch(50);
    try (Server server = new Server(messages)) {
      Store clean = new Store();
      clean.load(server.capture(true));
      for (int rows = 40; rows < 300; rows += 41) {
        store.failAt = rows;
        try (Running feed = start(server, protocol, "secret")) {
          assertThat(feed.ending.get()).hasMessage("Kafka is gone");
        }
      }

      store.failAt = Integer.MAX_VALUE;
      try (Running feed = start(server, protocol, "secret")) {
        feed.await(() -> store.count(table) == 300);
      }

      assertThat(store.rows(table)).isEqualTo(clean.rows(table));
      assertThat(server.asked).filteredOn(number -> number > 0).isSorted().containsOnlyOnce(1L);
      assertThat(store.load(server.capture(protocol.equals("itch"))).stored()).isZero();
    }

    assertThat(store.gaps()).isEmpty();
    assertThat(store.openSinks).hasValue(0);
  }

  @Test
  void whatTheServerNoLongerHasIsAGapThatACaptureFills() throws Exception {
    try (Server server = new Server(Flow.ouch(5))) {
      server.oldest = 4;
      try (Running feed = start(server, "ouch-5.0", "secret")) {
        feed.await(() -> store.count(EventTable.ORDERS) == 28);
      }

      assertThat(store.gaps()).containsExactly("1-3");
      assertThat(store.load(server.capture(false)).stored()).isEqualTo(2);
    }
  }

  @Test
  void aServerThatResumesTooEarlyDoublesNothing() throws Exception {
    try (Server server = new Server(Flow.ouch(20))) {
      server.rewind = 1;
      try (Running feed = start(server, "ouch", "secret")) {
        feed.await(() -> store.rows(EventTable.ORDERS, "sequence").contains("121"));
      }
    }

    assertThat(store.rows(EventTable.ORDERS, "sequence")).hasSize(120).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({"itch, MARKET_DATA", "ouch, ORDERS"})
  void aRestartDaysLaterStoresNothingAgain(String protocol, EventTable table) throws Exception {
    try (Server server = new Server(protocol.equals("itch") ? Flow.itch(18, 4) : Flow.ouch(3))) {
      try (Running feed = start(server, protocol, "secret")) {
        feed.await(() -> store.count(table) == 18);
      }

      this.clock = Clock.offset(clock, Duration.ofDays(2));
      server.asked.clear();
      try (Running feed = start(server, protocol, "secret")) {
        feed.await(() -> server.asked.size() > 1);
      }

      assertThat(server.asked.get(1)).isEqualTo(server.messages.size() + 1);
    }

    assertThat(store.count(table)).isEqualTo(18);
  }

  @Test
  void aStopBeforeTheServerHasSentAllLeavesAGap() throws Exception {
    try (Server server = new Server(Flow.itch(18, 4))) {
      server.stallsAfter = 10;
      try (Running feed = start(server, "itch", "secret")) {
        feed.await(() -> store.count(EventTable.MARKET_DATA) == 10);
      }
    }

    assertThat(store.gaps()).containsExactly("11-18");
  }

  @Test
  void anOuchServerGivenByNameNeedsAChannel() {
    assertThatThrownBy(() -> start("server=localhost:1", "protocol=ouch", "password=secret"))
        .hasMessageContaining("feed.test.server")
        .hasMessageContaining("name the channel");
  }

  @Test
  void aQuietServerGetsHeartbeatsAndThenANewLogin() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Running feed =
            start(
                "server=" + server.getLocalPort(),
                "protocol=itch",
                "password=secret",
                "timeout-ms=2500");
        Socket first = server.accept()) {
      InputStream in = first.getInputStream();

      assertThat(in.readNBytes(49)).asString().startsWith("\0/LUSER  secret    ");
      assertThat(in.readNBytes(3)).containsExactly(0, 1, 'R');
      server.accept().close();
      assertThat(store.said.get(0)).contains("it has stopped sending heartbeats");
      assertThat(feed.ending).isNotDone();
    }
  }

  @Test
  void aRefusedPasswordIsNotQuoted() throws Exception {
    try (Server server = new Server(List.of());
        Running feed = start(server, "itch", "guess")) {
      assertThat(feed.ending.get())
          .hasMessageContaining("feed.test.password")
          .hasMessageNotContaining("guess");
    }

    assertThatThrownBy(() -> start("server=1", "protocol=itch", "password=much-too-long"))
        .hasMessageContaining("at most 10")
        .hasMessageNotContaining("much");
  }

  private Running start(Server server, String protocol, String password)
      throws InterruptedException {
    return start("server=" + server.port(), "protocol=" + protocol, "password=" + password);
  }

  private Running start(String... keys) throws InterruptedException {
    Stream<String> usual = Stream.of("username=USER", "reconnect-ms=1");
    FeedSettings settings =
        Running.settings(Stream.concat(usual, Stream.of(keys)).toArray(String[]::new));
    SoupFeed feed = new SoupFeed(settings, clock);
    settings.requireAllUsed();
    return new Running(feed, store);
  }

  /** Nassau's server, which hangs up after every 23 messages. */
  private static final class Server implements SoupBinTCPServerStatusListener, AutoCloseable {
    final List<Long> asked = new CopyOnWriteArrayList<>();
    volatile long oldest = 1;
    volatile long rewind;
    volatile long stallsAfter = Long.MAX_VALUE;

    private final List<byte[]> messages;
    private final ServerSocketChannel listener =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

    Server(List<byte[]> messages) throws IOException {
      this.messages = messages;
      new Thread(this::serve).start();
    }

    int port() {
      return listener.socket().getLocalPort();
    }

    byte[] capture(boolean withLogin) {
      Packets capture = new Packets();
      capture.serverAddress = 0x7F000001;
      capture.serverPort = port();
      if (withLogin) {
        capture.server(Packets.accepted("DAY", 1));
      }

      messages.forEach(capture::out);
      return capture.pcap();
    }

    @Override
    public void loginRequest(SoupBinTCPServer session, SoupBinTCP.LoginRequest request)
        throws IOException {
      if (!request.getPassword().strip().equals("secret")) {
        SoupBinTCP.LoginRejected rejected = new SoupBinTCP.LoginRejected();
        rejected.setRejectReasonCode((byte) 'A');
        session.reject(rejected);
        return;
      }

      long wanted = request.getRequestedSequenceNumber();
      long first = wanted == 0 ? messages.size() + 1 : Math.max(wanted - rewind, oldest);
      asked.add(wanted);
      SoupBinTCP.LoginAccepted accepted = new SoupBinTCP.LoginAccepted();
      accepted.setSession("DAY");
      accepted.setSequenceNumber(first);
      session.accept(accepted);
      for (long number = first; number <= Math.min(messages.size(), stallsAfter); number++) {
        session.send(ByteBuffer.wrap(messages.get((int) number - 1)));
        if (number % 23 == 0 && number >= wanted) {
          throw new IOException("Hanging up");
        }
      }
    }

    @Override
    public void logoutRequest(SoupBinTCPServer session) {}

    @Override
    public void heartbeatTimeout(SoupBinTCPServer session) {}

    @Override
    public void close() throws IOException {
      listener.close();
    }

    private void serve() {
      while (listener.isOpen()) {
        try (SoupBinTCPServer session =
            new SoupBinTCPServer(listener.accept(), message -> {}, this)) {
          while (session.receive() >= 0) {
            session.keepAlive();
          }
        } catch (IOException hungUp) {
          // The client comes back, unless the test is over.
        }
      }
    }
  }
}
