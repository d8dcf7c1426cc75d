package io.tapelake.queries;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives each row of a result by column name. A null has no entry. */
public final class NamedRows implements Rows {
  private final Consumer<Map<String, Object>> rows;
  private List<String> columns = List.of();

  public NamedRows(Consumer<Map<String, Object>> rows) {
    this.rows = rows;
  }

  @Override
  public void start(List<String> columns) {
    this.columns = columns;
  }

  @Override
  public void add(List<@Nullable Object> row) {
    Map<String, Object> named = new LinkedHashMap<>();
    for (int i = 0; i < row.size(); i++) {
      Object value = row.get(i);
      if (value != null) {
        named.put(columns.get(i), value);
      }
    }

    rows.accept(named);
  }
}
