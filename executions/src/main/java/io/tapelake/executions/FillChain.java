package io.tapelake.executions;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventPair;
import io.tapelake.events.EventValues;
import io.tapelake.events.Origin;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** One fill: its copies, and the busts and corrections that lead to it. */
final class FillChain {
  static final String AMBIGUOUS_REFERENCE = "AMBIGUOUS_REFERENCE";

  // Part of fill_id, and so a stored format.
  private static final List<Column> IDENTITY =
      List.of(
          Column.SEQUENCE,
          Column.TS_NS,
          Column.SYMBOL,
          Column.ORDER_ID,
          Column.CLIENT_ORDER_ID,
          Column.VENUE_ORDER_ID,
          Column.MATCH_ID,
          Column.ACCOUNT,
          Column.LAST_PRICE,
          Column.LAST_QUANTITY,
          Column.CUMULATIVE_QUANTITY);

  // Some venues give every correction the time of its fill, so a chain's order counts too.
  private static final Comparator<Correction> LATEST_LAST =
      Comparator.comparingLong(Correction::latestNs)
          .thenComparingInt(Correction::depth)
          .thenComparingLong(correction -> correction.trade().number(Column.SENDING_NS))
          .thenComparing(Correction::trade, Trade.PREFERENCE);

  private static final Record BLANK = GenericRecord.create(ExecutionsTable.SCHEMA);

  private record Correction(Trade trade, long latestNs, int depth) {}

  private final List<Trade> copies;
  private final Trade first;
  private final List<Correction> corrections = new ArrayList<>(0);
  private boolean busted;
  private boolean ambiguous;

  /** Takes the copies in order of {@link Trade#PREFERENCE}. */
  FillChain(List<Trade> copies) {
    this.copies = copies;
    this.first = copies.get(0);
  }

  /**
   * Applies a bust or correction.
   *
   * @param latestNs the latest time of it and the corrections that it leads through
   * @param depth how many those are
   */
  void amend(Trade amendment, long latestNs, int depth) {
    if (amendment.is(Trade.BUST)) {
      this.busted = true;
    } else {
      corrections.add(new Correction(amendment, latestNs, depth));
    }
  }

  void markAmbiguous() {
    this.ambiguous = true;
  }

  boolean isBusted() {
    return busted;
  }

  @Nullable String venue() {
    return first.event().string(Column.VENUE);
  }

  /** The date comes first, so that a delete file's bounds rule out the files of other days. */
  String id() {
    StringBuilder identity = new StringBuilder(first.channel());
    for (Column column : IDENTITY) {
      identity.append('\0');
      identity.append(
          column.type().isNumber() ? Long.toString(first.number(column)) : first.text(column));
    }

    // Such rows may be alike in every way and still be no copies.
    if (first.id(Column.EXEC_ID) == null || !first.event().has(Column.SYMBOL)) {
      Trade.Place place = first.place();
      identity.append('\0').append(place.topic() + '/' + place.partition() + '/' + place.offset());
    }

    long hash = Origin.HASH.hashBytesToLong(identity.toString().getBytes(StandardCharsets.UTF_8));
    return String.join(
        "/",
        first.day() == Trade.NO_DAY
            ? ""
            : DateTimeFormatter.BASIC_ISO_DATE.format(LocalDate.ofEpochDay(first.day())),
        first.text(Column.VENUE),
        first.text(Column.EXEC_ID),
        Objects.requireNonNullElse(EventPair.direction(first.event()), ""),
        HexFormat.of().toHexDigits(hash));
  }

  Record row() {
    Event original = Copies.merge(copies.stream().map(Trade::event).toList());
    Record row = BLANK.copy();
    for (Column column : ExecutionsTable.COPIED) {
      row.setField(column.columnName(), value(original, column));
    }

    if (original.has(Column.TS_NS)) {
      Instant time = Instant.ofEpochSecond(0, original.number(Column.TS_NS));
      row.setField("ts", time.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC));
    }

    row.setField(ExecutionsTable.FILL_ID, id());
    row.setField("price", value(original, Column.LAST_PRICE));
    row.setField("quantity", value(original, Column.LAST_QUANTITY));
    row.setField("channels", ofCopies(Trade::channel));
    row.setField("order_ids", ofCopies(copy -> copy.text(Column.ORDER_ID)));
    row.setField("channel", first.channel());
    row.setField("sequence", value(first.event(), Column.SEQUENCE));
    row.setField("ingress_ns", value(first.event(), Column.INGRESS_NS));
    row.setField("publish_ns", first.publishNs());
    row.setField("kafka_topic", first.place().topic());
    row.setField("kafka_partition", first.place().partition());
    row.setField("kafka_offset", first.place().offset());

    Set<String> flags = new TreeSet<>(ambiguous ? Set.of(AMBIGUOUS_REFERENCE) : Set.<String>of());
    copies.forEach(copy -> flags.addAll(copy.event().strings(Column.FLAGS)));
    corrections.sort(LATEST_LAST);
    for (Correction correction : corrections) {
      correct(row, original, correction.trade().event());
      flags.addAll(correction.trade().event().strings(Column.FLAGS));
    }

    row.setField("flags", List.copyOf(flags));
    return row;
  }

  private void correct(Record row, Event original, Event correction) {
    row.setField("correction_exec_id", correction.string(Column.EXEC_ID));
    row.setField("corrected_ns", value(correction, Column.TS_NS));
    if (correction.has(Column.LAST_PRICE)) {
      row.setField("price", value(correction, Column.LAST_PRICE));
    }

    if (correction.has(Column.LAST_QUANTITY)) {
      row.setField("quantity", value(correction, Column.LAST_QUANTITY));
    }

    for (Column party : ExecutionsTable.PARTIES) {
      String stated = correction.string(party);
      if (stated != null) {
        // Copies may name one party differently, and to repeat either name changes nothing.
        boolean isAsBefore = ofCopies(copy -> copy.text(party)).contains(stated);
        row.setField(party.columnName(), isAsBefore ? original.string(party) : stated);
      }
    }
  }

  private List<String> ofCopies(Function<Trade, String> text) {
    return copies.stream().map(text).filter(value -> !value.isEmpty()).distinct().sorted().toList();
  }

  private static @Nullable Object value(Event event, Column column) {
    if (!event.has(column) || !column.type().isNumber()) {
      return event.string(column);
    }

    Object value = EventValues.ofNumber(column.type(), event.number(column));
    return value instanceof BigDecimal decimal ? decimal.setScale(Decimals.SCALE) : value;
  }
}
