package io.tapelake.tables;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;

/** A connection to the catalog that holds the tables. */
public final class Lake implements Closeable {
  private static final Namespace NAMESPACE = Namespace.of("surveillance");

  private final RESTCatalog catalog;

  private Lake(RESTCatalog catalog) {
    this.catalog = catalog;
  }

  public static Lake open(CatalogSettings settings) {
    return new Lake(settings.connect());
  }

  /** Creates the tables that are missing. */
  public void createTables() {
    if (!catalog.namespaceExists(NAMESPACE)) {
      unlessItExists(() -> catalog.createNamespace(NAMESPACE));
    }

    for (EventTable table : EventTable.values()) {
      if (!catalog.tableExists(identifier(table))) {
        Schema schema = Schemas.of(table);
        unlessItExists(
            () ->
                catalog.createTable(
                    identifier(table), schema, Schemas.spec(schema), Schemas.properties(table)));
      }
    }
  }

  /** Loads the table as it is now. */
  public Table table(EventTable table) {
    try {
      return catalog.loadTable(identifier(table));
    } catch (NoSuchTableException e) {
      throw new TapelakeException("Cannot find table " + identifier(table) + " in the catalog.", e);
    }
  }

  /** For tables and views that hold no events. The lake closes it. */
  public RESTCatalog catalog() {
    return catalog;
  }

  /** The catalog's name for a table or view in the schema {@code surveillance}. */
  public static TableIdentifier identifier(String name) {
    return TableIdentifier.of(NAMESPACE, name);
  }

  @Override
  public void close() {
    try {
      catalog.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static TableIdentifier identifier(EventTable table) {
    return TableIdentifier.of(NAMESPACE, table.tableName());
  }

  private static void unlessItExists(Runnable creation) {
    try {
      creation.run();
    } catch (AlreadyExistsException e) {
      // Someone else has just made it.
    }
  }
}
