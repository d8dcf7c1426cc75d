package io.tapelake.tables;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A user's column, which takes its values from one key of {@code extra}.
 *
 * @param tag the key: a FIX tag's number, or another such as {@code party.24}
 */
public record MappedColumn(EventTable table, String name, String tag, MappedType type) {
  private static final int MAX_QUOTED_LENGTH = 80;

  // Trino takes these as names only in quotes.
  private static final Set<String> RESERVED =
      Set.of(
          """
          alter and as auto between by case cast constraint create cross cube current_catalog \
          current_date current_path current_role current_schema current_time current_timestamp \
          current_user deallocate delete describe distinct drop else end escape except exists \
          extract false for from full group grouping having in inner insert intersect into is join \
          json_array json_exists json_object json_query json_table json_value left like listagg \
          localtime localtimestamp natural normalize not null on or order outer prepare recursive \
          right rollup select skip table then trim true uescape union unnest using values when \
          where with\
          """
              .split(" ", -1));

  /**
   * Checks what a user wrote.
   *
   * @throws TapelakeException if any part cannot be used
   */
  public static MappedColumn parse(String table, String name, String tag, String type) {
    EventTable events = table(table);
    if (!events.has(Column.EXTRA)) {
      throw new TapelakeException("Cannot map a tag in " + table + ": it has no column extra.");
    }

    requireName(events, name);
    if (!tag.matches("[!-~]{1,100}") || tag.matches("0[0-9]+")) {
      throw new TapelakeException(
          "Cannot map the tag "
              + quoted(tag)
              + ": write it as it is in extra, such as 7001, in up to 100 ASCII characters with no"
              + " spaces or leading zeros.");
    }

    return new MappedColumn(events, name, tag, MappedType.parse(type));
  }

  /**
   * The table of that name.
   *
   * @throws TapelakeException if there is none
   */
  public static EventTable table(String name) {
    for (EventTable table : EventTable.values()) {
      if (table.tableName().equals(name)) {
        return table;
      }
    }

    throw new TapelakeException(
        "Cannot find the table %s: there are %s."
            .formatted(
                quoted(name),
                Arrays.stream(EventTable.values())
                    .map(EventTable::tableName)
                    .collect(Collectors.joining(", "))));
  }

  /** Such as {@code orders.strategy}. */
  public String fullName() {
    return table.tableName() + "." + name;
  }

  static void requireName(EventTable table, String name) {
    String refusal = "Cannot name a column " + quoted(name) + ": ";
    if (!name.matches("[a-z][a-z0-9_]{0,63}")) {
      throw new TapelakeException(
          refusal + "use up to 64 of a to z, 0 to 9 and '_', starting with a letter.");
    }

    if (RESERVED.contains(name)) {
      throw new TapelakeException(refusal + "it is a reserved word of SQL.");
    }

    if (table.column(name) != null) {
      throw new TapelakeException(refusal + table.tableName() + " has it built in.");
    }
  }

  static String quoted(String text) {
    boolean isLong = text.length() > MAX_QUOTED_LENGTH;
    return "'" + (isLong ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text) + "'";
  }
}
