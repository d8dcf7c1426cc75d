package io.tapelake.queries;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Calls the console's API as a person. It follows no redirect, which would take the password. */
public final class ConsoleClient {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.[0-9]{1,3}){3}|\\[::1]");
  private static final int MAX_ERROR_BYTES = 64 * 1024;

  private final String base;
  private final String authorization;
  private final HttpClient http;

  /** Refuses plain HTTP to another machine. The server is first reached by a call. */
  public ConsoleClient(URI console, String user, String password) {
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10));
    if (!"https".equals(console.getScheme())) {
      if (!LOOPBACK.matcher(String.valueOf(console.getHost())).matches()) {
        throw new TapelakeException(
            "Cannot send a password to %s over plain HTTP: give console.url an https address."
                .formatted(console.getHost()));
      }

      builder.proxy(HttpClient.Builder.NO_PROXY);
    }

    this.base = console.toString().replaceFirst("/+$", "");
    this.authorization =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    this.http = builder.build();
  }

  /** Takes the parts of the path after {@code /v1}. */
  public Call call(String... path) {
    StringJoiner address = new StringJoiner("/", base + "/v1/", "");
    for (String part : path) {
      address.add(encoded(part));
    }

    return new Call(address.toString());
  }

  /** One request. Its values go in the query string of a GET, or in the body of a POST. */
  public final class Call {
    private final String address;
    private final Map<String, Object> values = new LinkedHashMap<>();

    private Call(String address) {
      this.address = address;
    }

    /** A null is left out, a list stays one, and anything else is sent as its text. */
    public Call with(String name, @Nullable Object value) {
      if (value != null) {
        values.put(name, value instanceof List ? value : value.toString());
      }

      return this;
    }

    public JsonNode get() {
      return read(download(), JSON::readTree);
    }

    public InputStream download() {
      StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
      values.forEach((name, value) -> query.add(name + "=" + encoded(value.toString())));
      return send(HttpRequest.newBuilder(URI.create(address + query)));
    }

    /** Gives a table's rows as they arrive, and returns its other fields. */
    public JsonNode rows(Rows rows) {
      return read(download(), in -> table(JSON.createParser(in), rows));
    }

    public JsonNode post() {
      return read(posted(), JSON::readTree);
    }

    public byte[] postForBytes(int most) {
      return read(posted(), in -> in.readNBytes(most));
    }

    public JsonNode upload(byte[] body, String type) {
      return read(posted(body, type), JSON::readTree);
    }

    private InputStream posted() {
      return posted(JSON.valueToTree(values).toString().getBytes(UTF_8), "application/json");
    }

    private InputStream posted(byte[] body, String type) {
      return send(
          HttpRequest.newBuilder(URI.create(address))
              .header("Content-Type", type)
              .POST(BodyPublishers.ofByteArray(body)));
    }
  }

  private interface Reader<T> {
    T read(InputStream in) throws IOException;
  }

  private InputStream send(HttpRequest.Builder request) {
    HttpResponse<InputStream> response;
    try {
      response =
          http.send(
              request.header("Authorization", authorization).build(),
              HttpResponse.BodyHandlers.ofInputStream());
    } catch (IOException e) {
      String cause = e instanceof ConnectException ? "nothing answers there" : e.toString();
      throw new TapelakeException("Cannot reach the console at " + base + ": " + cause + ".", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot wait for the console: interrupted.", e);
    }

    if (response.statusCode() != 200) {
      throw new TapelakeException(refusal(response));
    }

    return response.body();
  }

  private String refusal(HttpResponse<InputStream> response) {
    String usual = "Cannot use the console at %s: it answered with status %d.";
    try (InputStream in = response.body()) {
      JsonNode message = JSON.readTree(in.readNBytes(MAX_ERROR_BYTES)).at("/error/message");
      if (message.isTextual()) {
        return message.asText();
      }
    } catch (IOException e) {
      // Something in front of the console has answered.
    }

    return usual.formatted(base, response.statusCode());
  }

  private <T> T read(InputStream body, Reader<T> reader) {
    try (body) {
      return reader.read(body);
    } catch (IOException e) {
      throw new TapelakeException(
          "Cannot read the answer of the console at " + base + ": it is cut short or garbled.", e);
    }
  }

  private static JsonNode table(JsonParser json, Rows rows) throws IOException {
    ObjectNode head = JSON.createObjectNode();
    json.nextToken();
    for (String name = json.nextFieldName(); !"rows".equals(name); name = json.nextFieldName()) {
      if (name == null) {
        throw new IOException("No rows");
      }

      json.nextToken();
      head.set(name, JSON.readTree(json));
    }

    JsonNode columns = head.path("columns");
    rows.start(columns.findValuesAsText("name"));
    json.nextToken();
    while (json.nextToken() == JsonToken.START_OBJECT) {
      Map<?, ?> named = JSON.readValue(json, Map.class);
      List<@Nullable Object> row = new ArrayList<>();
      for (JsonNode column : columns) {
        row.add(value(named.get(column.path("name").asText()), column.path("kind").asText()));
      }

      rows.add(row);
    }

    return head;
  }

  private static @Nullable Object value(@Nullable Object value, String kind) {
    if (value instanceof String text && kind.equals("NUMBER") && text.matches("-?[0-9.]+")) {
      return new BigDecimal(text);
    }

    return value instanceof String text && kind.equals("BYTES")
        ? ByteBuffer.wrap(Base64.getDecoder().decode(text))
        : value;
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
