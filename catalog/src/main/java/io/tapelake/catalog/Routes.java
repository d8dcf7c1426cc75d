package io.tapelake.catalog;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;

/**
 * The endpoints of the REST catalog protocol, each mapped to Iceberg's own handler.
 *
 * <p>Multi-table commits are not offered, because a JDBC catalog cannot make them atomic. Lists
 * come whole, which the protocol allows.
 */
final class Routes {
  private static final Endpoint CONFIG = Endpoint.create("GET", "/v1/config");

  private final JdbcCatalog catalog;
  private final BusyTables busy;
  private final Map<Endpoint, Function<Request, Optional<RESTResponse>>> routes =
      new LinkedHashMap<>();
  private final Object changeLock = new Object();

  Routes(JdbcCatalog catalog, BusyTables busy) {
    this.catalog = catalog;
    this.busy = busy;
    addNamespaces();
    addTables();
    addViews();
    // Clients send these unless told not to; nothing here reads them.
    perform(Endpoint.V1_REPORT_METRICS, request -> {});
    ConfigResponse config =
        ConfigResponse.builder().withEndpoints(List.copyOf(routes.keySet())).build();
    answer(CONFIG, request -> config);
  }

  /** Returns the response's body, if it has one. */
  Optional<RESTResponse> serve(Request request) {
    Function<Request, Optional<RESTResponse>> route =
        routes.entrySet().stream()
            .filter(entry -> request.matches(entry.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElseThrow(() -> noSuchEndpoint(request));
    if (request.isRead()) {
      return route.apply(request);
    }

    // The JDBC catalog checks and then changes in separate statements, as in dropping a namespace.
    synchronized (changeLock) {
      return route.apply(request);
    }
  }

  static RuntimeException noSuchEndpoint(Request request) {
    return new UnsupportedOperationException(
        "Cannot serve " + request + ": there is no such endpoint");
  }

  private void addNamespaces() {
    answer(Endpoint.V1_LIST_NAMESPACES, this::listNamespaces);
    answer(
        Endpoint.V1_CREATE_NAMESPACE,
        request ->
            CatalogHandlers.createNamespace(catalog, request.json(CreateNamespaceRequest.class)));
    answer(
        Endpoint.V1_LOAD_NAMESPACE,
        request -> CatalogHandlers.loadNamespace(catalog, request.namespace()));
    answer(
        Endpoint.V1_UPDATE_NAMESPACE,
        request ->
            CatalogHandlers.updateNamespaceProperties(
                catalog,
                request.namespace(),
                request.json(UpdateNamespacePropertiesRequest.class)));
    perform(
        Endpoint.V1_NAMESPACE_EXISTS,
        request -> CatalogHandlers.namespaceExists(catalog, request.namespace()));
    perform(
        Endpoint.V1_DELETE_NAMESPACE,
        request -> CatalogHandlers.dropNamespace(catalog, request.namespace()));
  }

  private void addTables() {
    answer(
        Endpoint.V1_LIST_TABLES,
        request -> CatalogHandlers.listTables(catalog, request.namespace()));
    answer(Endpoint.V1_CREATE_TABLE, this::createTable);
    answer(
        Endpoint.V1_REGISTER_TABLE,
        request ->
            CatalogHandlers.registerTable(
                catalog, request.namespace(), request.json(RegisterTableRequest.class)));
    answer(Endpoint.V1_LOAD_TABLE, this::loadTable);
    answer(
        Endpoint.V1_UPDATE_TABLE,
        request -> busy.commit(request.identifier(), request.json(UpdateTableRequest.class)));
    perform(
        Endpoint.V1_TABLE_EXISTS,
        request -> CatalogHandlers.tableExists(catalog, request.identifier()));
    perform(
        Endpoint.V1_RENAME_TABLE,
        request -> CatalogHandlers.renameTable(catalog, request.json(RenameTableRequest.class)));
    perform(Endpoint.V1_DELETE_TABLE, this::dropTable);
  }

  private void addViews() {
    answer(
        Endpoint.V1_LIST_VIEWS, request -> CatalogHandlers.listViews(catalog, request.namespace()));
    answer(
        Endpoint.V1_CREATE_VIEW,
        request ->
            CatalogHandlers.createView(
                catalog, request.namespace(), request.json(CreateViewRequest.class)));
    answer(
        Endpoint.V1_REGISTER_VIEW,
        request ->
            CatalogHandlers.registerView(
                catalog, request.namespace(), request.json(RegisterViewRequest.class)));
    answer(
        Endpoint.V1_LOAD_VIEW, request -> CatalogHandlers.loadView(catalog, request.identifier()));
    answer(
        Endpoint.V1_UPDATE_VIEW,
        request ->
            CatalogHandlers.updateView(
                catalog, request.identifier(), request.json(UpdateTableRequest.class)));
    perform(
        Endpoint.V1_VIEW_EXISTS,
        request -> CatalogHandlers.viewExists(catalog, request.identifier()));
    perform(
        Endpoint.V1_RENAME_VIEW,
        request -> CatalogHandlers.renameView(catalog, request.json(RenameTableRequest.class)));
    perform(
        Endpoint.V1_DELETE_VIEW,
        request -> CatalogHandlers.dropView(catalog, request.identifier()));
  }

  private RESTResponse listNamespaces(Request request) {
    String parent = request.parameter("parent", "");
    return CatalogHandlers.listNamespaces(
        catalog, parent.isEmpty() ? Namespace.empty() : RESTUtil.namespaceFromQueryParam(parent));
  }

  private RESTResponse createTable(Request request) {
    CreateTableRequest creation = request.json(CreateTableRequest.class);
    // A staged creation would otherwise fail only after its data is written.
    CatalogHandlers.namespaceExists(catalog, request.namespace());
    if (creation.stageCreate()) {
      return CatalogHandlers.stageTableCreate(catalog, request.namespace(), creation);
    }

    return CatalogHandlers.createTable(catalog, request.namespace(), creation);
  }

  private RESTResponse loadTable(Request request) {
    SnapshotMode mode =
        SnapshotMode.valueOf(request.parameter("snapshots", "all").toUpperCase(Locale.ROOT));
    Optional<TableMetadata> kept =
        mode == SnapshotMode.ALL ? busy.metadata(request.identifier()) : Optional.empty();
    return kept.map(metadata -> LoadTableResponse.builder().withTableMetadata(metadata).build())
        .orElseGet(() -> CatalogHandlers.loadTable(catalog, request.identifier(), mode));
  }

  private void dropTable(Request request) {
    if (request.isPurge()) {
      CatalogHandlers.purgeTable(catalog, request.identifier());
    } else {
      CatalogHandlers.dropTable(catalog, request.identifier());
    }
  }

  private void answer(Endpoint endpoint, Function<Request, RESTResponse> handler) {
    routes.put(endpoint, handler.andThen(Optional::of));
  }

  private void perform(Endpoint endpoint, Consumer<Request> handler) {
    routes.put(
        endpoint,
        request -> {
          handler.accept(request);
          return Optional.empty();
        });
  }
}
