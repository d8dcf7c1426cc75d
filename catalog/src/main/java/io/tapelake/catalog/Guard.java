package io.tapelake.catalog;

import com.sun.net.httpserver.HttpExchange;
import io.tapelake.catalog.CatalogRules.Grants;
import io.tapelake.catalog.CatalogRules.Use;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds each request to its client's grants, and reports refusals. Any client may list names. */
final class Guard {
  private static final Logger LOG = LoggerFactory.getLogger(Guard.class);

  private record Target(String schema, String name) {
    static Target of(Namespace schema, String name) {
      // As the JDBC catalog stores it.
      return new Target(String.join(".", schema.levels()), name);
    }

    static Target of(TableIdentifier table) {
      return of(table.namespace(), table.name());
    }

    @Override
    public String toString() {
      return name.equals(Grants.SCHEMA_ITSELF) ? schema : schema + "." + name;
    }
  }

  private final JdbcCatalog catalog;
  private final CatalogRules rules;
  private final RefusalLimit limit = new RefusalLimit(InstantSource.system());

  Guard(JdbcCatalog catalog, CatalogRules rules) {
    this.catalog = catalog;
    this.rules = rules;
  }

  void check(HttpExchange exchange, String client, Request request) {
    Use use = request.isRead() ? Use.READ : Use.WRITE;
    for (Target target : request.isRead() ? read(request) : written(request)) {
      if (!rules.grants().allows(client, use, target.schema(), target.name())) {
        String cause =
            "The client %s may not %s %s"
                .formatted(client, use == Use.READ ? "read" : "change", target);
        report(exchange, client, use, target.toString(), cause);
        throw new ForbiddenException("%s", cause);
      }
    }

    // A table's metadata can name any table's files, which the catalog would delete for the client.
    if (request.isPurge() && !mayWriteEveryTable(client)) {
      request.keepFiles();
    }
  }

  private boolean mayWriteEveryTable(String client) {
    List<Target> tables = new ArrayList<>();
    addTables(Namespace.empty(), tables);
    return tables.stream()
        .allMatch(table -> rules.grants().allows(client, Use.WRITE, table.schema(), table.name()));
  }

  void report(HttpExchange exchange, Tokens.Refused refused) {
    report(exchange, refused.client(), null, "catalog", refused.cause());
  }

  private void report(
      HttpExchange exchange, String client, @Nullable Use use, String object, String cause) {
    String request = exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
    String address = exchange.getRemoteAddress().getAddress().getHostAddress();
    try {
      limit
          .admit(client)
          .ifPresent(
              omitted ->
                  rules
                      .refusals()
                      .accept(
                          new CatalogRules.Refusal(
                              client, use, object, cause, request, address, omitted)));
    } catch (RuntimeException e) {
      // The client must still hear that it was refused, and not that the outcome is unknown.
      LOG.error("Cannot record the refusal of {}: {}", request, cause, e);
    }
  }

  private static List<Target> read(Request request) {
    return is(request, Endpoint.V1_LOAD_TABLE, Endpoint.V1_LOAD_VIEW)
        ? List.of(Target.of(request.identifier()))
        : List.of();
  }

  private List<Target> written(Request request) {
    if (is(
        request,
        Endpoint.V1_UPDATE_TABLE,
        Endpoint.V1_DELETE_TABLE,
        Endpoint.V1_UPDATE_VIEW,
        Endpoint.V1_DELETE_VIEW)) {
      return List.of(Target.of(request.identifier()));
    }

    if (is(request, Endpoint.V1_RENAME_TABLE, Endpoint.V1_RENAME_VIEW)) {
      RenameTableRequest rename = request.json(RenameTableRequest.class);
      return List.of(Target.of(rename.source()), Target.of(rename.destination()));
    }

    if (is(request, Endpoint.V1_COMMIT_TRANSACTION)) {
      return request.json(CommitTransactionRequest.class).tableChanges().stream()
          .map(UpdateTableRequest::identifier)
          .map(Target::of)
          .toList();
    }

    if (is(request, Endpoint.V1_UPDATE_NAMESPACE, Endpoint.V1_DELETE_NAMESPACE)) {
      return List.of(Target.of(request.namespace(), Grants.SCHEMA_ITSELF));
    }

    return created(request);
  }

  private List<Target> created(Request request) {
    if (is(request, Endpoint.V1_CREATE_NAMESPACE)) {
      Namespace schema = request.json(CreateNamespaceRequest.class).namespace();
      return List.of(Target.of(schema, Grants.SCHEMA_ITSELF));
    }

    if (is(request, Endpoint.V1_CREATE_TABLE)) {
      return List.of(Target.of(request.namespace(), request.json(CreateTableRequest.class).name()));
    }

    if (is(request, Endpoint.V1_CREATE_VIEW)) {
      return List.of(Target.of(request.namespace(), request.json(CreateViewRequest.class).name()));
    }

    if (is(request, Endpoint.V1_REGISTER_TABLE)) {
      return registered(request, request.json(RegisterTableRequest.class).name());
    }

    if (is(request, Endpoint.V1_REGISTER_VIEW)) {
      return registered(request, request.json(RegisterViewRequest.class).name());
    }

    if (is(request, Endpoint.V1_REPORT_METRICS)) {
      return List.of();
    }

    // So that an endpoint that is added to the routes and not here is closed to all.
    throw Routes.noSuchEndpoint(request);
  }

  /** The metadata may be any table's, which could then be read or purged under the new name. */
  private List<Target> registered(Request request, String name) {
    List<Target> targets = new ArrayList<>(List.of(Target.of(request.namespace(), name)));
    addTables(Namespace.empty(), targets);
    return targets;
  }

  private void addTables(Namespace parent, List<Target> targets) {
    for (Namespace schema : catalog.listNamespaces(parent)) {
      catalog.listTables(schema).forEach(table -> targets.add(Target.of(table)));
      addTables(schema, targets);
    }
  }

  private static boolean is(Request request, Endpoint... endpoints) {
    return Stream.of(endpoints).anyMatch(request::matches);
  }
}
