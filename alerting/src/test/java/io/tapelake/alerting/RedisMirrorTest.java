package io.tapelake.alerting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class RedisMirrorTest {
  @Test
  void afterAnOutageRedisIsGivenTheLatestOfEveryKey() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        RedisMirror mirror = new RedisMirror("redis://127.0.0.1:" + server.getLocalPort(), "h")) {
      mirror.put("a", "1");
      assertThat(serveOneWrite(server)).containsExactly("HSET", "h", "a", "1");

      mirror.put("b", "2");
      mirror.put("b", "3");

      assertThat(serveOneWrite(server)).containsExactlyInAnyOrder("HSET", "h", "a", "1", "b", "3");
    }
  }

  @Test
  void anAddressNeedsItsSchemeAndPort() {
    assertThat(
            List.of(
                "redis://h:1",
                "rediss://u:p@h:1/2",
                "h:1",
                "redis://h",
                "redis://a b:1",
                "redis://p@h:1",
                "redis://h:1/db0"))
        .filteredOn(RedisMirror::isAddress)
        .containsExactly("redis://h:1", "rediss://u:p@h:1/2");
  }

  /** Speaks just enough of Redis's protocol, and then hangs up. */
  private static List<String> serveOneWrite(ServerSocket server) throws IOException {
    try (Socket client = server.accept()) {
      BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      while (true) {
        List<String> words = new ArrayList<>();
        for (int left = Integer.parseInt(in.readLine().substring(1)); left > 0; left--) {
          in.readLine();
          words.add(in.readLine());
        }

        boolean isWrite = words.get(0).equals("HSET");
        client.getOutputStream().write((isWrite ? ":1\r\n" : "+OK\r\n").getBytes(UTF_8));
        if (isWrite) {
          return words;
        }
      }
    }
  }
}
