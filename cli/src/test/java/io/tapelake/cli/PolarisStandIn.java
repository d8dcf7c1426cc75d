package io.tapelake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/** Polaris's management API in memory. It refuses what polaris-requests.yml does not allow. */
final class PolarisStandIn implements AutoCloseable {
  static final String ADMIN = "root:a secret+&=";
  static final ObjectMapper JSON = new ObjectMapper();
  static final Schema REQUESTS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
          .getSchema(
              PolarisStandIn.class.getResourceAsStream("/polaris-requests.yml"), InputFormat.YAML);

  private static final String ROOT = "/api/management/v1";

  /** Catalogs, principals and roles, and links from one to a role, by their paths. */
  final Map<String, ObjectNode> entities = new TreeMap<>();

  final Map<String, Set<JsonNode>> grants = new TreeMap<>();
  final Map<String, String> credentials = new HashMap<>();
  final List<String> changes = new ArrayList<>();
  final List<String> realms = new ArrayList<>();

  /** Whether there is a table or a view of a name. */
  BiPredicate<String, String> holds = (type, name) -> false;

  /** The change of this number is made, and its reply lost. */
  int cutAt = -1;

  /** Null takes any. */
  String token = "first";

  /** Makes the credential of a new principal. */
  UnaryOperator<String> issue = name -> UUID.randomUUID() + ":secret-" + UUID.randomUUID();

  private final HttpServer server;

  private record Reply(int status, Object body) {}

  static {
    // Otherwise each reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  PolarisStandIn() throws IOException {
    this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(ROOT, exchange -> send(exchange, manage(exchange)));
    server.createContext("/tokens", exchange -> send(exchange, signIn(exchange)));
    server.start();
  }

  URI management() {
    return tokens().resolve(ROOT);
  }

  URI tokens() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/tokens");
  }

  /** What a principal may do, by way of its roles, as "PRIVILEGE" or "PRIVILEGE NAME". */
  List<String> rights(String principal) {
    List<String> rights = new ArrayList<>();
    for (JsonNode role : children("/principals/" + principal + "/principal-roles")) {
      String links = "/principal-roles/" + role.get("name").asText() + "/catalog-roles/lake";
      for (JsonNode held : children(links)) {
        for (JsonNode grant :
            grantsOf("/catalogs/lake/catalog-roles/" + held.get("name").asText())) {
          String name = grant.path("tableName").asText() + grant.path("viewName").asText();
          rights.add((grant.get("privilege").asText() + " " + name).strip());
        }
      }
    }

    return rights;
  }

  Set<JsonNode> grantsOf(String role) {
    return grants.computeIfAbsent(role, unused -> new LinkedHashSet<>());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private Reply signIn(HttpExchange exchange) throws IOException {
    Map<String, String> form = new HashMap<>();
    for (String pair : new String(exchange.getRequestBody().readAllBytes(), UTF_8).split("&", -1)) {
      String[] parts = pair.split("=", 2);
      form.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
    }

    String given = form.get("client_id") + ":" + form.get("client_secret");
    return given.equals(ADMIN)
            && form.get("grant_type").equals("client_credentials")
            && form.get("scope").equals("PRINCIPAL_ROLE:ALL")
        ? new Reply(200, Map.of("access_token", token))
        : new Reply(401, Map.of("error_description", "Unknown client " + given));
  }

  private synchronized Reply manage(HttpExchange exchange) throws IOException {
    realms.add(exchange.getRequestHeaders().getFirst("Polaris-Realm"));
    if (token != null
        && !("Bearer " + token).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      return error(401, "The token has expired");
    }

    String method = exchange.getRequestMethod();
    String path = exchange.getRequestURI().toString().substring(ROOT.length());
    ObjectNode request = JSON.createObjectNode().put("method", method).put("path", path);
    JsonNode body = JSON.readTree(exchange.getRequestBody());
    if (!body.isMissingNode()) {
      request.set("body", body);
      if (!"application/json".equals(exchange.getRequestHeaders().getFirst("Content-Type"))) {
        return error(415, "Not JSON");
      }
    }

    if (!REQUESTS.validate(request).isEmpty()) {
      return error(400, "The specification does not allow " + request);
    }

    if (method.equals("GET")) {
      return read(path);
    }

    Reply reply = change(method, path, body);
    if (reply.status() / 100 != 2) {
      return reply;
    }

    changes.add(method + " " + path);
    return changes.size() == cutAt ? error(504, "The reply was lost") : reply;
  }

  private Reply read(String path) {
    if (entities.containsKey(path)) {
      return new Reply(200, entities.get(path));
    } else if (!path.matches(
            ".*/(principals|(principal|catalog)-roles|grants)|/principal-roles/.*/.*")
        || !hasOwners(path)) {
      return error(404, "No " + path);
    } else if (path.endsWith("/grants")) {
      return new Reply(200, Map.of("grants", grantsOf(parent(path))));
    }

    return new Reply(
        200, Map.of(path.equals("/principals") ? "principals" : "roles", children(path)));
  }

  private Reply change(String method, String path, JsonNode body) {
    if (method.equals("DELETE")) {
      return delete(path);
    } else if (body.has("currentEntityVersion")) {
      return update(entities.get(path), body);
    } else if (!hasOwners(path)) {
      return error(404, "No " + path);
    } else if (body.has("grant")) {
      return grant(method, grantsOf(parent(path)), body.get("grant"));
    }

    ObjectNode entity = (ObjectNode) body.findParent("name");
    String name = entity.get("name").asText();
    if (method.equals("PUT")) {
      String roles =
          body.has("principalRole") ? "/principal-roles/" : "/catalogs/lake/catalog-roles/";
      if (!entities.containsKey(roles + name)) {
        return error(404, "No role " + name);
      }

      entities.put(path + "/" + name, entities.get(roles + name));
      return new Reply(201, "");
    } else if (entities.putIfAbsent(path + "/" + name, entity.put("entityVersion", 1)) != null) {
      return error(409, name + " exists");
    } else if (!body.has("principal")) {
      return new Reply(201, entity);
    }

    credentials.put(name, issue.apply(name));
    String[] parts = credentials.get(name).split(":", 2);
    entity.put("clientId", parts[0]);
    Map<String, String> given = Map.of("clientId", parts[0], "clientSecret", parts[1]);
    return new Reply(201, Map.of("principal", entity, "credentials", given));
  }

  private Reply delete(String path) {
    ObjectNode gone = entities.remove(path);
    if (gone == null) {
      return error(404, "No " + path);
    }

    if (path.matches("/[^/]+/[^/]+|/catalogs/.*")) {
      entities.entrySet().removeIf(one -> one.getKey().startsWith(path + "/"));
      entities.values().removeIf(link -> isSame(link, gone));
      grants.remove(path);
    }

    return new Reply(204, "");
  }

  @SuppressWarnings("ReferenceEquality") // A principal role and a catalog role may be equal.
  private static boolean isSame(JsonNode one, JsonNode other) {
    return one == other;
  }

  private static Reply update(ObjectNode catalog, JsonNode body) {
    int version = catalog.get("entityVersion").asInt();
    if (body.get("currentEntityVersion").asInt() != version) {
      return error(409, "It has changed");
    }

    catalog
        .put("entityVersion", version + 1)
        .set("storageConfigInfo", body.get("storageConfigInfo"));
    return new Reply(200, catalog);
  }

  private Reply grant(String method, Set<JsonNode> held, JsonNode grant) {
    String type = grant.get("type").asText();
    if (!type.equals("catalog")
        && !(grant.get("namespace").toString().equals("[\"surveillance\"]")
            && holds.test(type, grant.get(type + "Name").asText()))) {
      return error(404, "No such " + type);
    }

    boolean isChanged = method.equals("PUT") ? held.add(grant) : held.remove(grant);
    return isChanged ? new Reply(201, "") : error(400, "That would change nothing");
  }

  /** Whether all that a collection's path names exists. */
  private boolean hasOwners(String path) {
    if (path.matches("/principal-roles/[^/]+/catalog-roles/[^/]+")) {
      return entities.containsKey(parent(parent(path)))
          && entities.containsKey("/catalogs" + path.substring(path.lastIndexOf('/')));
    }

    return parent(path).isEmpty() || entities.containsKey(parent(path));
  }

  private List<ObjectNode> children(String path) {
    return entities.keySet().stream()
        .filter(key -> parent(key).equals(path))
        .map(entities::get)
        .toList();
  }

  private static String parent(String path) {
    return path.substring(0, path.lastIndexOf('/'));
  }

  private static Reply error(int status, String message) {
    return new Reply(status, Map.of("error", Map.of("message", message, "code", status)));
  }

  private static void send(HttpExchange exchange, Reply reply) throws IOException {
    try (exchange) {
      byte[] body = reply.body().equals("") ? new byte[0] : JSON.writeValueAsBytes(reply.body());
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
