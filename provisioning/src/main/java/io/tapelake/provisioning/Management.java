package io.tapelake.provisioning;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends requests to Polaris's management API, signed in as an administrator. For one thread. */
final class Management {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_REPLY_BYTES = 16 << 20;
  private static final int MAX_QUOTED = 500;

  private final PolarisSettings settings;
  private final String secret;
  // It follows no redirect, which would take the secret or the token elsewhere.
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private @Nullable String token;

  private record Reply(int status, JsonNode body) {
    boolean isSuccess() {
      return status / 100 == 2;
    }
  }

  Management(PolarisSettings settings) {
    this.settings = settings;
    this.secret = settings.credential().substring(settings.credential().indexOf(':') + 1);
  }

  /** A path whose names cannot be taken for more of it. */
  static String path(String... segments) {
    StringBuilder path = new StringBuilder();
    for (String segment : segments) {
      path.append('/').append(encode(segment).replace("+", "%20"));
    }

    return path.toString();
  }

  /** The items of a list in the reply to a GET. What does not exist, as in a dry run, has none. */
  List<JsonNode> list(String path, String field) {
    return sendIfFound("GET", path, null).map(reply -> items(reply, path, field)).orElse(List.of());
  }

  List<JsonNode> items(JsonNode reply, String path, String field) {
    JsonNode items = reply.path(field);
    if (!items.isArray()) {
      throw failure("GET " + path, "the reply has no list of " + field);
    }

    List<JsonNode> list = new ArrayList<>();
    items.forEach(list::add);
    return list;
  }

  JsonNode send(String method, String path, @Nullable Map<String, ?> body) {
    return checked(method + " " + path, exchange(method, path, body));
  }

  /** Empty if Polaris lacks what the request is about. */
  Optional<JsonNode> sendIfFound(String method, String path, @Nullable Map<String, ?> body) {
    Reply reply = exchange(method, path, body);
    return reply.status() == 404
        ? Optional.empty()
        : Optional.of(checked(method + " " + path, reply));
  }

  TapelakeException failure(String what, String cause) {
    return new TapelakeException(
        "Cannot %s in Polaris at %s: %s.".formatted(what, settings.management(), cause));
  }

  private Reply exchange(String method, String path, @Nullable Map<String, ?> body) {
    HttpRequest.Builder request = request(URI.create(settings.management() + path));
    if (body == null) {
      request.method(method, BodyPublishers.noBody());
    } else {
      request.header("Content-Type", "application/json");
      request.method(method, BodyPublishers.ofString(JSON.valueToTree(body).toString()));
    }

    if (token != null) {
      Reply reply = call(request.setHeader("Authorization", "Bearer " + token));
      if (reply.status() != 401) {
        return reply;
      }
    }

    this.token = signIn();
    return call(request.setHeader("Authorization", "Bearer " + token));
  }

  private String signIn() {
    String id = settings.credential().substring(0, settings.credential().indexOf(':'));
    String form =
        "grant_type=client_credentials&client_id=%s&client_secret=%s&scope=%s"
            .formatted(encode(id), encode(secret), encode(settings.scope()));
    String what = "sign in with polaris.admin-credential through " + settings.tokens();
    Reply reply =
        call(
            request(settings.tokens())
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString(form)));
    String given = checked(what, reply).path("access_token").asText();
    if (!given.matches("[!-~]+")) {
      throw failure(what, "the reply has no token");
    }

    return given;
  }

  private HttpRequest.Builder request(URI uri) {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri).timeout(TIMEOUT);
    settings
        .headers()
        .forEach(
            (name, value) -> {
              try {
                request.header(name, value);
              } catch (IllegalArgumentException e) {
                // Its message would quote the value.
                throw new TapelakeException("Cannot send the header " + name + " to Polaris.");
              }
            });
    return request.setHeader("Accept", "application/json");
  }

  private Reply call(HttpRequest.Builder builder) {
    HttpRequest request = builder.build();
    try {
      HttpResponse<InputStream> response =
          http.send(request, HttpResponse.BodyHandlers.ofInputStream());
      try (InputStream body = response.body()) {
        return new Reply(response.statusCode(), parse(body.readNBytes(MAX_REPLY_BYTES)));
      }
    } catch (IOException e) {
      String cause = e.getMessage() == null ? "nothing answers" : e.getMessage();
      throw new TapelakeException("Cannot reach %s: %s.".formatted(request.uri(), cause), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot wait for Polaris: the wait was interrupted.", e);
    }
  }

  private static JsonNode parse(byte[] body) throws IOException {
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException e) {
      // Its message would quote the reply, which may hold a secret.
      return MissingNode.getInstance();
    }
  }

  private JsonNode checked(String what, Reply reply) {
    if (reply.isSuccess()) {
      return reply.body();
    }

    JsonNode body = reply.body();
    String words =
        body.at("/error/message")
            .asText(body.path("error_description").asText())
            .replace(secret, "***")
            .replaceAll("\\p{Cntrl}+", " ")
            .replaceFirst("\\.$", "");
    String quoted = words.substring(0, Math.min(words.length(), MAX_QUOTED));
    throw failure(what, "HTTP " + reply.status() + (quoted.isEmpty() ? "" : ", " + quoted));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
