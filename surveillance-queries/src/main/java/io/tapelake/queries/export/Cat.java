package io.tapelake.queries.export;

import static io.tapelake.queries.export.Tally.NOT_APPLICABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.tapelake.events.Column;
import io.tapelake.events.EventPair;
import io.tapelake.queries.day.Fields;
import io.tapelake.queries.day.Order;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An industry member's equity events MENO, MEOR, MEOM and MEOC, as JSON lines. What an exchange
 * does with a routed order, fills included, is for the exchange to report.
 */
final class Cat implements Layout {
  private static final ZoneId EASTERN = ZoneId.of("America/New_York");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSSSSSSSS", Locale.ROOT).withZone(EASTERN);
  private static final DateTimeFormatter DATE = DateTimeFormatter.BASIC_ISO_DATE;
  private static final Map<String, String> SIDES =
      Map.of("BUY", "B", "SELL", "SL", "SELL_SHORT", "SS", "SELL_SHORT_EXEMPT", "SX");
  private static final Set<String> EQUITIES = Set.of("CS", "PS", "ETF", "WAR");
  private static final ObjectWriter JSON =
      new ObjectMapper().writer().with(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);

  /** What has been reported of an order. */
  private static final class Reported {
    boolean isOpened;
    int records;
    @Nullable BigDecimal leaves;
  }

  private final Writer out;
  private final Tally tally;
  private final Export.Request request;
  private final Map<Order, Reported> orders = new HashMap<>();

  Cat(Writer out, Tally tally, Export.Request request) {
    this.out = out;
    this.tally = tally;
    this.request = request;
  }

  @Override
  public void startSymbol(String symbol) {
    orders.clear();
  }

  @Override
  public void write(Occurrence event) throws IOException {
    Order order = event.order();
    Reported reported = orders.computeIfAbsent(order, unused -> new Reported());
    boolean isOwn = order.parent() == null;
    boolean isByVenue = event.code(Column.INITIATOR).equals("VENUE");
    boolean isRouted = !isOwn || order.text(Column.VENUE) != null;
    int before = reported.records;
    if (!isUsEquity(event)) {
      tally.leaveOut("not a US equity");
      return;
    }

    if (Order.isStart(event.event()) && order.isNew() && !reported.isOpened) {
      reported.isOpened = true;
      reported.leaves = event.decimal(Column.QUANTITY);
      if (isOwn) {
        write(event, reported, "MENO", newOrder(event));
      }

      if (isRouted && order.children().isEmpty()) {
        write(event, reported, "MEOR", route(event));
      }
    } else if (event.type().equals("REPLACE") && !isByVenue) {
      if (isOwn) {
        write(event, reported, "MEOM", modification(event));
      }

      if (isRouted && order.children().isEmpty()) {
        write(event, reported, "MEOR", route(event));
      }
    } else if (event.type().equals("CANCEL") && isOwn && !(isByVenue && isRouted)) {
      write(event, reported, "MEOC", cancellation(event, reported));
    }

    if (reported.records == before) {
      tally.leaveOut(event.type());
    }

    if (event.event().has(Column.LEAVES_QUANTITY)) {
      reported.leaves = event.decimal(Column.LEAVES_QUANTITY);
    }
  }

  private void write(
      Occurrence event, Reported reported, String type, Map<String, @Nullable Object> body)
      throws IOException {
    Order root = event.order().root();
    String received = root.isNew() ? time(Order.earlier(root.receivedNs(), root.startNs())) : null;
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("actionType", "NEW");
    fields.put("firmROEID", recordId(event, reported.records++));
    fields.put("type", type);
    fields.put("CATReporterIMID", request.reporter());
    fields.put("orderKeyDate", received);
    fields.put("orderID", root.orderId());
    fields.put("symbol", event.text(Column.SYMBOL));
    fields.put("eventTimestamp", type.equals("MENO") ? received : time(Fields.time(event.event())));
    fields.putAll(body);
    fields.forEach((name, value) -> tally.field(type + "." + name, value));
    fields.values().removeIf(value -> value == null || NOT_APPLICABLE.equals(value));
    out.write(JSON.writeValueAsString(fields));
    out.write('\n');
    tally.wrote(type);
  }

  /** The same in every export of the day, while the order's earlier events stay as they are. */
  private String recordId(Occurrence event, int number) {
    String name = event.code(Column.SYMBOL) + '\0' + event.order().orderId() + '\0' + number;
    String hash = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString().replace("-", "");
    return DATE.format(request.date()) + "_" + hash;
  }

  // The firm designated id must not be the account's number, so the account is no stand-in.
  private Map<String, @Nullable Object> newOrder(Occurrence event) {
    return unknown(
        terms(event),
        "manualFlag electronicDupFlag deptType solicitationFlag custDspIntrFlag firmDesignatedID"
            + " accountHolderType affiliateFlag negotiatedTradeFlag representativeInd");
  }

  private Map<String, @Nullable Object> route(Occurrence event) {
    Map<String, @Nullable Object> fields = terms(event);
    boolean isRejected = event.order().ending().equals("REJECT") && Order.isStart(event.event());
    fields.put("destination", event.ofOrder(Column.VENUE));
    fields.put("destinationType", event.isOuch() ? "E" : null);
    fields.put("routedOrderID", EventPair.id(event.event(), Column.CLIENT_ORDER_ID));
    fields.put("routeRejectedFlag", isRejected);
    return unknown(
        fields, "manualFlag electronicDupFlag senderIMID session affiliateFlag isoInd dupROIDCond");
  }

  private Map<String, @Nullable Object> modification(Occurrence event) {
    Map<String, @Nullable Object> fields = terms(event);
    fields.put("initiator", initiator(event));
    fields.put("leavesQty", event.decimal(Column.LEAVES_QUANTITY));
    return unknown(
        fields, "manualFlag electronicDupFlag requestTimestamp custDspIntrFlag representativeInd");
  }

  private Map<String, @Nullable Object> cancellation(Occurrence event, Reported reported) {
    BigDecimal before = reported.leaves;
    BigDecimal after =
        event.code(Column.ORDER_STATUS).equals("CANCELED")
            ? BigDecimal.ZERO
            : event.decimal(Column.LEAVES_QUANTITY);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("cancelQty", before == null || after == null ? null : before.subtract(after));
    fields.put("leavesQty", after);
    fields.put("initiator", initiator(event));
    return unknown(fields, "manualFlag requestTimestamp");
  }

  private Map<String, @Nullable Object> terms(Occurrence event) {
    BigDecimal price = event.decimal(Column.LIMIT_PRICE);
    String type = event.code(Column.ORDER_TYPE);
    boolean isMarket = price == null && (type.startsWith("MARKET") || type.equals("STOP"));
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("side", SIDES.get(requireNonNullElse(event.ofOrder(Column.SIDE), "")));
    fields.put("price", isMarket ? NOT_APPLICABLE : price);
    fields.put("quantity", event.decimal(Column.QUANTITY));
    fields.put("minQty", event.minimumQuantity());
    fields.put("orderType", isMarket ? "MKT" : price == null ? null : "LMT");
    fields.put("timeInForce", timeInForce(event));
    return unknown(fields, "tradingSession handlingInstructions");
  }

  private @Nullable Map<String, Object> timeInForce(Occurrence event) {
    Integer day = Integer.valueOf(DATE.format(request.date()));
    Instant time = event.expireTime();
    LocalDate date = event.expireDate();
    return switch (event.code(Column.TIME_IN_FORCE)) {
      case "DAY", "AT_OPEN", "AT_CLOSE" -> Map.of("DAY", day);
      case "GTX" -> Map.of("GTX", day);
      case "GTC" -> Map.of("GTC", true);
      case "IOC", "FOK" -> Map.of("IOC", true);
      case "GTD" -> {
        if (time != null) {
          yield Map.of("GTT", TIME.format(time));
        }

        yield date == null ? null : Map.of("GTD", Integer.valueOf(DATE.format(date)));
      }
      default -> null;
    };
  }

  /** The sender of an agency order may act for its customer or by itself, and does not say. */
  private static @Nullable String initiator(Occurrence event) {
    return event.code(Column.INITIATOR).equals("CLIENT")
            && "DEAL".equals(Rts24Codes.capacity(event))
        ? "F"
        : null;
  }

  private static boolean isUsEquity(Occurrence event) {
    return requireNonNullElse(event.ofOrder(Column.CURRENCY), "USD").equals("USD")
        && EQUITIES.contains(requireNonNullElse(event.order().securityType(), "CS"));
  }

  private static Map<String, @Nullable Object> unknown(
      Map<String, @Nullable Object> fields, String names) {
    for (String name : names.split(" ", -1)) {
      fields.put(name, null);
    }

    return fields;
  }

  private static @Nullable String time(long tsNs) {
    Instant time = Occurrence.instant(tsNs);
    return time == null ? null : TIME.format(time);
  }
}
