package io.tapelake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** One HTTP request, in the terms of the REST catalog protocol. */
final class Request {
  static final ObjectMapper JSON = newMapper();

  // Every path with variables begins /v1/namespaces/{namespace}/KIND/{name}.
  private static final int NAMESPACE_SEGMENT = 3;
  private static final int NAME_SEGMENT = 5;

  private static final String PURGE = "purgeRequested";

  private final String method;
  private final List<String> segments;
  private final Map<String, String> query;
  private final byte[] body;

  Request(HttpExchange exchange, byte[] body) {
    this.method = exchange.getRequestMethod();
    this.segments = List.of(exchange.getRequestURI().getRawPath().split("/", -1));
    this.query = parseForm(Objects.toString(exchange.getRequestURI().getRawQuery(), ""));
    this.body = body;
  }

  boolean matches(Endpoint endpoint) {
    String[] pattern = endpoint.path().replace("/{prefix}", "").split("/", -1);
    if (!endpoint.httpMethod().equals(method) || pattern.length != segments.size()) {
      return false;
    }

    for (int i = 0; i < pattern.length; i++) {
      if (!pattern[i].startsWith("{") && !pattern[i].equals(segments.get(i))) {
        return false;
      }
    }

    return true;
  }

  boolean isRead() {
    return method.equals("GET") || method.equals("HEAD");
  }

  Namespace namespace() {
    return RESTUtil.decodeNamespace(segments.get(NAMESPACE_SEGMENT), "%1F");
  }

  TableIdentifier identifier() {
    return TableIdentifier.of(namespace(), RESTUtil.decodeString(segments.get(NAME_SEGMENT)));
  }

  String parameter(String name, String fallback) {
    return query.getOrDefault(name, fallback);
  }

  boolean isPurge() {
    return matches(Endpoint.V1_DELETE_TABLE) && Boolean.parseBoolean(parameter(PURGE, "false"));
  }

  /** Makes a purge a plain drop. */
  void keepFiles() {
    query.remove(PURGE);
  }

  Map<String, String> form() {
    return parseForm(new String(body, UTF_8));
  }

  <T extends RESTRequest> T json(Class<T> type) {
    @Nullable T value;
    try {
      value = JSON.readValue(body, type);
    } catch (IOException | RuntimeException e) {
      throw new BadRequestException(e, "Cannot read the request's JSON: %s", e.getMessage());
    }

    if (value == null) {
      throw new BadRequestException("Cannot read the request's JSON: it is null");
    }

    value.validate();
    return value;
  }

  @Override
  public String toString() {
    return method + " " + String.join("/", segments);
  }

  private static Map<String, String> parseForm(String text) {
    Map<String, String> values = new HashMap<>();
    for (String pair : text.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        values.put(RESTUtil.decodeString(parts[0]), RESTUtil.decodeString(parts[1]));
      }
    }

    return values;
  }

  private static ObjectMapper newMapper() {
    ObjectMapper mapper =
        new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
    RESTSerializers.registerAll(mapper);
    return mapper;
  }
}
