package io.tapelake.queries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsoleClientTest {
  private static final String TABLE =
      """
      {"columns":[{"name":"ns","kind":"NUMBER"},{"name":"raw","kind":"BYTES"},{"name":"id","kind":"OTHER"}],
       "notes":["A note."],"rows":[{"ns":"1772461800000000001","raw":"Af8=","id":"007"}]}""";

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<Map<String, Object>> rows = new ArrayList<>();
  private HttpServer server;
  private ConsoleClient client;
  private volatile int status = 200;
  private volatile String answer = TABLE;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestURI().toString());
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          exchange.sendResponseHeaders(status, 0);
          exchange.getResponseBody().write(answer.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    client =
        new ConsoleClient(
            URI.create("http://127.0.0.1:" + server.getAddress().getPort()), "a", "b");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void valuesKeepTheirTypesAndTextStaysTextInTheAddress() {
    JsonNode head =
        client.call("changes", "a/../b").with("to", "1+1 &x=").rows(new NamedRows(rows::add));

    assertThat(requests).containsExactly("/v1/changes/a%2F..%2Fb?to=1%2B1%20%26x%3D");
    assertThat(head.path("notes")).hasToString("[\"A note.\"]");
    assertThat(rows)
        .containsExactly(
            Map.of(
                "ns",
                new BigDecimal("1772461800000000001"),
                "raw",
                ByteBuffer.wrap(new byte[] {1, -1}),
                "id",
                "007"));
  }

  @Test
  void aTableThatIsCutAnywhereFails() {
    for (int length = 0; length < TABLE.length() - 1; length += 7) {
      answer = TABLE.substring(0, length);
      assertThatThrownBy(() -> client.call("tca").rows(new NamedRows(rows::add)))
          .hasMessageContaining("cut short");
    }
  }

  @Test
  void followsNoRedirect() {
    status = 307;

    assertThatThrownBy(() -> client.call("tca").get()).hasMessageContaining("status 307");
    assertThat(requests).containsExactly("/v1/tca");
  }

  // The constructor opens no connection.
  @Test
  void plainHttpIsOnlyForLoopback() {
    for (String host : List.of("console.invalid", "127.0.0.1.invalid", "localhost.invalid")) {
      assertThatThrownBy(() -> new ConsoleClient(URI.create("http://" + host), "a", "b"))
          .hasMessageContaining("Cannot send a password to " + host + " over plain HTTP");
    }
  }
}
