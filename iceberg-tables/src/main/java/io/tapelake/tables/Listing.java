package io.tapelake.tables;

import io.tapelake.catalog.Outages;
import io.tapelake.events.TapelakeException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** Every table of the schema by name, where one that is broken does not hide the others. */
record Listing(Map<String, TableMetadata> tables, Map<String, RuntimeException> broken) {

  static Listing of(Lake lake) {
    Listing listing = new Listing(new TreeMap<>(), new TreeMap<>());
    for (TableIdentifier table : lake.catalog().listTables(Lake.NAMESPACE)) {
      try {
        listing.tables.put(table.name(), metadata(lake.catalog().loadTable(table)));
      } catch (NoSuchTableException e) {
        // Iceberg's client says the same of a table whose metadata file is missing.
        if (lake.catalog().listTables(Lake.NAMESPACE).contains(table)) {
          listing.broken.put(table.name(), e);
        }
      } catch (RuntimeException e) {
        if (Outages.explain(e)) {
          throw e;
        }

        listing.broken.put(table.name(), e);
      }
    }

    return listing;
  }

  static TableMetadata metadata(Table table) {
    return ((HasTableOperations) table).operations().current();
  }

  /** For after the work on the other tables. */
  void requireNoneBroken(String work) {
    if (!broken.isEmpty()) {
      Map.Entry<String, RuntimeException> first = broken.entrySet().iterator().next();
      throw new TapelakeException(
          "Cannot %s of table %s: %s"
              .formatted(work, first.getKey(), first.getValue().getMessage()),
          first.getValue());
    }
  }
}
