package io.tapelake.compaction;

import io.tapelake.catalog.Outages;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.executions.Executions;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.util.PropertyUtil;

/** Tells Tapelake's tables from those that users made in the same schema. */
final class OwnTables {
  private static final Set<String> OF_RECORDS =
      Stream.concat(
              Arrays.stream(EventTable.values()).map(EventTable::tableName),
              Stream.of(Executions.TABLE))
          .collect(Collectors.toUnmodifiableSet());
  private static final Set<String> OF_REFERENCE_DATA =
      Set.of("reference_accounts", "reference_instruments", "reference_calendars");

  // The rest have a property of Tapelake's.
  private static final Set<String> UNMARKED =
      Set.of(Ledger.TABLE, "book_checkpoints", "rebuilt_fills");

  private OwnTables() {}

  /** The names of all the schema's tables, whoever made them, in order. */
  static List<String> names(Lake lake) {
    return lake.catalog().listTables(Namespace.of(Lake.SCHEMA)).stream()
        .map(TableIdentifier::name)
        .sorted()
        .toList();
  }

  /** The tables of events, and {@code executions}. */
  static List<String> ofRecords(Lake lake) {
    return names(lake).stream().filter(OF_RECORDS::contains).toList();
  }

  static List<String> withHistory(Lake lake) {
    return names(lake).stream().filter(OwnTables::hasHistory).toList();
  }

  /** Whether it keeps hourly and daily snapshots. */
  static boolean hasHistory(String name) {
    return OF_RECORDS.contains(name) || OF_REFERENCE_DATA.contains(name);
  }

  static boolean isOwn(String name, Table table) {
    return hasHistory(name)
        || UNMARKED.contains(name)
        || table.properties().keySet().stream().anyMatch(key -> key.startsWith("tapelake."));
  }

  /** Whether maintenance itself adds to it, and so would never rest if it kept it tidy. */
  static boolean growsWithMaintenance(String name) {
    return name.equals(Ledger.TABLE) || name.equals("maintenance_runs") || name.equals("audit");
  }

  /** Whether its rows are records, or are worked out from them, and so go when they are old. */
  static boolean hasRecords(String name, Table table) {
    return isOwn(name, table) && OldRecords.areIn(table);
  }

  /** Iceberg's way to say that something else may use the table's files. */
  static boolean mayDeleteFiles(Table table) {
    return PropertyUtil.propertyAsBoolean(table.properties(), TableProperties.GC_ENABLED, true);
  }

  static Table load(Lake lake, String name) {
    return lake.catalog().loadTable(Lake.identifier(name));
  }

  /** The other names under which the schema has this very table, and so its files. */
  static List<String> twins(Lake lake, String name, Table table) {
    return names(lake).stream()
        .filter(other -> !other.equals(name) && hasUuid(lake, other, table))
        .toList();
  }

  /**
   * What is due for each of Tapelake's tables. One that cannot be looked at gets a task that fails,
   * and holds no other back.
   */
  static List<Task> tasks(Lake lake, String kind, BiFunction<String, Table, List<Task>> due) {
    List<Task> tasks = new ArrayList<>();
    for (String name : names(lake)) {
      try {
        Table table = load(lake, name);
        if (isOwn(name, table) && table.currentSnapshot() != null) {
          tasks.addAll(due.apply(name, table));
        }
      } catch (RuntimeException e) {
        if (Outages.explain(e)) {
          throw e;
        }

        String cause = "Cannot read table " + name + ": " + e.getMessage();
        Supplier<String> failure =
            () -> {
              throw new TapelakeException(cause, e);
            };
        tasks.add(new Task(kind, name, null, "fail, as the table cannot be read", failure));
      }
    }

    return tasks;
  }

  /** Whether the time in a table's property is at least so far from now, or there is none. */
  static boolean isStale(Table table, String property, Instant now, Duration interval) {
    try {
      Instant last = Instant.parse(table.properties().getOrDefault(property, ""));
      return Duration.between(last, now).abs().compareTo(interval) >= 0;
    } catch (DateTimeParseException e) {
      return true;
    }
  }

  private static boolean hasUuid(Lake lake, String name, Table table) {
    try {
      return load(lake, name).uuid().equals(table.uuid());
    } catch (NoSuchTableException e) {
      return false;
    }
  }
}
