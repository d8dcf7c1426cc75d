package io.tapelake.catalog;

import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.jspecify.annotations.Nullable;

/**
 * Makes commits, and for a minute keeps the metadata that each read back. The JDBC catalog would
 * parse it again for every load and for the next commit. What is kept is used only while the
 * catalog's database names its file.
 */
final class BusyTables {
  private static final long KEPT_NANOS = Duration.ofMinutes(1).toNanos();

  /** The table is not thread-safe, so it is for commits alone. */
  private record Kept(Table table, TableMetadata metadata, long nanos) {
    boolean isOld() {
      return System.nanoTime() - nanos > KEPT_NANOS;
    }
  }

  private final Catalog catalog;
  private final TableTags tags;
  private final Map<TableIdentifier, SoftReference<Kept>> kept = new ConcurrentHashMap<>();

  BusyTables(Catalog catalog, TableTags tags) {
    this.catalog = catalog;
    this.tags = tags;
  }

  Optional<TableMetadata> metadata(TableIdentifier name) {
    return current(name).map(Kept::metadata);
  }

  synchronized LoadTableResponse commit(TableIdentifier name, UpdateTableRequest request) {
    kept.values().removeIf(one -> usable(one).isEmpty());
    OneCommit commit = new OneCommit();
    LoadTableResponse response = CatalogHandlers.updateTable(commit, name, request);
    if (commit.table instanceof HasTableOperations table) {
      Kept latest = new Kept(commit.table, table.operations().current(), System.nanoTime());
      kept.put(name, new SoftReference<>(latest));
    }

    return response;
  }

  private Optional<Kept> current(TableIdentifier name) {
    return usable(kept.get(name))
        .filter(one -> one.metadata().metadataFileLocation().equals(tags.location(name)));
  }

  private static Optional<Kept> usable(@Nullable SoftReference<Kept> reference) {
    return Optional.ofNullable(reference).map(SoftReference::get).filter(one -> !one.isOld());
  }

  /** The catalog as Iceberg's handler of a commit sees it. */
  private final class OneCommit implements Catalog {
    private @Nullable Table table;

    @Override
    public Table loadTable(TableIdentifier name) {
      this.table = current(name).map(Kept::table).orElseGet(() -> catalog.loadTable(name));
      return table;
    }

    @Override
    public TableBuilder buildTable(TableIdentifier name, Schema schema) {
      return catalog.buildTable(name, schema);
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
      return catalog.listTables(namespace);
    }

    @Override
    public boolean dropTable(TableIdentifier name, boolean purge) {
      return catalog.dropTable(name, purge);
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
      catalog.renameTable(from, to);
    }
  }
}
