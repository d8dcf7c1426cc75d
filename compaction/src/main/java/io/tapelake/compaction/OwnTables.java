package io.tapelake.compaction;

import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.tables.Lake;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Tells Tapelake's tables from those that users made in the same schema. */
final class OwnTables {
  private static final Set<String> WITH_HISTORY =
      Stream.concat(
              Arrays.stream(EventTable.values()).map(EventTable::tableName),
              Stream.of(Executions.TABLE))
          .collect(Collectors.toUnmodifiableSet());

  private OwnTables() {}

  /** The names of all the schema's tables, whoever made them, in order. */
  static List<String> names(Lake lake) {
    return lake.catalog().listTables(Namespace.of(Lake.SCHEMA)).stream()
        .map(TableIdentifier::name)
        .sorted()
        .toList();
  }

  static List<String> withHistory(Lake lake) {
    return names(lake).stream().filter(OwnTables::hasHistory).toList();
  }

  /** Whether it keeps hourly and daily snapshots. */
  static boolean hasHistory(String name) {
    return WITH_HISTORY.contains(name);
  }
}
