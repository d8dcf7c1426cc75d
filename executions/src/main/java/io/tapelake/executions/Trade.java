package io.tapelake.executions;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventPair;
import io.tapelake.tables.Progress;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A fill, bust or correction in {@code orders}.
 *
 * @param row tells it from every other row of one snapshot
 */
record Trade(Event event, String channel, @Nullable Long publishNs, Place place, Row row) {
  static final String FILL = "FILL";
  static final String BUST = "BUST";
  static final String CORRECTION = "CORRECTION";
  static final List<String> TYPES = List.of(FILL, BUST, CORRECTION);

  /** The day of a row with no trading date, which is far from every other. */
  static final long NO_DAY = Integer.MIN_VALUE;

  /**
   * The first of a fill's copies speaks for it. One with a venue was dated by the right calendar.
   * Arrival settles only what nothing else does.
   */
  static final Comparator<Trade> PREFERENCE =
      Comparator.comparing((Trade trade) -> !trade.event.has(Column.VENUE))
          .thenComparing(trade -> !EventPair.isOuch(trade.event))
          .thenComparing(Trade::channel)
          .thenComparingLong(trade -> trade.number(Column.TS_NS))
          .thenComparingLong(trade -> trade.number(Column.SEQUENCE))
          .thenComparing(trade -> trade.text(Column.EXEC_ID))
          .thenComparing(trade -> trade.text(Column.ORDER_ID))
          .thenComparing(Trade::place, Place.ORDER);

  /** The Kafka record that carried a row. */
  record Place(String topic, int partition, long offset) {
    /** Offsets first, so that a run of places lies in few files. */
    static final Comparator<Place> ORDER =
        Comparator.comparingLong(Place::offset)
            .thenComparing(Place::topic)
            .thenComparingInt(Place::partition);

    boolean isIn(Progress progress) {
      return offset < progress.next(topic, partition);
    }
  }

  record Row(String file, long position) {}

  boolean is(String type) {
    return type.equals(event.string(Column.EVENT_TYPE));
  }

  long day() {
    return event.has(Column.TRADING_DATE) ? event.number(Column.TRADING_DATE) : NO_DAY;
  }

  @Nullable String id(Column column) {
    return EventPair.id(event, column);
  }

  /** Empty for null. */
  String text(Column column) {
    return Objects.requireNonNullElse(event.string(column), "");
  }

  /** The least value for null. */
  long number(Column column) {
    return event.has(column) ? event.number(column) : Long.MIN_VALUE;
  }
}
