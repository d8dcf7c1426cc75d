package io.tapelake.provisioning;

import static io.tapelake.provisioning.Management.path;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.access.Engine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Gives one engine its principal, principal role and catalog role, which share a name. */
final class EngineSetup {
  /** The property that marks what was made here. Nothing without it is changed. */
  static final String MARK = "tapelake.catalog";

  private final Steps steps;
  private final Management api;
  private final String catalog;
  private final Engine engine;
  private final String name;
  private final String grants;
  private final String schema;

  EngineSetup(Steps steps, String catalog, String schema, Engine engine) {
    this.schema = schema;
    this.steps = steps;
    this.api = steps.api();
    this.catalog = catalog;
    this.engine = engine;
    this.name = nameOf(catalog, engine);
    this.grants = path("catalogs", catalog, "catalog-roles", name, "grants");
  }

  /** Principals and their roles are the realm's, which other lakes may share. */
  static String nameOf(String catalog, Engine engine) {
    return catalog + "_" + engine.name();
  }

  static boolean isOurs(JsonNode entity, String catalog) {
    return entity.path("properties").path(MARK).asText().equals(catalog);
  }

  /** Makes the roles, with the grants that name no table. */
  void makeRoles() {
    ensure("catalog role", path("catalogs", catalog, "catalog-roles"), "catalogRole");
    ensure("principal role", path("principal-roles"), "principalRole");
    give(Grant.onCatalog(engine));
    String links = path("principal-roles", name, "catalog-roles", catalog);
    assignOnly("principal role", links, api.list(links, "roles"), "catalog role", "catalogRole");
  }

  /**
   * Polaris tells a secret only once, as it makes the principal. So the principal gets its role
   * only after the secret is saved, and one without a role, which can do nothing, is made again.
   */
  void makePrincipal(Credentials credentials, Consumer<String> warnings) {
    String principal = path("principals", name);
    String links = principal + "/principal-roles";
    Optional<JsonNode> found = find("principal", principal);
    // Not `list`: a reply of 404 must not make a principal that is in use look unfinished.
    List<JsonNode> linked =
        found.isPresent() ? api.items(api.send("GET", links, null), links, "roles") : List.of();
    String id = found.map(json -> json.path("clientId").asText()).orElse("");
    Optional<Boolean> isSaved =
        credentials.read(engine.name()).map(saved -> !id.isEmpty() && saved.startsWith(id + ":"));
    if (linked.isEmpty() && !isSaved.orElse(false)) {
      if (found.isPresent()) {
        steps.take(Change.delete("principal " + name), "DELETE", principal, null);
      }

      createPrincipal(credentials);
    } else if (!isSaved.orElse(true)) {
      warnings.accept(
          "%s is not the credential of principal %s, whose client id is %s."
              .formatted(credentials.place(engine.name()), name, id));
    }

    assignOnly("principal", links, linked, "principal role", "principalRole");
  }

  void grantOn(Contents contents, Consumer<String> warnings) {
    give(
        Stream.concat(
                contents.tables().stream().map(table -> Grant.on(engine, "table", schema, table)),
                contents.views().stream().map(view -> Grant.on(engine, "view", schema, view)))
            .flatMap(Optional::stream)
            .toList());
    // A dry run on a new catalog knows of no table.
    if (!contents.tables().isEmpty()) {
      String warning = "Engine %s gets no grant on %s: the catalog has no such table or view.";
      Stream.concat(engine.read().names().stream(), engine.write().names().stream())
          .distinct()
          .filter(table -> !contents.has(table))
          .forEach(table -> warnings.accept(warning.formatted(engine.name(), table)));
    }
  }

  void revokeOthers() {
    for (JsonNode json : api.list(grants, "grants")) {
      Grant grant = Grant.of(json);
      if (!grant.isGivenTo(engine, schema)) {
        Change change = Change.revoke("catalog role " + name, grant.title());
        steps.take(change, "POST", grants, Map.of("grant", json));
      }
    }
  }

  private void give(List<Grant> wanted) {
    List<Grant> held = api.list(grants, "grants").stream().map(Grant::of).toList();
    for (Grant grant : wanted) {
      if (!held.contains(grant)) {
        Change change = Change.grant("catalog role " + name, grant.title());
        steps.take(change, "PUT", grants, Map.of("grant", grant.json()));
      }
    }
  }

  private void createPrincipal(Credentials credentials) {
    if (!steps.isDry()) {
      Map<String, Object> body = Map.of("principal", entity(), "credentialRotationRequired", false);
      JsonNode given = api.send("POST", path("principals"), body).path("credentials");
      String credential =
          given.path("clientId").asText() + ":" + given.path("clientSecret").asText();
      if (!credential.matches("[^:\\s]+:\\S+")) {
        throw api.failure("create principal " + name, "the reply has no credential");
      }

      credentials.save(engine.name(), credential);
    }

    String place = "its credential is in " + credentials.place(engine.name());
    steps.listener().accept(Change.create("principal " + name, place));
  }

  private void ensure(String kind, String collection, String field) {
    if (find(kind, collection + path(name)).isEmpty()) {
      steps.take(Change.create(kind + " " + name, ""), "POST", collection, Map.of(field, entity()));
    }
  }

  private Optional<JsonNode> find(String kind, String path) {
    Optional<JsonNode> found = api.sendIfFound("GET", path, null);
    if (found.isPresent() && !isOurs(found.get(), catalog)) {
      throw api.failure(
          "create " + kind + " " + name,
          "there is one already, without the property " + MARK + "=" + catalog);
    }

    return found;
  }

  private void assignOnly(
      String holderKind, String links, List<JsonNode> linked, String kind, String field) {
    String holder = holderKind + " " + name;
    List<String> roles = linked.stream().map(role -> role.path("name").asText()).toList();
    if (!roles.contains(name)) {
      Change change = Change.grant(holder, kind + " " + name);
      steps.take(change, "PUT", links, Map.of(field, Map.of("name", name)));
    }

    for (String role : roles) {
      if (!role.equals(name)) {
        steps.take(Change.revoke(holder, kind + " " + role), "DELETE", links + path(role), null);
      }
    }
  }

  private Map<String, Object> entity() {
    return Map.of("name", name, "properties", Map.of(MARK, catalog));
  }
}
