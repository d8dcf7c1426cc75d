package io.tapelake.http;

import io.tapelake.events.Column;
import io.tapelake.events.ColumnType;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Symbols;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Makes an event of one row. Without a number, a type, a time and an id there is no event. Any
 * other value that cannot be read is flagged, and keeps its text in {@code extra}.
 */
final class Translator {
  private static final Set<Column> GATEWAYS =
      EnumSet.of(
          Column.EXTRA,
          Column.FLAGS,
          Column.RAW,
          Column.PROTOCOL,
          Column.SENDER,
          Column.INGRESS_NS);
  private static final List<Column> IDS =
      List.of(
          Column.ORDER_ID,
          Column.CLIENT_ORDER_ID,
          Column.PREVIOUS_CLIENT_ORDER_ID,
          Column.VENUE_ORDER_ID);
  private static final Set<String> PLACEHOLDERS =
      Set.of("0", "-1", "NONE", "NA", "N/A", "NULL", "UNKNOWN");
  private static final Pattern MIC = Pattern.compile("[A-Za-z0-9]{4}");
  private static final String TIME_FORMS =
      "is neither epoch nanoseconds nor ISO 8601 with an offset, from 1973 to 2262";

  private final Event event = new Event(EventTable.ORDERS);
  private final Map<String, String> fields;
  private final Consumer<String> warnings;

  private Translator(Row row, Consumer<String> warnings) {
    this.fields = row.fields();
    this.warnings = warnings;
  }

  /** The sender's own {@code order_id} and {@code parent_order_id} are left in {@code extra}. */
  static Event translate(Row row, Consumer<String> warnings) throws BadRow {
    return new Translator(row, warnings).translate();
  }

  /** Whether a field of this name fills a column. */
  static boolean isSendersColumn(String name) {
    Column column = EventTable.ORDERS.column(name);
    return column != null && !column.isDerived() && !GATEWAYS.contains(column);
  }

  private Event translate() throws BadRow {
    String timeField = fields.containsKey("ts") && !fields.containsKey("ts_ns") ? "ts" : "ts_ns";
    readRequired(timeField);
    for (Map.Entry<String, String> field : fields.entrySet()) {
      Column column = EventTable.ORDERS.column(field.getKey());
      if (column != null && isSendersColumn(field.getKey())) {
        read(column, field.getValue());
      } else if (!field.getKey().equals(timeField)) {
        event.extra(field.getKey(), field.getValue());
      }
    }

    if (EventType.of(event) == EventType.NEW && !fields.containsKey("accept_ns")) {
      event.set(Column.ACCEPT_NS, event.number(Column.TS_NS));
    }

    return event;
  }

  private void readRequired(String timeField) throws BadRow {
    String sequence = required("sequence");
    event.set(
        Column.SEQUENCE,
        Values.sequence(sequence)
            .orElseThrow(
                () -> bad("sequence", sequence, "is not a whole number of 1 to 18 digits")));

    String type = required("event_type");
    String code = Codes.find(Column.EVENT_TYPE, type);
    if (code == null) {
      throw bad("event_type", type, noneOf(Column.EVENT_TYPE));
    }

    event.set(Column.EVENT_TYPE, code);
    String time = required(timeField);
    event.set(Column.TS_NS, Values.time(time).orElseThrow(() -> bad(timeField, time, TIME_FORMS)));

    boolean hasId = false;
    for (Column column : IDS) {
      String id = fields.getOrDefault(column.columnName(), "");
      hasId |= !id.isEmpty() && !isPlaceholder(column, id);
      if (id.length() > Limits.ID_LENGTH) {
        throw bad(column.columnName(), id, "has more than " + Limits.ID_LENGTH + " characters");
      }
    }

    if (!hasId) {
      throw new BadRow("it has no order_id, client_order_id or venue_order_id");
    }
  }

  private void read(Column column, String text) {
    switch (column) {
      case SEQUENCE, EVENT_TYPE, TS_NS -> {}
      case ORDER_ID, PARENT_ORDER_ID -> event.extra(column.columnName(), text);
      case ACCEPT_NS, SENDING_NS ->
          set(column, text, Values.time(text), Flags.BAD_TIME, TIME_FORMS);
      case TRADING_DATE ->
          set(column, text, Values.date(text), Flags.BAD_TIME, "is not a date like 2026-03-02");
      case VENUE -> readVenue(text);
      case SYMBOL -> readSymbol(text);
      default -> readByType(column, text);
    }
  }

  private void readByType(Column column, String text) {
    if (column.type() == ColumnType.DECIMAL) {
      readDecimal(column, text);
    } else if (!Codes.of(column).isEmpty()) {
      readCode(column, text);
    } else if (column.type() == ColumnType.STRING && !isPlaceholder(column, text)) {
      event.set(column, text);
    } else {
      event.extra(column.columnName(), text);
    }
  }

  private void readDecimal(Column column, String text) {
    if (Values.isNumber(text)) {
      set(column, text, Values.decimal(text), Decimals.OUT_OF_RANGE, "does not fit decimal(18,8)");
    } else {
      keepAsText(column, text, Flags.BAD_NUMBER, "is not a number");
    }
  }

  private void readCode(Column column, String text) {
    String code = Codes.find(column, text);
    event.set(column, code);
    if (code == null) {
      keepAsText(column, text, Flags.UNKNOWN_CODE, noneOf(column));
    }
  }

  private void readVenue(String text) {
    if (MIC.matcher(text).matches()) {
      event.set(Column.VENUE, text.toUpperCase(Locale.ROOT));
    } else {
      keepAsText(
          Column.VENUE, text, Flags.UNKNOWN_CODE, "is not four letters or digits, as a MIC is");
    }
  }

  private void readSymbol(String text) {
    if (!text.isBlank()) {
      event.set(Column.SYMBOL, Symbols.canonical(text));
    }

    if (!fields.containsKey("source_symbol")) {
      event.set(Column.SOURCE_SYMBOL, text);
    }
  }

  private void set(Column column, String text, OptionalLong value, String flag, String fault) {
    if (value.isPresent()) {
      event.set(column, value.getAsLong());
    } else {
      keepAsText(column, text, flag, fault);
    }
  }

  private void keepAsText(Column column, String text, String flag, String fault) {
    event.flag(flag).extra(column.columnName(), text);
    warnings.accept(flag + ": " + column.columnName() + " " + BadRow.quote(text) + " " + fault);
  }

  private String required(String name) throws BadRow {
    String text = fields.get(name);
    if (text == null) {
      throw new BadRow("it has no " + name);
    }

    return text;
  }

  // Senders fill these two in when there is no such id, which would tie unrelated orders together.
  private static boolean isPlaceholder(Column column, String id) {
    return (column == Column.VENUE_ORDER_ID || column == Column.PREVIOUS_CLIENT_ORDER_ID)
        && PLACEHOLDERS.contains(id.toUpperCase(Locale.ROOT));
  }

  private static String noneOf(Column column) {
    return "is none of " + String.join(", ", Codes.of(column));
  }

  private static BadRow bad(String name, String text, String fault) {
    return new BadRow(name + " " + BadRow.quote(text) + " " + fault);
  }
}
