package io.tapelake.queries.export;

import static io.tapelake.queries.export.Tally.NOT_APPLICABLE;
import static java.util.Objects.requireNonNullElse;

import io.tapelake.events.Column;
import io.tapelake.events.EventPair;
import io.tapelake.queries.day.Fields;
import io.tapelake.reference.InstrumentTerms;
import io.tapelake.reference.Reference;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The 51 fields of Table 2 of Regulation 2017/580, as CSV with a row for each order event. */
final class Rts24 implements Layout {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\\r\\n]");
  private static final Pattern CURRENCY = Pattern.compile("[A-Z]{3}");
  private static final Set<String> PENCE = Set.of("GBp", "GBX");
  private static final int PRICE_DIGITS = 13;

  /** Follows the 51, since a venue's own id may change at each replace. */
  private static final String CHAIN = "tapelake_order_id";

  private record Field(String name, Function<Occurrence, @Nullable Object> value) {}

  private final Writer out;
  private final Tally tally;
  private final Reference reference;
  private final Export.Request request;
  private final List<Field> fields = new ArrayList<>();
  private @Nullable InstrumentTerms terms;
  private @Nullable String isin;

  Rts24(Writer out, Tally tally, Reference reference, Export.Request request) throws IOException {
    this.out = out;
    this.tally = tally;
    this.reference = reference;
    this.request = request;
    declareParties();
    declareOrder();
    declareInstructions();
    line(Stream.concat(fields.stream().map(Field::name), Stream.of(CHAIN)).toList());
  }

  @Override
  public void startSymbol(String symbol) {
    this.terms = reference.instrument(symbol, request.date());
    this.isin = reference.isin(symbol, request.date());
  }

  @Override
  public void write(Occurrence event) throws IOException {
    String code = Rts24Codes.eventCode(event);
    if (NOT_APPLICABLE.equals(code)) {
      tally.leaveOut(event.type());
      return;
    }

    List<String> texts = new ArrayList<>();
    for (Field field : fields) {
      Object value = field.value().apply(event);
      tally.field(field.name(), value);
      texts.add(
          value instanceof BigDecimal number
              ? number.stripTrailingZeros().toPlainString()
              : Objects.toString(value, ""));
    }

    texts.add(event.order().orderId());
    line(texts);
    tally.wrote(code == null ? "uncoded " + event.type() : code);
  }

  private void declareParties() {
    add("submitting_entity", this::entity);
    unknown("direct_electronic_access");
    add(
        "client_identification_code",
        event -> Rts24Codes.party(event.ofOrder(Column.CLIENT_ID), event, "DEAL"));
    add(
        "investment_decision_within_firm",
        event -> Rts24Codes.party(event.extra("party.122"), event, "AOTC", "MTCH"));
    add(
        "execution_within_firm",
        event -> either(event.extra("party.12"), event.ofOrder(Column.ALGO_ID)));
    unknown("non_executing_broker");
    add("trading_capacity", Rts24Codes::capacity);
    add("liquidity_provision_activity", event -> event.lists("529", "5"));
  }

  private void declareOrder() {
    add("date_and_time", event -> Rts24Codes.time(Occurrence.instant(Fields.time(event.event()))));
    add("validity_period", Rts24Codes::validity);
    add("order_restriction", Rts24Codes::restriction);
    add("validity_period_and_time", Rts24Codes::validUntil);
    unknown("priority_time_stamp");
    unknown("priority_size");
    unknown("sequence_number");
    add("segment_mic", event -> event.ofOrder(Column.VENUE));
    add(
        "order_book_code",
        event -> either(event.text(Column.SOURCE_SYMBOL), event.text(Column.SYMBOL)));
    add("financial_instrument_identification_code", event -> either(event.text(Column.ISIN), isin));
    add("date_of_receipt", Rts24Codes::receiptDate);
    add("order_identification_code", event -> EventPair.id(event.event(), Column.VENUE_ORDER_ID));
    add("event_affecting_the_order", Rts24Codes::eventCode);
    add("order_type", event -> event.text(Column.ORDER_TYPE));
    add("order_type_classification", Rts24Codes::classification);
    add(
        "limit_price",
        event -> Rts24Codes.hasLimit(event) ? price(event, Column.LIMIT_PRICE) : NOT_APPLICABLE);
    unknown("additional_limit_price");
    add(
        "stop_price",
        event -> Rts24Codes.isStop(event) ? price(event, Column.STOP_PRICE) : NOT_APPLICABLE);
    add(
        "pegged_limit_price",
        event -> Rts24Codes.isPegged(event) ? price(event, Column.LIMIT_PRICE) : NOT_APPLICABLE);
    add("transaction_price", event -> Rts24Codes.ifFill(event, price(event, Column.LAST_PRICE)));
    add("price_currency", this::currency);
    add("currency_of_leg_2", event -> Rts24Codes.isPerUnit(event) ? NOT_APPLICABLE : null);
    add("price_notation", Rts24Codes::priceNotation);
  }

  private void declareInstructions() {
    add("buy_sell_indicator", Rts24Codes::side);
    add("order_status", Rts24Codes::status);
    add("quantity_notation", event -> Rts24Codes.isPerUnit(event) ? "UNIT" : null);
    add("quantity_currency", event -> Rts24Codes.isPerUnit(event) ? NOT_APPLICABLE : null);
    add("initial_quantity", event -> event.decimal(Column.QUANTITY));
    add("remaining_quantity_including_hidden", event -> event.decimal(Column.LEAVES_QUANTITY));
    add("displayed_quantity", Rts24Codes::displayed);
    add("traded_quantity", event -> Rts24Codes.ifFill(event, event.decimal(Column.LAST_QUANTITY)));
    add("minimum_acceptable_quantity", Occurrence::minimumQuantity);
    unknown("minimum_executable_size");
    unknown("mes_first_execution_only");
    add("passive_only_indicator", Rts24Codes::passiveOnly);
    add(
        "passive_or_aggressive_indicator",
        event -> Rts24Codes.ifFill(event, Rts24Codes.liquidity(event)));
    add("self_execution_prevention", event -> event.extra("2362") == null ? null : true);
    unknown("strategy_linked_order_identification");
    unknown("routing_strategy");
    add(
        "trading_venue_transaction_identification_code",
        event -> Rts24Codes.ifFill(event, EventPair.id(event.event(), Column.MATCH_ID)));
    unknown("trading_phases");
    unknown("indicative_auction_price");
    unknown("indicative_auction_volume");
  }

  private void add(String name, Function<Occurrence, @Nullable Object> value) {
    fields.add(new Field(String.format(Locale.ROOT, "%02d_%s", fields.size() + 1, name), value));
  }

  /** A field that only a venue's own systems know. */
  private void unknown(String name) {
    add(name, event -> null);
  }

  private void line(List<String> texts) throws IOException {
    StringJoiner line = new StringJoiner(",", "", "\r\n");
    for (String text : texts) {
      line.add(NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text);
    }

    out.write(line.toString());
  }

  private @Nullable String entity(Occurrence event) {
    String firm = event.code(Column.FIRM);
    return Export.isLei(firm) ? firm : request.reporter();
  }

  /** Real prices, in a currency's major unit. */
  private @Nullable BigDecimal price(Occurrence event, Column column) {
    BigDecimal price = event.decimal(column);
    if (price == null) {
      return null;
    }

    BigDecimal scale = terms == null ? null : terms.priceScale();
    return price
        .multiply(requireNonNullElse(scale, BigDecimal.ONE))
        .movePointLeft(PENCE.contains(quotedIn(event)) ? 2 : 0)
        .setScale(PRICE_DIGITS, RoundingMode.HALF_UP);
  }

  private @Nullable String currency(Occurrence event) {
    String currency = PENCE.contains(quotedIn(event)) ? "GBP" : quotedIn(event);
    return CURRENCY.matcher(currency).matches() ? currency : null;
  }

  /** The currency of the price once it is scaled; empty if unknown. */
  private String quotedIn(Occurrence event) {
    String stated = event.ofOrder(Column.CURRENCY);
    String listed = terms == null ? null : terms.currency();
    boolean isScaled = terms != null && terms.priceScale() != null;
    return requireNonNullElse(isScaled ? either(listed, stated) : either(stated, listed), "");
  }

  private static @Nullable String either(@Nullable String first, @Nullable String second) {
    return first == null ? second : first;
  }
}
