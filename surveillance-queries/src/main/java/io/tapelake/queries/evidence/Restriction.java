package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.access.Exposure;
import io.tapelake.access.Mask;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Sight;
import io.tapelake.queries.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What the maker of a pack could not see. The manifest records it, so that someone who sees more
 * can select the same rows, even after the maker's role has changed.
 *
 * @param masks by table and column, less the columns that were clear
 */
record Restriction(Sight sight, Map<String, Map<String, Mask>> masks) {
  static final Restriction NONE = new Restriction(Sight.ALL, Map.of());

  /** Takes the policy's tables. */
  static Restriction of(Sight sight, Map<String, Exposure> tables) {
    Map<String, Map<String, Mask>> masks = new TreeMap<>();
    for (String table : sight.isMasked() ? Selections.TABLES : List.<String>of()) {
      Exposure exposure = tables.get(table);
      for (String column : Selections.columns(table)) {
        Mask mask =
            exposure == null ? Mask.HIDDEN : exposure.columns().getOrDefault(column, Mask.HIDDEN);
        if (mask != Mask.CLEAR) {
          masks.computeIfAbsent(table, unused -> new TreeMap<>()).put(column, mask);
        }
      }
    }

    return new Restriction(sight, masks);
  }

  /** Reads what {@link #toJson} wrote. A pack that has none has no restriction. */
  static Restriction of(JsonNode json) {
    Map<String, Map<String, Mask>> masks = new TreeMap<>();
    for (Map.Entry<String, JsonNode> table : json.path("masks").properties()) {
      Map<String, Mask> columns = new TreeMap<>();
      table.getValue().forEachEntry((column, name) -> columns.put(column, mask(name.asText())));
      masks.put(table.getKey(), columns);
    }

    List<String> desks = json.hasNonNull("desks") ? Json.texts(json.path("desks")) : null;
    return new Restriction(new Sight(desks, json.path("masked").asBoolean()), masks);
  }

  boolean isNone() {
    return sight.isAll();
  }

  /** Trino masks such a reader's rows itself, and does not let them make pseudonyms. */
  Restriction forMaskedReader() {
    return new Restriction(sight, Map.of());
  }

  List<String> caveats() {
    List<String> caveats = new ArrayList<>(sight.sentences());
    caveats.add("Completeness was not checked, as that takes someone who sees everything.");
    return caveats;
  }

  /** What the maker saw of a table, to follow FROM. */
  String relation(String table, String version) {
    List<String> desks = table.equals("market_data") ? null : sight.desks();
    Map<String, Mask> masked = masks.getOrDefault(table, Map.of());
    if (desks == null && masked.isEmpty()) {
      return table + version;
    }

    String columns =
        Selections.columns(table).stream()
            .map(name -> masked.getOrDefault(name, Mask.CLEAR).sql(name) + " AS " + Sql.name(name))
            .collect(Collectors.joining(", "));
    return "(SELECT %s FROM %s%s%s)"
        .formatted(
            masked.isEmpty() ? "*" : columns,
            table,
            version,
            desks == null ? "" : " WHERE desk IN (" + Selection.literals(desks) + ")");
  }

  JsonNode toJson() {
    ObjectNode json = Json.object().put("masked", sight.isMasked());
    json.set("desks", Json.of(sight.desks()));
    json.set("masks", Json.of(masks));
    return json;
  }

  private static Mask mask(String name) {
    try {
      return Mask.valueOf(name);
    } catch (IllegalArgumentException e) {
      throw new TapelakeException(
          "Cannot apply the mask " + name + ": it needs a later release.", e);
    }
  }
}
