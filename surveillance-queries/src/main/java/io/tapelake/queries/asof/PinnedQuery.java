package io.tapelake.queries.asof;

import io.tapelake.access.Policy;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.NotAllowedException;
import io.tapelake.queries.Sql;
import io.tapelake.queries.SqlToken;
import io.tapelake.tables.Lake;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Puts a WITH clause before a query, whose names hide those of the lake's tables and views. */
final class PinnedQuery {
  private static final Set<String> AFTER_FROM =
      Set.of("select", "where", "group", "having", "window", "order", "limit", "values");

  private final Pins pins;
  private final Lake lake;
  private final Set<String> tables;
  private final Set<String> views;
  private final Set<String> defined = new HashSet<>();
  private final List<String> definitions = new ArrayList<>();

  PinnedQuery(Pins pins, Lake lake) {
    this.pins = pins;
    this.lake = lake;
    this.tables = names(lake.catalog().listTables(Namespace.of(Lake.SCHEMA)));
    this.views = names(lake.catalog().listViews(Namespace.of(Lake.SCHEMA)));
  }

  String of(String query) {
    List<SqlToken> tokens = SqlToken.split(query);
    define(tokens);
    if (definitions.isEmpty()) {
      return query;
    }

    SqlToken first = tokens.get(0);
    if (first.isWord("with") && tokens.get(1).isWord("recursive")) {
      throw new TapelakeException("Cannot pin a query that starts WITH RECURSIVE.");
    }

    return query.substring(0, first.start())
        + "WITH\n"
        + String.join(",\n", definitions)
        + (first.isWord("with")
            ? "," + query.substring(first.end())
            : "\n" + query.substring(first.start()));
  }

  private void define(List<SqlToken> tokens) {
    // The query's own names by depth. Each holds from the end of its body to the end of its scope.
    Map<String, Integer> own = new HashMap<>();
    Map<Integer, String> defining = new HashMap<>();
    // For each open bracket, whether a comma there is followed by a relation.
    List<Boolean> inFrom = new ArrayList<>(List.of(false));
    boolean isRelationNext = false;
    for (int i = 0; i < tokens.size(); i++) {
      SqlToken token = tokens.get(i);
      int depth = inFrom.size() - 1;
      if (i + 2 < tokens.size() && tokens.get(i + 1).isWord("as") && tokens.get(i + 2).is("(")) {
        defining.put(depth, token.name());
      } else if (isRelationNext && (isPinnable(token.name()) || !own.containsKey(token.name()))) {
        define(tokens, i);
      }

      boolean isFrom = token.isWord("from") && !(i > 0 && tokens.get(i - 1).isWord("distinct"));
      boolean isWith =
          token.isWord("with")
              && !(i + 1 < tokens.size() && tokens.get(i + 1).isWord("ordinality"));
      if (token.is("(") || token.is("[")) {
        inFrom.add(isRelationNext);
      } else if ((token.is(")") || token.is("]")) && depth > 0) {
        inFrom.remove(depth);
        own.values().removeIf(scope -> scope >= depth);
        String ended = defining.remove(depth - 1);
        if (ended != null) {
          own.putIfAbsent(ended, depth - 1);
        }
      } else if (isFrom || isWith || AFTER_FROM.stream().anyMatch(token::isWord)) {
        inFrom.set(depth, isFrom);
      }

      isRelationNext =
          isFrom
              || token.isWord("join")
              || token.isWord("table")
              || (token.is("(") && isRelationNext)
              || (token.is(",") && inFrom.get(depth));
    }
  }

  private void define(List<SqlToken> tokens, int start) {
    int last = start;
    while (last + 2 < tokens.size() && tokens.get(last + 1).is(".")) {
      last += 2;
    }

    String name = tokens.get(last).name();
    if (!tables.contains(name) && !views.contains(name)) {
      return;
    }

    if (last > start) {
      throw new TapelakeException(
          "Cannot pin the query: write %s without its catalog and schema.".formatted(name));
    }

    if (defined.add(name)) {
      String relation = views.contains(name) ? view(name) : pins.table(name).sql();
      definitions.add(Sql.name(name) + " AS " + relation);
    }
  }

  /** Such a name is defined even if the query has one alike, which may be in another scope. */
  private boolean isPinnable(String name) {
    return views.contains(name) || Pins.SOURCES.contains(name);
  }

  private String view(String name) {
    // Its text would be handed out, and a firm's own view may name a client.
    if (pins.reader() != null && !Policy.ownerOnly().tables().containsKey(name)) {
      throw new NotAllowedException(
          "Cannot pin the view " + name + ": only the owner can pin one that is not built in.");
    }

    String sql = lake.catalog().loadView(Lake.identifier(name)).sqlFor("trino").sql();
    define(SqlToken.split(sql));
    return "(\n" + sql.strip() + "\n)";
  }

  private static Set<String> names(List<TableIdentifier> identifiers) {
    return identifiers.stream().map(TableIdentifier::name).collect(Collectors.toSet());
  }
}
