package io.tapelake.http;

import static io.tapelake.events.EventTable.ORDERS;
import static io.tapelake.http.RunningFeed.TOKEN;
import static io.tapelake.http.RunningFeed.line;
import static io.tapelake.http.RunningFeed.lines;
import static io.tapelake.http.RunningFeed.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import io.tapelake.http.RunningFeed.Answer;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class DoorTest {
  private static final String DESK_TOKEN = "0123456789abcdef-desk";
  private static final byte[] ONE = line(1, "").getBytes(UTF_8);
  private static final String HEAD =
      "POST /v1/channels/oms/events HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n"
          + ("Authorization: Bearer " + TOKEN + "\r\n");

  private final MemoryGateway kafka = new MemoryGateway();

  @Test
  void onlyAKnownTokenGetsInAndOnlyToItsChannels() throws Exception {
    try (RunningFeed feed =
        new RunningFeed(kafka, "token.desk", DESK_TOKEN, "channels.desk", "oms, desk-*")) {
      Answer none = send(HttpRequest.newBuilder(feed.base.resolve("/v1/channels/oms")));

      assertThat(none.status()).isEqualTo(401);
      assertThat(none.headers().firstValue("WWW-Authenticate")).hasValue("Bearer");
      assertThat(status(feed, "oms", "Bearer " + TOKEN + "x")).isEqualTo(401);
      assertThat(status(feed, "oms", "Basic " + TOKEN)).isEqualTo(401);
      assertThat(status(feed, "oms2", "Bearer " + DESK_TOKEN)).isEqualTo(403);
      assertThat(kafka.opened).hasValue(0);
      assertThat(status(feed, "oms:monday", "Bearer " + DESK_TOKEN)).isEqualTo(200);
      assertThat(status(feed, "desk-7", "bearer " + DESK_TOKEN)).isEqualTo(200);
      assertThat(kafka.said).isEmpty();
    }
  }

  @Test
  void wrongRequestsAreToldWhatIsWrong() throws Exception {
    try (RunningFeed feed = new RunningFeed(kafka)) {
      assertThat(send(feed.request("/v2/channels/oms")).status()).isEqualTo(404);
      assertThat(send(feed.append("oms", ONE)).headers().firstValue("Allow")).hasValue("GET");
      assertThat(send(feed.request("/v1/channels/oms/events").DELETE()).status()).isEqualTo(405);
      assertThat(feed.get("A%3EB").text("error")).isEqualTo("bad_channel");
      assertThat(feed.get("a".repeat(65)).text("error")).isEqualTo("bad_channel");
      assertThat(send(feed.append("oms/events?gap=yes", ONE)).text("error")).isEqualTo("bad_query");
      assertThat(
              send(feed.append("oms/events", ONE).setHeader("Content-Type", "text/csv")).status())
          .isEqualTo(415);
      assertThat(send(feed.append("oms/events", ONE).header("Content-Encoding", "gzip")).status())
          .isEqualTo(415);
      assertThat(kafka.opened).hasValue(0);
    }
  }

  @Test
  void aLargeBodyIsRefusedBeforeItIsSent() throws Exception {
    try (RunningFeed feed = new RunningFeed(kafka);
        Socket socket = connect(feed, HEAD + "Content-Length: 99999999999\r\n\r\n")) {
      assertThat(
              new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
          .startsWith("HTTP/1.1 413");
    }
  }

  @Test
  void requestsAreTakenUpToTheirLimits() throws Exception {
    byte[] large = new byte[2 * Limits.BODY_BYTES];
    try (RunningFeed feed = new RunningFeed(kafka, "commit-timeout-ms", "50000")) {
      HttpRequest.Builder chunked =
          feed.request("/v1/channels/oms/events")
              .POST(
                  HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)));

      assertThat(send(chunked).status()).isEqualTo(413);
      assertThat(send(feed.append("oms/events", large)).status()).isEqualTo(413);
      assertThat(feed.post("oms", lines(1, Limits.EVENTS + 1)).text("message"))
          .contains("more than 10000 events");
      assertThat(feed.post("oms", lines(1, Limits.EVENTS)).number("stored")).isEqualTo(10_000);
      assertThat(feed.post("oms", " ".repeat(Limits.BODY_BYTES)).status()).isEqualTo(200);
    }
  }

  @Test
  void sendersAndChannelsAreLimitedUntilOldOnesFallIdle() throws Exception {
    try (RunningFeed feed = new RunningFeed(kafka)) {
      for (int i = 0; i < Limits.SENDERS; i++) {
        assertThat(feed.get("s" + i + ":0").status()).isEqualTo(200);
        assertThat(feed.get("s0:" + i).status()).isEqualTo(200);
      }

      assertThat(feed.get("another").status()).isEqualTo(429);
      assertThat(feed.get("s0:another").status()).isEqualTo(429);
      feed.clock.set("2026-03-11T12:00:00Z");
      assertThat(feed.get("s0:another").status()).isEqualTo(200);
      assertThat(feed.get("another").status()).isEqualTo(200);
    }
  }

  @Test
  void aClientThatStopsInItsHeadersOrBodyIsDropped() throws Exception {
    try (RunningFeed feed = new RunningFeed(kafka, "client-timeout-ms", "200");
        Socket inHeaders = connect(feed, HEAD);
        Socket inBody = connect(feed, HEAD + "Content-Length: 999\r\n\r\n" + line(1, ""))) {
      assertThat(inHeaders.getInputStream().read()).isEqualTo(-1);
      assertThat(inBody.getInputStream().read()).isEqualTo(-1);
      assertThat(kafka.opened).hasValue(0);
    }
  }

  @Test
  void aBodyThatBreaksOffStoresNothing() throws Exception {
    try (RunningFeed feed = new RunningFeed(kafka);
        Socket socket = connect(feed, HEAD + "Content-Length: 999\r\n\r\n" + line(1, ""))) {
      socket.shutdownOutput();

      assertThat(socket.getInputStream().read()).isEqualTo(-1);
      assertThat(kafka.rows(ORDERS)).isEmpty();
    }
  }

  @Test
  void speaksTlsFromAKeyStore(@TempDir Path folder) throws Exception {
    Path store = folder.resolve("server.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process process =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                "password")
            .start();
    assertThat(process.waitFor()).isZero();
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(store.toFile(), "password".toCharArray()));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);

    try (RunningFeed feed =
        new RunningFeed(kafka, "key-store", store.toString(), "key-store-password", "password")) {
      Answer answer =
          send(RunningFeed.client().sslContext(context).build(), feed.append("oms/events", ONE));

      assertThat(feed.base.getScheme()).isEqualTo("https");
      assertThat(answer.number("stored")).isEqualTo(1);
    }

    assertThatThrownBy(() -> run("key-store", store.toString(), "key-store-password", "guessed"))
        .hasMessageContaining("key-store-password", "does not open")
        .hasMessageNotContaining("guessed");
    assertThatThrownBy(() -> run("key-store", keytool)).hasMessageContaining("is not a PKCS #12");
    assertThatThrownBy(() -> run("key-store", "absent")).hasMessageContaining("no readable file");
  }

  @Test
  void aPortInUseIsNamed() throws Exception {
    try (RunningFeed feed = new RunningFeed(kafka)) {
      assertThatThrownBy(() -> run("address", Integer.toString(feed.base.getPort())))
          .isInstanceOf(TapelakeException.class)
          .hasMessageStartingWith("Cannot listen on 127.0.0.1:" + feed.base.getPort());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "token, '', feed.api.token in tapelake.properties: it must be set",
    "token, hunter2, 16 to 1024",
    "token.twin, " + TOKEN + ", another key has the same token",
    "channels, oms:monday, with no colon",
    "channels.nobody, oms, has only the keys",
    "key-store-password, hunter2, feed.api.key-store in tapelake.properties: it must be set",
  })
  void badSettingsAreNamedAndNotQuoted(String key, String value, String cause) {
    assertThatThrownBy(() -> new RunningFeed(kafka, key, value).close())
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContainingAny("hunter2", TOKEN);
  }

  private void run(String... keysAndValues) throws Exception {
    new HttpFeed(RunningFeed.settings(keysAndValues)).run(kafka);
  }

  private static int status(RunningFeed feed, String channel, String authorization) {
    return send(feed.append(channel + "/events", ONE).setHeader("Authorization", authorization))
        .status();
  }

  private static Socket connect(RunningFeed feed, String start) throws Exception {
    Socket socket = new Socket(feed.base.getHost(), feed.base.getPort());
    socket.setSoTimeout(30_000);
    socket.getOutputStream().write(start.getBytes(UTF_8));
    return socket;
  }
}
