package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.live.Selection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The stored rows of {@code orders}, for chains that began in an earlier file. */
@FunctionalInterface
public interface OrderHistory {
  /** The columns that a scan must fill in, where the row has them. */
  List<Column> COLUMNS =
      List.of(
          Column.ORDER_ID,
          Column.EVENT_TYPE,
          Column.MESSAGE_TYPE,
          Column.ORDER_STATUS,
          Column.CLIENT_ORDER_ID,
          Column.PREVIOUS_CLIENT_ORDER_ID,
          Column.VENUE_ORDER_ID,
          Column.EXEC_ID,
          Column.SENDER,
          Column.TARGET,
          Column.SEQUENCE,
          Column.SENDING_NS,
          Column.TS_NS,
          Column.VENUE,
          Column.SYMBOL,
          Column.SOURCE_SYMBOL,
          Column.ISIN,
          Column.SECURITY_ID,
          Column.CURRENCY,
          Column.SIDE,
          Column.ORDER_TYPE,
          Column.TIME_IN_FORCE,
          Column.LIMIT_PRICE,
          Column.STOP_PRICE,
          Column.QUANTITY,
          Column.FIRM,
          Column.CLIENT_ID,
          Column.ACCOUNT,
          Column.TRADER,
          Column.DESK,
          Column.ALGO_ID,
          Column.CAPACITY);

  /**
   * Gives, in any order, the rows whose {@code sender} and {@code target} are these two, either way
   * round. A row need be valid only during the call that gives it.
   *
   * <p>It is called at most once for each session of a file, and only when a message refers to an
   * order that the file has not shown.
   */
  void scan(String firstCompId, String secondCompId, Consumer<Event> sink);

  /** The rows that {@link #scan} asks for. */
  static Selection selection(String firstCompId, String secondCompId) {
    Set<String> ids = Set.copyOf(List.of(firstCompId, secondCompId));
    return new Selection(
        EventTable.ORDERS, COLUMNS, Map.of(Column.SENDER, ids, Column.TARGET, ids), null);
  }
}
