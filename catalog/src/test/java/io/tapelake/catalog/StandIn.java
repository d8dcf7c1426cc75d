package io.tapelake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/**
 * An S3 that keeps nothing but its requests' headers, and a catalog that vends credentials for it.
 */
final class StandIn implements AutoCloseable {
  static final String TABLE = "s3://lake/surveillance/orders";

  private static final String LOAD = "/v1/namespaces/surveillance/tables/orders";

  record Seen(String method, Headers headers) {
    String accessKey() {
      return headers.getFirst("Authorization").replaceAll(".*Credential=([^/]+)/.*", "$1");
    }
  }

  /** S3's requests, less those that only ask whether a file exists. */
  final List<Seen> requests = new CopyOnWriteArrayList<>();

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final AtomicInteger vended = new AtomicInteger();
  private volatile Duration lifetime = Duration.ofHours(1);

  StandIn() throws IOException {
    server.createContext("/v1/", this::catalog);
    server.createContext("/", this::s3);
    server.start();
  }

  /** Those of a client with keys of its own, {@code own}. */
  Map<String, String> properties() {
    String uri = "http://127.0.0.1:" + server.getAddress().getPort();
    return Map.of(
        "uri", uri,
        "io-impl", StoreFileIO.class.getName(),
        "s3.endpoint", uri,
        "s3.path-style-access", "true",
        "client.region", "us-east-1",
        "s3.access-key-id", "own",
        "s3.secret-access-key", "secret");
  }

  void vendFor(Duration newLifetime) {
    this.lifetime = newLifetime;
  }

  @Override
  public void close() {
    StoreFileIO.disconnectAll();
    server.stop(0);
  }

  private void catalog(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (path.equals(LOAD + "/credentials")) {
      send(exchange, 200, "{" + credentials() + "}");
    } else if (path.equals(LOAD)) {
      boolean isAsked =
          "vended-credentials"
              .equals(exchange.getRequestHeaders().getFirst("X-Iceberg-Access-Delegation"));
      TableMetadata metadata =
          TableMetadata.newTableMetadata(
              new Schema(), PartitionSpec.unpartitioned(), TABLE, Map.of());
      String delegation =
          ",\"config\":{\"client.refresh-credentials-endpoint\":\"%s/credentials\"},%s"
              .formatted(LOAD.substring(1), credentials());
      send(
          exchange,
          200,
          "{\"metadata-location\":\"%s/metadata/1.metadata.json\",\"metadata\":%s%s}"
              .formatted(TABLE, TableMetadataParser.toJson(metadata), isAsked ? delegation : ""));
    } else {
      send(exchange, 200, "{\"defaults\":{},\"overrides\":{}}");
    }
  }

  private String credentials() {
    return """
        "storage-credentials": [{"prefix": "%s", "config": {
          "s3.access-key-id": "vended-%d", "s3.secret-access-key": "secret",
          "s3.session-token": "token", "s3.session-token-expires-at-ms": "%d"}}]
        """
        .formatted(
            TABLE, vended.incrementAndGet(), System.currentTimeMillis() + lifetime.toMillis());
  }

  private void s3(HttpExchange exchange) throws IOException {
    String method = exchange.getRequestMethod();
    if (method.equals("HEAD")) {
      send(exchange, 404, "");
      return;
    }

    requests.add(new Seen(method, exchange.getRequestHeaders()));
    switch (method) {
      case "GET" -> send(exchange, 404, "<Error><Code>NoSuchKey</Code></Error>");
      case "POST" -> send(exchange, 200, "<DeleteResult/>");
      default -> send(exchange, 200, "");
    }
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      byte[] bytes = body.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }
}
