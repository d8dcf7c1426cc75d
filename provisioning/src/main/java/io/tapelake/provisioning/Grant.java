package io.tapelake.provisioning;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.access.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One privilege of a catalog role.
 *
 * @param type {@code catalog}, {@code table}, {@code view} or another of Polaris's
 * @param name empty for a catalog or a namespace
 */
record Grant(String type, List<String> namespace, String name, String privilege) {
  // Clients list what there is before they load it, and Tapelake reads the schema's location.
  private static final List<String> BROWSE =
      List.of("NAMESPACE_LIST", "NAMESPACE_READ_PROPERTIES", "TABLE_LIST", "VIEW_LIST");

  /** What an engine needs on the whole catalog. */
  static List<Grant> onCatalog(Engine engine) {
    List<String> privileges = new ArrayList<>();
    if (managesAll(engine)) {
      privileges.add("CATALOG_MANAGE_CONTENT");
    } else if (readsAll(engine)) {
      privileges.addAll(BROWSE);
      privileges.addAll(List.of("TABLE_READ_DATA", "VIEW_READ_PROPERTIES"));
    } else if (!engine.read().names().isEmpty() || !engine.write().names().isEmpty()) {
      privileges.addAll(BROWSE);
    }

    return privileges.stream().map(one -> new Grant("catalog", List.of(), "", one)).toList();
  }

  /**
   * What it needs besides on a table or a view. Polaris cannot deny, so an engine that may write
   * all but the audit table needs a grant on each of the others.
   */
  static Optional<Grant> on(Engine engine, String type, String schema, String name) {
    boolean writes = engine.mayWrite(name);
    if (writes ? managesAll(engine) : !engine.mayRead(name) || readsAll(engine)) {
      return Optional.empty();
    }

    String use = writes ? "WRITE" : "READ";
    String privilege =
        type.equals("view") ? "VIEW_" + use + "_PROPERTIES" : "TABLE_" + use + "_DATA";
    return Optional.of(new Grant(type, List.of(schema), name, privilege));
  }

  static Grant of(JsonNode json) {
    String type = json.path("type").asText();
    List<String> namespace = new ArrayList<>();
    json.path("namespace").forEach(level -> namespace.add(level.asText()));
    return new Grant(
        type, namespace, json.path(type + "Name").asText(), json.path("privilege").asText());
  }

  Map<String, Object> json() {
    return type.equals("catalog")
        ? Map.of("type", type, "privilege", privilege)
        : Map.of("type", type, "namespace", namespace, type + "Name", name, "privilege", privilege);
  }

  String title() {
    List<String> levels = new ArrayList<>(namespace);
    if (!name.isEmpty()) {
      levels.add(name);
    }

    return privilege + " on " + (levels.isEmpty() ? "the " + type : String.join(".", levels));
  }

  boolean isGivenTo(Engine engine, String schema) {
    return (type.equals("table") || type.equals("view"))
        ? on(engine, type, schema, name).equals(Optional.of(this))
        : onCatalog(engine).contains(this);
  }

  private static boolean managesAll(Engine engine) {
    return engine.name().equals(Engine.TAPELAKE) && engine.write().all();
  }

  private static boolean readsAll(Engine engine) {
    return engine.read().all() || engine.write().all();
  }
}
