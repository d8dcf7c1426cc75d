package io.tapelake.tables;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.EventTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/** A real REST catalog in a folder of its own, which hands out fresh tables. */
final class TestLake implements AutoCloseable {
  private static final Namespace NAMESPACE = Namespace.of("test");

  private final Path folder;
  private final CatalogServer server;
  private final RESTCatalog catalog;
  private int tables;

  TestLake() throws IOException {
    this.folder = Files.createTempDirectory("tapelake-tables");
    this.server = CatalogServer.start(folder, 0, Map.of("test", "secret"));
    this.catalog = server.settings("test").connect();
    catalog.createNamespace(NAMESPACE);
  }

  Table newTable(EventTable events, Map<String, String> overrides) {
    Map<String, String> properties = new HashMap<>(Schemas.properties(events));
    properties.putAll(overrides);
    Schema schema = Schemas.of(events);
    return catalog.createTable(
        TableIdentifier.of(NAMESPACE, "t" + ++tables), schema, Schemas.spec(schema), properties);
  }

  /** The newest table as another process would hold it. */
  Table loadAgain() {
    return catalog.loadTable(TableIdentifier.of(NAMESPACE, "t" + tables));
  }

  Lake openLake() {
    return Lake.open(server.settings("test"));
  }

  @Override
  public void close() throws IOException {
    catalog.close();
    server.close();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
