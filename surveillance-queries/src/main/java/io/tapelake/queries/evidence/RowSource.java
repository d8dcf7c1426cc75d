package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.queries.NamedRows;
import io.tapelake.queries.Trino;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a query, and gives its rows as a pack writes them. */
interface RowSource {
  int MAX_ROWS = 100_000;

  List<JsonNode> rows(String sql);

  /** No rows if the table had no commit to pin. */
  default List<JsonNode> pinned(Selection selection, Map<String, Pin> pins) {
    Pin pin = pins.get(selection.table());
    return pin == null ? List.of() : rows(selection.pinned(pin));
  }

  /** Stops one row past {@link #MAX_ROWS}. Each query must end in its {@code ORDER BY}. */
  static RowSource of(Trino trino) {
    return sql -> {
      List<JsonNode> rows = new ArrayList<>();
      trino.run(sql + " LIMIT " + (MAX_ROWS + 1), new NamedRows(row -> rows.add(Json.of(row))));
      return rows;
    };
  }
}
