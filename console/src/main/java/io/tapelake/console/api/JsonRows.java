package io.tapelake.console.api;

import com.fasterxml.jackson.annotation.JsonValue;
import io.tapelake.queries.Rows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers a result, which {@link Json} writes as an array of objects keyed by column name. */
public final class JsonRows implements Rows {
  /** A result with more rows is refused, so that no request can fill the heap. */
  public static final int MAX_ROWS = 50_000;

  private final List<Map<String, @Nullable Object>> rows = new ArrayList<>();
  private List<String> columns = List.of();

  @Override
  public void start(List<String> columns) {
    this.columns = columns;
  }

  @Override
  public void add(List<@Nullable Object> row) {
    if (rows.size() == MAX_ROWS) {
      throw new Refusal(
          Refusal.Code.TOO_LARGE,
          "Cannot send more than " + MAX_ROWS + " rows at once: ask for less.");
    }

    Map<String, @Nullable Object> named = new LinkedHashMap<>();
    for (int i = 0; i < row.size(); i++) {
      named.put(columns.get(i), row.get(i));
    }

    rows.add(named);
  }

  /** The list and its maps may be changed. */
  @JsonValue
  public List<Map<String, @Nullable Object>> rows() {
    return rows;
  }
}
