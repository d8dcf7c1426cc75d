package io.tapelake.events.live;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Some stored rows.
 *
 * @param columns those that the rows must have filled in; none that is derived
 * @param among for each of these text columns, such as {@code channel}, the values that match
 * @param day the trading date, or null for all
 */
public record Selection(
    EventTable table,
    List<Column> columns,
    Map<Column, Set<String>> among,
    @Nullable LocalDate day) {

  public Selection {
    columns = List.copyOf(columns);
    among = Map.copyOf(among);
  }
}
