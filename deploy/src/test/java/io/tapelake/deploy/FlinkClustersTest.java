package io.tapelake.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlinkClustersTest {
  @TempDir Path home;

  @Test
  void eachJobIsLookedForInEveryCluster() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    String job = "{'jobs':[{'jid':'1','name':'tapelake-%s','state':'%s'}]}";
    serve(server, "/a/jobs/overview", job.formatted("archive", "RUNNING"));
    serve(server, "/b/jobs/overview", job.formatted("derive", "RUNNING"));
    serve(server, "/c/jobs/overview", job.formatted("live", "RUNNING"));
    serve(server, "/d/jobs/overview", job.formatted("live", "RESTARTING"));
    serve(server, "/d/jobs/1/exceptions", "{'exceptionHistory':{'entries':[{'stacktrace':'Oh'}]}}");
    server.start();
    try {
      String at = "http://127.0.0.1:" + server.getAddress().getPort();
      assertThat(state("@/a, @/b/,@/c".replace("@", at))).isEqualTo(Probes.RUNNING);
      assertThat(state("@/a,@/b".replace("@", at))).isEqualTo("live job not started");
      assertThat(state("@/a,@/b,@/d".replace("@", at))).isEqualTo("live job failing: Oh");
      assertThatThrownBy(() -> state(at + ",,")).hasMessageContaining("it is not a list");
    } finally {
      server.stop(0);
    }
  }

  private String state(String url) throws IOException {
    Files.writeString(home.resolve("tapelake.properties"), "flink.url=" + url);
    return new Probes(Home.at(home).settings()).state(Service.FLINK);
  }

  private static void serve(HttpServer server, String path, String json) {
    byte[] body = json.replace('\'', '"').getBytes(UTF_8);
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
  }
}
