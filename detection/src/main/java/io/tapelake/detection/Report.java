package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@link Copies} reads of a fill, bust or correction, in far less room than an event. */
final class Report implements Stored {
  // A stored format, so not derived from Copies.COLUMNS. A test keeps the two in step.
  static final List<Column> TEXTS =
      List.of(
          Column.VENUE,
          Column.SYMBOL,
          Column.EVENT_TYPE,
          Column.ORDER_ID,
          Column.SIDE,
          Column.CLIENT_ORDER_ID,
          Column.VENUE_ORDER_ID,
          Column.EXEC_ID,
          Column.MATCH_ID,
          Column.LIQUIDITY,
          Column.ACCOUNT,
          Column.PROTOCOL,
          Column.SENDER,
          Column.TARGET);
  static final List<Column> NUMBERS =
      List.of(
          Column.TS_NS,
          Column.TRADING_DATE,
          Column.LIMIT_PRICE,
          Column.QUANTITY,
          Column.LEAVES_QUANTITY,
          Column.CUMULATIVE_QUANTITY,
          Column.LAST_PRICE,
          Column.LAST_QUANTITY);

  private final @Nullable String[] texts = new String[TEXTS.size()];
  private final long[] numbers = new long[NUMBERS.size()];

  static Report of(Event event) {
    Report report = new Report();
    for (int i = 0; i < TEXTS.size(); i++) {
      report.texts[i] = event.string(TEXTS.get(i));
    }

    for (int i = 0; i < NUMBERS.size(); i++) {
      report.numbers[i] = Rows.number(event, NUMBERS.get(i), Rows.NONE);
    }

    return report;
  }

  @Nullable String text(Column column) {
    return texts[TEXTS.indexOf(column)];
  }

  /** Whether both have the column, with one value. */
  boolean shares(Event event, Column column) {
    return Rows.same(text(column), event.string(column));
  }

  boolean isFromSessionOf(Event event) {
    return shares(event, Column.ORDER_ID)
        || (shares(event, Column.SENDER)
            && Objects.equals(text(Column.TARGET), event.string(Column.TARGET)));
  }

  Event toEvent() {
    Event event = new Event(EventTable.ORDERS);
    for (int i = 0; i < TEXTS.size(); i++) {
      event.set(TEXTS.get(i), texts[i]);
    }

    for (int i = 0; i < NUMBERS.size(); i++) {
      if (numbers[i] != Rows.NONE) {
        event.set(NUMBERS.get(i), numbers[i]);
      }
    }

    return event;
  }

  @Override
  public void transfer(Archive archive) {
    for (int i = 0; i < texts.length; i++) {
      texts[i] = archive.optionalText(texts[i]);
    }

    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = archive.number(numbers[i]);
    }
  }
}
