package io.tapelake.benchmarks.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.benchmarks.Samples;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.HomeConsole;
import io.tapelake.events.TapelakeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.zip.GZIPInputStream;

/** Times requests to a home's console as its owner, with the audit record and compression. */
final class ConsoleProbe {
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Reply(JsonNode json, double millis, int bytes) {}

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .build();
  private final URI link;
  private final PrintWriter out;
  private JsonNode last = JSON.createObjectNode();

  ConsoleProbe(Home home, PrintWriter out) throws IOException, InterruptedException {
    this.link = URI.create(HomeConsole.link(home, "/"));
    this.out = out;
    String token = link.getFragment().substring("token=".length());
    send(
        HttpRequest.newBuilder(link.resolve("/v1/session"))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString("{\"token\":\"" + token + "\"}")));
  }

  void heading() {
    out.println("| Request | First, ms | Later, ms | KB sent |");
    out.println("| --- | ---: | ---: | ---: |");
  }

  /** Prints the time of the first request, and returns those of so many later ones. */
  Samples row(String name, int runs, IntFunction<String> path)
      throws IOException, InterruptedException {
    List<Reply> replies = new ArrayList<>();
    for (int run = 0; run <= runs; run++) {
      replies.add(send(request(path.apply(run))));
      this.last = replies.get(run).json();
    }

    Samples later = Samples.of(replies.subList(1, replies.size()), Reply::millis);
    out.printf(
        Locale.ROOT,
        "| %s | %,.0f | %s | %.1f |%n",
        name,
        replies.get(0).millis(),
        later.text(0),
        Samples.of(replies, Reply::bytes).median() / 1e3);
    out.flush();
    return later;
  }

  /** The latest reply that was timed. */
  JsonNode last() {
    return last;
  }

  JsonNode get(String path) throws IOException, InterruptedException {
    return send(request(path)).json();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(link.resolve(path)).header("Accept-Encoding", "gzip");
  }

  private Reply send(HttpRequest.Builder request) throws IOException, InterruptedException {
    long start = System.nanoTime();
    HttpResponse<byte[]> response =
        client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    double millis = (System.nanoTime() - start) / 1e6;
    if (response.statusCode() != 200) {
      throw new TapelakeException(
          "Cannot time " + response.uri().getPath() + ": " + new String(response.body(), UTF_8));
    }

    InputStream body = new ByteArrayInputStream(response.body());
    boolean isPacked = response.headers().firstValue("Content-Encoding").isPresent();
    return new Reply(
        JSON.readTree(isPacked ? new GZIPInputStream(body) : body), millis, response.body().length);
  }
}
