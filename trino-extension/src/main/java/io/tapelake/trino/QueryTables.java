package io.tapelake.trino;

import io.trino.spi.eventlistener.ColumnInfo;
import io.trino.spi.eventlistener.QueryCompletedEvent;
import io.trino.spi.eventlistener.QueryInputMetadata;
import io.trino.spi.eventlistener.TableInfo;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a statement used, and under which filters and masks. A mask's text holds its key. */
final class QueryTables {
  // The connector's own class is out of reach, and may come as a map. Both print this way.
  private static final Pattern SNAPSHOT =
      Pattern.compile("snapshotId=(?:Optional(?:Long)?\\[)?(-?[0-9]+)");
  private static final Pattern STRING = Pattern.compile("'([^']*)'");
  private static final Pattern DEFINED =
      Pattern.compile(
          "(?i)\\s*+(?:CREATE|ALTER|DROP|TRUNCATE|COMMENT\\s+ON)\\s+(?:OR\\s+REPLACE\\s+)?(?:TABLE|VIEW)\\s+"
              + "(?:IF\\s+(?:NOT\\s+)?EXISTS\\s+)?(?:(?:lake\\.)?surveillance\\.)?([\\w.]++)(?!\")");
  private static final int SHORTEST_KEY = 16;

  private final Set<String> named = new TreeSet<>();
  private final Set<String> tables = new TreeSet<>();
  private final Set<String> snapshots = new TreeSet<>();
  private final Set<String> filters = new TreeSet<>();
  private final Set<String> masks = new TreeSet<>();
  private final Set<String> keys = new HashSet<>();

  QueryTables(QueryCompletedEvent event) {
    event.getMetadata().getTables().forEach(this::add);
    for (QueryInputMetadata input : event.getIoMetadata().getInputs()) {
      String name = name(input.getCatalogName(), input.getSchema(), input.getTable());
      tables.add(name);
      Matcher snapshot = SNAPSHOT.matcher(input.getConnectorInfo().map(String::valueOf).orElse(""));
      if (snapshot.find()) {
        snapshots.add(name + "=" + snapshot.group(1));
      }
    }

    event
        .getIoMetadata()
        .getOutput()
        .map(output -> name(output.getCatalogName(), output.getSchema(), output.getTable()))
        .or(() -> defined(event.getMetadata().getQuery()))
        .ifPresent(
            written -> {
              tables.add(written);
              named.clear();
              named.add(written);
            });
  }

  /** The table that was written, or else those that the statement names. */
  String object() {
    return String.join(", ", named.isEmpty() ? tables : named);
  }

  Map<String, String> details() {
    return Map.of(
        "tables", String.join("\n", tables),
        "snapshots", String.join("\n", snapshots),
        "filters", withoutKeys(String.join("\n", filters)),
        "masks", String.join("\n", masks));
  }

  /** Trino's message about a faulty mask may quote it. */
  String withoutMasks(String message) {
    return withoutKeys(
        message.replaceFirst("(?s)((?:Invalid column|Column) mask for '[^']*').*", "$1"));
  }

  private String withoutKeys(String text) {
    String rest = text;
    for (String key : keys) {
      rest = rest.replace(key, "***");
    }

    return rest;
  }

  private void add(TableInfo table) {
    String name = name(table.getCatalog(), table.getSchema(), table.getTable());
    tables.add(name);
    if (table.isDirectlyReferenced()) {
      named.add(name);
    }

    table.getFilters().forEach(filter -> filters.add(name + ": " + oneLine(filter)));
    for (ColumnInfo column : table.getColumns()) {
      if (column.getMask().isPresent()) {
        masks.add(name + "." + oneLine(column.getColumn()));
        STRING
            .matcher(column.getMask().get())
            .results()
            .map(string -> string.group(1))
            .filter(string -> string.length() >= SHORTEST_KEY)
            .forEach(keys::add);
      }
    }
  }

  /** Trino names no table for DDL. This finds a plain name, and the SQL has the others. */
  private static Optional<String> defined(String sql) {
    Matcher name = DEFINED.matcher(sql);
    return name.lookingAt()
        ? Optional.of(name.group(1).toLowerCase(Locale.ROOT))
        : Optional.empty();
  }

  private static String name(String catalog, String schema, String table) {
    boolean isUsual = catalog.equals("lake") && schema.equals("surveillance");
    // The Iceberg connector's name for a table's rows.
    String rows = table.replaceFirst("\\$data(@.*)?$", "");
    return oneLine(isUsual ? rows : catalog + "." + schema + "." + rows);
  }

  private static String oneLine(String text) {
    return text.replace('\n', ' ').replace('\r', ' ');
  }
}
