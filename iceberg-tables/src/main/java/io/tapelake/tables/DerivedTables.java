package io.tapelake.tables;

import io.tapelake.events.EventTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;

/** Makes tables and Trino views that are worked out from the event tables. */
public final class DerivedTables {
  private static final String DIALECT = "trino";
  private static final String OURS = "tapelake.view";

  // Maintenance expires the snapshots of tables that have a property of Tapelake's, and no others.
  private static final String OWN_TABLE = "tapelake.table";

  private DerivedTables() {}

  /** The built-in columns of an event table. */
  public static Schema schemaOf(EventTable table) {
    return Schemas.of(table);
  }

  /** A schema of these fields, whatever ids they had. */
  public static Schema schema(List<NestedField> fields) {
    return new Schema(
        TypeUtil.assignFreshIds(Types.StructType.of(fields), new AtomicInteger()::incrementAndGet)
            .asStructType()
            .fields());
  }

  /** Unless it exists, creates a table that is partitioned and stored as the event tables are. */
  public static void createTable(Lake lake, String name, Schema schema, Map<String, String> more) {
    createTable(lake, name, schema, Schemas.spec(schema), more);
  }

  /** The same with partitions of its own. */
  public static void createTable(
      Lake lake, String name, Schema schema, PartitionSpec spec, Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(Schemas.properties(EventTable.MARKET_DATA));
    properties.put(OWN_TABLE, "true");
    properties.putAll(more);
    try {
      if (!lake.catalog().tableExists(Lake.identifier(name))) {
        lake.catalog().createTable(Lake.identifier(name), schema, spec, properties);
      }
    } catch (AlreadyExistsException e) {
      // Someone else has just made it.
    }
  }

  /**
   * Creates a view that runs with its reader's rights, or brings it up to date. A table or view
   * that someone else gave this name is left alone.
   */
  public static void defineView(Lake lake, String name, Schema schema, String sql) {
    TableIdentifier identifier = Lake.identifier(name);
    ViewBuilder builder =
        lake.catalog()
            .buildView(identifier)
            .withSchema(schema)
            .withDefaultCatalog(lake.catalog().name())
            .withDefaultNamespace(identifier.namespace())
            .withQuery(DIALECT, sql)
            .withProperty(OURS, "true");
    try {
      if (lake.catalog().viewExists(identifier)) {
        View view = lake.catalog().loadView(identifier);
        if (view.properties().containsKey(OURS) && !view.sqlFor(DIALECT).sql().equals(sql)) {
          builder.replace();
        }
      } else {
        builder.create();
      }
    } catch (AlreadyExistsException | CommitFailedException e) {
      // A table has the name, or another process has just done the same.
    }
  }
}
