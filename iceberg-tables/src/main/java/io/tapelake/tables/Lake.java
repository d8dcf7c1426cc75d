package io.tapelake.tables;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.catalog.Outages;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the catalog that holds the tables. Each commit made through it is recorded in the
 * {@link Locations}.
 */
public final class Lake implements Closeable {
  public static final String SCHEMA = "surveillance";

  static final Namespace NAMESPACE = Namespace.of(SCHEMA);

  private final RESTCatalog catalog;
  private @Nullable Locations locations;
  private volatile boolean closed;

  private Lake(CatalogSettings settings) {
    this.catalog = settings.connect(this::record);
  }

  public static Lake open(CatalogSettings settings) {
    Lake lake = new Lake(settings);
    try {
      lake.locations();
    } catch (RuntimeException e) {
      // In an outage it would be too late to ask. But there may be no schema yet.
    }

    return lake;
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

  /**
   * For a reader that can do with a table that is a little behind: while the catalog is away, gives
   * the table at its recorded location, which cannot be changed or refreshed.
   */
  public Table tableOrRecorded(EventTable table) {
    try {
      return table(table);
    } catch (RESTException e) {
      if (!Outages.explain(e)) {
        throw e;
      }

      try {
        return locations().table(table.tableName());
      } catch (RuntimeException another) {
        e.addSuppressed(another);
        throw e;
      }
    }
  }

  /** The records of where each table's newest metadata is. The lake closes them. */
  public synchronized Locations locations() {
    if (locations == null) {
      String folder = catalog.loadNamespaceMetadata(NAMESPACE).get("location");
      if (folder == null) {
        throw new TapelakeException(
            "Cannot record where the tables are: the catalog gives schema %s no location property."
                .formatted(SCHEMA));
      }

      this.locations = Locations.in(folder, catalog.properties());
    }

    return locations;
  }

  /** For tables and views that hold no events. The lake closes it. */
  public RESTCatalog catalog() {
    return catalog;
  }

  /** The catalog's name for a table or view in the schema {@code surveillance}. */
  public static TableIdentifier identifier(String name) {
    return TableIdentifier.of(NAMESPACE, name);
  }

  public boolean isClosed() {
    return closed;
  }

  @Override
  public synchronized void close() {
    this.closed = true;
    try (Locations records = locations) {
      catalog.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void record(TableIdentifier table, TableMetadata metadata) {
    if (table.namespace().equals(NAMESPACE)) {
      locations().record(TableLocation.of(table.name(), metadata));
    }
  }

  private static TableIdentifier identifier(EventTable table) {
    return TableIdentifier.of(NAMESPACE, table.tableName());
  }

  static void unlessItExists(Runnable creation) {
    try {
      creation.run();
    } catch (AlreadyExistsException e) {
      // Someone else has just made it.
    }
  }
}
