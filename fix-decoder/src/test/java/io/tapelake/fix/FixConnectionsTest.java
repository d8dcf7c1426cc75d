package io.tapelake.fix;

import static io.tapelake.events.EventTable.ORDERS;
import static io.tapelake.fix.RunningFeed.ACCEPTOR;
import static io.tapelake.fix.RunningFeed.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Column;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quickfix.ApplicationAdapter;
import quickfix.ConfigError;
import quickfix.Connector;
import quickfix.DefaultMessageFactory;
import quickfix.MemoryStoreFactory;
import quickfix.SLF4JLogFactory;
import quickfix.Session;
import quickfix.SessionID;
import quickfix.SessionSettings;
import quickfix.SocketAcceptor;
import quickfix.SocketInitiator;

/** Both roles against QuickFIX/J, with and without TLS, and settings that cannot be used. */
class FixConnectionsTest {
  private static final String INITIATOR =
      "ConnectionType=initiator\nSocketConnectHost=127.0.0.1\nReconnectInterval=1\nSocketConnectPort=";

  @TempDir private static Path keys;

  private final MemoryGateway gateway = new MemoryGateway();
  private final List<String> heard = new CopyOnWriteArrayList<>();
  @TempDir private Path folder;
  private Connector broker;

  @BeforeAll
  static void generateKeys() throws IOException, InterruptedException {
    List<Process> tools = new ArrayList<>();
    for (String name : List.of("ours", "strangers")) {
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
      command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=" + name));
      command.addAll(List.of("-storepass", "changeit", "-keystore", keys.resolve(name).toString()));
      tools.add(
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(keys.resolve(name + ".log").toFile())
              .start());
    }

    for (Process tool : tools) {
      assertThat(tool.waitFor()).isZero();
    }
  }

  @AfterEach
  void stop() {
    if (broker != null) {
      broker.stop(true);
    }
  }

  @Test
  void connectsWithItsPasswordAndLogsOutWhenStopped() throws Exception {
    String version = "BeginString=FIXT.1.1\nDefaultApplVerID=FIX.5.0SP2\n";
    int port = startBroker(ACCEPTOR + version);
    String own = "\nUsername=desk\nPassword=hunter2\nFileLogPath=logs\n";
    try (RunningFeed feed = new RunningFeed(folder, gateway, INITIATOR + port + own + version)) {
      assertThat(feed.readiness).isEqualTo("connects to FIX at 127.0.0.1:" + port);
      await(() -> gateway.rows(ORDERS).size() == 1);
    }

    assertThat(gateway.column(ORDERS, Column.PROTOCOL)).containsExactly("FIX.5.0SP2");
    assertThat(heard.get(0)).contains("|553=desk|554=hunter2|");
    assertThat(heard.get(heard.size() - 1)).contains("|35=5|");
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains("hunter2"))
            .as("%s", file)
            .isEqualTo(file.endsWith("fix.cfg"));
      }
    }
  }

  @Test
  void acceptsTlsFromATrustedClientOnly() throws Exception {
    String lines = ACCEPTOR + tls("ours", "ours") + "NeedClientAuth=Y\n";
    try (RunningFeed feed = new RunningFeed(folder, gateway, lines)) {
      startBroker(INITIATOR + feed.port() + "\n" + tls("strangers", "ours"));
      await(() -> gateway.said.toString().contains("TLS"));
      assertThat(gateway.count(Column.MESSAGES)).isZero();
      broker.stop(true);

      startBroker(INITIATOR + feed.port() + "\n" + tls("ours", "ours"));
      await(() -> gateway.rows(ORDERS).size() == 1);
      broker.stop(true);
    }

    assertThat(gateway.column(ORDERS, Column.EXEC_ID)).containsExactly("X");
  }

  @Test
  void connectsWithTlsToATrustedServerOnly() throws Exception {
    String lines = INITIATOR + startBroker(ACCEPTOR + tls("ours", "ours")) + "\n";
    try (RunningFeed feed = new RunningFeed(folder, gateway, lines + tls("ours", "strangers"))) {
      await(() -> gateway.said.toString().contains("TLS"));
      assertThat(feed.readiness).startsWith("connects");
      assertThat(heard).isEmpty();
    }

    try (RunningFeed feed = new RunningFeed(folder, gateway, lines + tls("ours", "ours"))) {
      await(() -> gateway.rows(ORDERS).size() == 1);
      assertThat(feed.readiness).startsWith("connects");
      broker.stop(true);
    }

    assertThat(gateway.column(ORDERS, Column.EXEC_ID)).containsExactly("X");
  }

  @Test
  void namesATakenPortAndStartsOnceItIsFree() throws IOException {
    String lines;
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      lines = "ConnectionType=acceptor\nSocketAcceptPort=" + taken.getLocalPort() + "\n";
      assertThat(new RunningFeed(folder, gateway, lines).failure())
          .hasMessageStartingWith("Cannot use the FIX settings in " + folder.resolve("fix.cfg"))
          .hasMessageContaining(":" + taken.getLocalPort());
    }

    try (RunningFeed feed = new RunningFeed(folder, gateway, lines)) {
      assertThat(lines).endsWith("=" + feed.port() + "\n");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ConnectionType=server, needs ConnectionType=acceptor or initiator",
    "ConnectionType=initiator, needs SocketConnectHost",
    "ValidateSequenceNumbers=N, has ValidateSequenceNumbers=N",
    "AcceptorTemplate=Y, is a template",
    "SocketUseSSL=Y, needs SocketKeyStore for TLS",
    "SocketUseSSL=Y;SocketKeyStore=fix.cfg;NeedClientAuth=Y, needs SocketTrustStore",
    "SocketTrustStore=absent, has no file at its SocketTrustStore",
    "Password=${TAPELAKE_NOT_SET}, names a variable that is not set"
  })
  void refusesSettingsWithTheCause(String line, String cause) {
    assertThatThrownBy(() -> RunningFeed.feed(folder, ACCEPTOR + line.replace(';', '\n')))
        .hasMessageStartingWith("Cannot use the FIX settings in")
        .hasMessageContaining(cause);
  }

  private static String tls(String own, String trusted) {
    return """
        SocketUseSSL=Y
        SocketKeyStore=%s
        SocketKeyStorePassword=changeit
        SocketTrustStore=%s
        SocketTrustStorePassword=changeit
        """
        .formatted(keys.resolve(own), keys.resolve(trusted));
  }

  /**
   * Starts a counterparty that sends a fill after each Logon, and returns any port it listens on.
   */
  private int startBroker(String lines) throws ConfigError {
    String text =
        """
        [SESSION]
        BeginString=FIX.4.4
        SenderCompID=BROKER
        TargetCompID=FIRM
        NonStopSession=Y
        HeartBtInt=30
        UseDataDictionary=N
        SocketAcceptAddress=127.0.0.1
        """;
    SessionSettings settings = new SessionSettings((text + lines).lines().toList());
    ApplicationAdapter application =
        new ApplicationAdapter() {
          @Override
          public void fromAdmin(quickfix.Message message, SessionID id) {
            heard.add(Wire.bars(message.toString()));
          }

          @Override
          public void onLogon(SessionID id) {
            quickfix.Message fill = new quickfix.Message();
            fill.getHeader().setString(Tags.MSG_TYPE, "8");
            fill.setString(Tags.EXEC_TYPE, "F");
            fill.setString(Tags.EXEC_ID, "X");
            Session.lookupSession(id).send(fill);
          }
        };
    MemoryStoreFactory store = new MemoryStoreFactory();
    SLF4JLogFactory log = new SLF4JLogFactory(settings);
    DefaultMessageFactory messages = new DefaultMessageFactory();
    if (lines.startsWith(ACCEPTOR)) {
      SocketAcceptor acceptor = new SocketAcceptor(application, store, settings, log, messages);
      this.broker = acceptor;
      acceptor.start();
      return ((InetSocketAddress) acceptor.getEndpoints().iterator().next().getLocalAddress())
          .getPort();
    }

    this.broker = new SocketInitiator(application, store, settings, log, messages);
    broker.start();
    return 0;
  }
}
