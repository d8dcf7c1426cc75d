package io.tapelake.access;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A policy as the lines that Tapelake's plugin for Trino enforces. Its class Rules lists them. */
public final class TrinoRules {
  private TrinoRules() {}

  /** The lines about people and tables. */
  public static Map<String, String> of(Policy policy) {
    Map<String, String> lines = new TreeMap<>();
    for (Person person : policy.people()) {
      lines.put("desks." + person.name(), person.seesAllDesks() ? "all" : filter(person));
      lines.put("clients." + person.name(), person.seesClients() ? "clear" : "masked");
      lines.put("audit." + person.name(), Boolean.toString(person.may(Permission.AUDIT)));
    }

    policy
        .tables()
        .forEach(
            (table, exposure) -> {
              if (exposure.rows() != Exposure.Rows.UNRESTRICTED) {
                lines.put("rows." + table, Yaml.word(exposure.rows()));
                exposure
                    .columns()
                    .forEach(
                        (column, mask) ->
                            lines.put(
                                "column." + table + "." + column,
                                mask == Mask.CLEAR ? "clear" : mask.sql(column)));
              }
            });
    return lines;
  }

  /**
   * Trino merges this with the query's own conditions, and one of those that failed on a hidden row
   * would quote it in the error. It tests ranges of columns first, then what is not deterministic,
   * then the rest, and goes on past a null. So the first part drops other desks, and the second,
   * which rand() keeps next in line, drops the rows that have no desk.
   */
  private static String filter(Person person) {
    if (person.desks().isEmpty()) {
      return "false";
    }

    return person.desks().stream()
        .sorted()
        .map(desk -> "'" + desk.replace("'", "''") + "'")
        .collect(Collectors.joining(", ", "desk IN (", ") AND (desk IS NOT NULL OR rand() < 0)"));
  }
}
