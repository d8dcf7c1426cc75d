package io.tapelake.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.events.live.FeedSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A feed on a free port of loopback, and a client of it. */
final class RunningFeed implements AutoCloseable {
  record Answer(int status, JsonNode json, HttpHeaders headers) {
    long number(String name) {
      return json.required(name).asLong();
    }

    String text(String name) {
      return json.required(name).asText();
    }
  }

  static final String TOKEN = "0123456789abcdef-all";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient CLIENT = client().build();

  final TestClock clock = new TestClock();
  final URI base;

  private final Thread thread;

  RunningFeed(TestGateway gateway, String... keysAndValues) throws InterruptedException {
    FeedSettings settings = settings(keysAndValues);
    HttpFeed feed = new HttpFeed(settings, clock);
    settings.requireAllUsed();
    this.thread = new Thread(() -> run(feed, gateway));
    thread.start();
    String words = gateway.announced.poll(30, TimeUnit.SECONDS);
    assertThat(words).matches("accepts events on https?://127.0.0.1:[0-9]+");
    this.base = URI.create(words.substring(words.lastIndexOf(' ') + 1));
  }

  static FeedSettings settings(String... keysAndValues) {
    Map<String, String> values = new HashMap<>(Map.of("address", "0", "token", TOKEN));
    for (int i = 0; i < keysAndValues.length; i += 2) {
      values.put(keysAndValues[i], keysAndValues[i + 1]);
    }

    return new FeedSettings("api", values, Path.of("tapelake.properties"));
  }

  static HttpClient.Builder client() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY);
  }

  /** A new order. The fields are added to it, with ' for ". */
  static String line(long sequence, String fields) {
    return ("{'sequence':%d,'event_type':'NEW','ts_ns':1772461800000000001,'order_id':'O%d',"
            + "'symbol':'BTC-USD','side':'BUY'%s}\n")
        .formatted(sequence, sequence, fields.isEmpty() ? "" : "," + fields)
        .replace('\'', '"');
  }

  static String lines(long first, long last) {
    return LongStream.rangeClosed(first, last)
        .mapToObj(sequence -> line(sequence, ""))
        .collect(Collectors.joining());
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(base.resolve(path))
        .header("Authorization", "Bearer " + TOKEN)
        .header("Content-Type", "application/x-ndjson");
  }

  HttpRequest.Builder append(String path, byte[] body) {
    return request("/v1/channels/" + path).POST(HttpRequest.BodyPublishers.ofByteArray(body));
  }

  Answer get(String channel) {
    return send(request("/v1/channels/" + channel));
  }

  Answer post(String channel, String body) {
    return send(append(channel + "/events", body.getBytes(UTF_8)));
  }

  Answer postOverGap(String channel, String body) {
    return send(append(channel + "/events?gap=accept", body.getBytes(UTF_8)));
  }

  static Answer send(HttpRequest.Builder request) {
    return send(CLIENT, request);
  }

  static Answer send(HttpClient client, HttpRequest.Builder request) {
    try {
      HttpResponse<byte[]> response =
          client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      return new Answer(response.statusCode(), JSON.readTree(response.body()), response.headers());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  void interrupt() {
    thread.interrupt();
  }

  void join() throws InterruptedException {
    thread.join();
  }

  @Override
  public void close() throws InterruptedException {
    interrupt();
    join();
  }

  private static void run(HttpFeed feed, TestGateway gateway) {
    try {
      feed.run(gateway);
    } catch (InterruptedException e) {
      // The way in which a feed is stopped.
    } catch (IOException | RuntimeException e) {
      gateway.ready(e.toString());
    }
  }
}
