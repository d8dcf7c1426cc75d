package io.tapelake.console;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tapelake.access.Permission;
import io.tapelake.console.api.Route;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The OpenAPI description, merged from a file for each group of routes. */
final class Description {
  private static final YAMLMapper YAML =
      YAMLMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private final ObjectNode root = read("base");

  /** Throws unless the group's file describes these routes and no others. */
  void add(String group, List<Route> routes) {
    ObjectNode part = read(group);
    Set<String> described = new TreeSet<>();
    for (Map.Entry<String, JsonNode> path : part.path("paths").properties()) {
      path.getValue()
          .propertyStream()
          .map(Map.Entry::getKey)
          .filter(key -> !key.equals("parameters"))
          .forEach(method -> described.add(method.toUpperCase(Locale.ROOT) + " " + path.getKey()));
    }

    Set<String> served = new TreeSet<>(routes.stream().map(Route::toString).toList());
    if (!served.equals(described)) {
      throw new IllegalStateException(
          "%s.yaml describes %s, but the routes are %s".formatted(group, described, served));
    }

    for (Route route : routes) {
      ObjectNode operation = (ObjectNode) operation(part, route);
      if (!operation.has("tags")) {
        operation.putArray("tags").add(group);
      }

      operation
          .withObjectProperty("responses")
          .putObject("default")
          .put("$ref", "#/components/responses/Error");
      Permission permission = route.permission();
      if (permission != null) {
        operation.put("x-permission", permission.name());
      }
    }

    merge(root.withObjectProperty("paths"), part.path("paths"));
    merge(root.withObjectProperty("components"), part.path("components"));
  }

  JsonNode json() {
    return root;
  }

  Set<String> queryParameters(Route route) {
    Set<String> names = new TreeSet<>();
    for (JsonNode owner : List.of(root.path("paths").path(route.path()), operation(root, route))) {
      for (JsonNode listed : owner.path("parameters")) {
        JsonNode parameter =
            listed.has("$ref") ? root.at(listed.path("$ref").asText().substring(1)) : listed;
        if (parameter.path("in").asText().equals("query")) {
          names.add(parameter.path("name").asText());
        }
      }
    }

    return names;
  }

  private static JsonNode operation(JsonNode document, Route route) {
    return document.path("paths").path(route.path()).path(route.method().toLowerCase(Locale.ROOT));
  }

  /** Two levels deep: a path and its methods, or a kind of component and its names. */
  private static void merge(ObjectNode into, JsonNode from) {
    for (Map.Entry<String, JsonNode> outer : from.properties()) {
      for (Map.Entry<String, JsonNode> inner : outer.getValue().properties()) {
        JsonNode old =
            into.withObjectProperty(outer.getKey()).replace(inner.getKey(), inner.getValue());
        if (old != null && !old.equals(inner.getValue())) {
          throw new IllegalStateException(
              "Two files describe " + outer.getKey() + " " + inner.getKey());
        }
      }
    }
  }

  private static ObjectNode read(String name) {
    try (InputStream in = Description.class.getResourceAsStream("openapi/" + name + ".yaml")) {
      return (ObjectNode) YAML.readTree(Objects.requireNonNull(in, name));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + name + ".yaml", e);
    }
  }
}
