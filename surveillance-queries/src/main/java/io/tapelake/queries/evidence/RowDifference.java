package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the lake's rows differ from a pack's, in whatever order either has them.
 *
 * @param lost the pack's rows that the lake does not have as they are
 * @param gained the lake's rows that the pack does not have
 */
record RowDifference(List<JsonNode> lost, List<JsonNode> gained) {
  private static final int MOST_NAMED = 3;
  private static final int MOST_CHARACTERS = 60;

  static RowDifference of(List<JsonNode> pack, List<JsonNode> lake) {
    return new RowDifference(less(pack, lake), less(lake, pack));
  }

  boolean isEmpty() {
    return lost.isEmpty() && gained.isEmpty();
  }

  /** Names the first rows and columns, in clauses. */
  String describe(List<String> key) {
    List<String> clauses = new ArrayList<>();
    for (JsonNode row : lost.subList(0, Math.min(MOST_NAMED, lost.size()))) {
      String name = name(row, key);
      String change =
          gained.stream()
              .filter(other -> name(other, key).equals(name))
              .findFirst()
              .map(other -> "has " + changes(row, other))
              .orElse("is gone");
      clauses.add("the row with " + name + " " + change);
    }

    if (lost.size() > MOST_NAMED) {
      clauses.add(lost.size() - MOST_NAMED + " more are changed or gone");
    } else if (lost.isEmpty()) {
      clauses.add(
          "the pack lacks %s, such as that with %s"
              .formatted(Words.count(gained.size(), "row"), name(gained.get(0), key)));
    }

    return String.join("; ", clauses);
  }

  private static List<JsonNode> less(List<JsonNode> rows, List<JsonNode> others) {
    Map<JsonNode, Integer> unmatched = new HashMap<>();
    others.forEach(row -> unmatched.merge(row, 1, Integer::sum));
    List<JsonNode> left = new ArrayList<>();
    for (JsonNode row : rows) {
      if (unmatched.merge(row, -1, Integer::sum) < 0) {
        left.add(row);
      }
    }

    return left;
  }

  private static String name(JsonNode row, List<String> key) {
    return key.stream()
        .map(column -> column + " " + value(row, column))
        .collect(Collectors.joining(", "));
  }

  private static String changes(JsonNode was, JsonNode now) {
    return Stream.concat(was.propertyStream(), now.propertyStream())
        .map(Map.Entry::getKey)
        .distinct()
        .filter(column -> !was.path(column).equals(now.path(column)))
        .map(
            column ->
                "%s %s instead of %s".formatted(column, value(now, column), value(was, column)))
        .collect(Collectors.joining(" and "));
  }

  private static String value(JsonNode row, String column) {
    JsonNode value = row.path(column);
    if (value.isMissingNode()) {
      return "null";
    }

    String text = value.isValueNode() ? value.asText() : value.toString();
    return text.length() > MOST_CHARACTERS ? text.substring(0, MOST_CHARACTERS) + "..." : text;
  }
}
