package io.tapelake.tables;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/** Tables of the user's naming that have an event table's shape, and are filled from its topics. */
public final class ReplayTables {
  private static final String REPLAY_OF = "tapelake.replay-of";

  private ReplayTables() {}

  /**
   * Loads the table, or creates it.
   *
   * @throws TapelakeException if anything but an earlier replay of these events has the name
   */
  public static Table open(Lake lake, String name, EventTable events) {
    if (!name.matches("[a-z][a-z0-9_]{0,127}")) {
      throw refusal(name, "use up to 128 small letters, digits and '_', starting with a letter");
    }

    TableIdentifier identifier = Lake.identifier(name);
    if (lake.catalog().viewExists(identifier)) {
      throw refusal(name, "it is a view");
    }

    if (!lake.catalog().tableExists(identifier)) {
      Schema schema = Schemas.of(events);
      Map<String, String> properties = Schemas.properties(events);
      properties.put(REPLAY_OF, events.tableName());
      lake.catalog().createTable(identifier, schema, Schemas.spec(schema), properties);
    }

    Table table = lake.catalog().loadTable(identifier);
    if (!events.tableName().equals(table.properties().get(REPLAY_OF))) {
      throw refusal(name, "it exists, and is no replay of " + events.tableName());
    }

    return table;
  }

  private static TapelakeException refusal(String name, String cause) {
    return new TapelakeException("Cannot replay into " + name + ": " + cause + ".");
  }
}
