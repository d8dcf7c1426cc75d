package io.tapelake.benchmarks.fix;

import static io.tapelake.events.Origin.HASH;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.format.DateTimeFormatter.BASIC_ISO_DATE;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Symbols;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quickfix.Field;
import quickfix.FieldMap;
import quickfix.FieldNotFound;
import quickfix.Group;
import quickfix.Message;

/**
 * Makes the decoder's events from QuickFIX/J's messages, as an application for one well-behaved
 * session would. It knows only the types and codes that the simulator sends, holds only open
 * orders, and takes no fingerprints.
 */
final class QuickFixEvents implements QuickFixLog.Listener {
  private static final Map<String, String> REQUESTS =
      Map.of("D", "NEW_REQUEST", "G", "REPLACE_REQUEST", "F", "CANCEL_REQUEST");
  private static final Map<String, String> REPORTS =
      Map.of("0", "NEW", "4", "CANCEL", "5", "REPLACE", "8", "REJECT", "F", "FILL", "H", "BUST");
  private static final Map<String, String> STATUSES =
      Map.of("0", "NEW", "1", "PARTIALLY_FILLED", "2", "FILLED", "4", "CANCELED", "8", "REJECTED");
  private static final Map<String, String> SIDES =
      Map.of("1", "BUY", "2", "SELL", "5", "SELL_SHORT");
  private static final Map<String, String> ORDER_TYPES = Map.of("2", "LIMIT");
  private static final Map<String, String> TIMES_IN_FORCE = Map.of("0", "DAY");
  private static final Map<String, String> CAPACITIES = Map.of("A", "AGENCY");
  private static final Map<String, String> LIQUIDITIES = Map.of("1", "ADDED", "2", "REMOVED");
  private static final Map<String, String> REJECT_REASONS = Map.of("3", "EXCEEDS_LIMIT");
  private static final Set<String> FINAL_STATUSES = Set.of("FILLED", "CANCELED", "REJECTED");

  /** What a cancel request leaves out, besides the price. */
  private static final List<Column> INHERITED =
      List.of(Column.CURRENCY, Column.CAPACITY, Column.ORDER_TYPE, Column.TIME_IN_FORCE);

  private final Consumer<Event> sink;
  private final Event event = new Event(EventTable.ORDERS);
  private final Map<String, Order> ordersByClientId = new HashMap<>();
  private String dateText = "";
  private long epochDay;

  QuickFixEvents(Consumer<Event> sink) {
    this.sink = sink;
  }

  @Override
  public void message(Message message, String line) throws FieldNotFound {
    FieldMap header = message.getHeader();
    String messageType = header.getString(35);
    String type =
        messageType.equals("8") ? REPORTS.get(message.getString(150)) : REQUESTS.get(messageType);
    if (type == null) {
      return;
    }

    LocalDateTime sent = header.getUtcTimeStamp(52);
    event
        .clear()
        .set(Column.EVENT_TYPE, type)
        .set(Column.MESSAGE_TYPE, messageType)
        .set(Column.PROTOCOL, header.getString(8))
        .set(Column.SENDER, header.getString(49))
        .set(Column.TARGET, header.getString(56))
        .set(Column.SEQUENCE, header.getInt(34))
        .set(Column.SENDING_NS, nanos(sent))
        .set(Column.TS_NS, nanos(message.getUtcTimeStamp(60)))
        .set(Column.RAW, line.getBytes(ISO_8859_1));
    for (Iterator<Field<?>> fields = message.iterator(); fields.hasNext(); ) {
      Field<?> field = fields.next();
      read(field.getTag(), field.getObject().toString());
    }

    for (Group party : message.getGroups(453)) {
      readParty(party);
    }

    if (type.equals("NEW")) {
      event.set(Column.ACCEPT_NS, event.number(Column.TS_NS));
    }

    if (!messageType.equals("8") || event.has(Column.PREVIOUS_CLIENT_ORDER_ID)) {
      event.set(Column.INITIATOR, "CLIENT");
    }

    link(type, sent.toLocalDate());
    sink.accept(event);
  }

  private void read(int tag, String value) {
    switch (tag) {
      case 1 -> event.set(Column.ACCOUNT, value);
      case 11 -> event.set(Column.CLIENT_ORDER_ID, value);
      case 14 -> event.set(Column.CUMULATIVE_QUANTITY, decimal(value));
      case 15 -> event.set(Column.CURRENCY, value);
      case 17 -> event.set(Column.EXEC_ID, value);
      case 19 -> event.set(Column.REF_EXEC_ID, value);
      case 30, 100, 207 -> event.set(Column.VENUE, value);
      case 31 -> event.set(Column.LAST_PRICE, decimal(value));
      case 32 -> event.set(Column.LAST_QUANTITY, decimal(value));
      case 37 -> event.set(Column.VENUE_ORDER_ID, value);
      case 38 -> event.set(Column.QUANTITY, decimal(value));
      case 39 -> event.set(Column.ORDER_STATUS, STATUSES.get(value));
      case 40 -> event.set(Column.ORDER_TYPE, ORDER_TYPES.get(value));
      case 41 -> event.set(Column.PREVIOUS_CLIENT_ORDER_ID, value);
      case 44 -> event.set(Column.LIMIT_PRICE, decimal(value));
      case 54 -> event.set(Column.SIDE, SIDES.get(value));
      case 55 ->
          event.set(Column.SOURCE_SYMBOL, value).set(Column.SYMBOL, Symbols.canonical(value));
      case 58 -> event.set(Column.TEXT, value);
      case 59 -> event.set(Column.TIME_IN_FORCE, TIMES_IN_FORCE.get(value));
      case 75 -> event.set(Column.TRADING_DATE, date(value));
      case 103 -> event.set(Column.REJECT_REASON, REJECT_REASONS.get(value));
      case 151 -> event.set(Column.LEAVES_QUANTITY, decimal(value));
      case 528 -> event.set(Column.CAPACITY, CAPACITIES.get(value));
      case 851 -> event.set(Column.LIQUIDITY, LIQUIDITIES.get(value));
      case 60, 150, 453 -> {}
      default -> event.extra(Integer.toString(tag), value);
    }
  }

  private void readParty(Group party) throws FieldNotFound {
    String id = party.getString(448);
    String role = party.getString(452);
    event.extra("party." + role, id).extra("party." + role + ".source", party.getString(447));
    if (role.equals("11")) {
      event.set(Column.TRADER, id);
    }
  }

  private void link(String type, LocalDate day) {
    String clientId = text(Column.CLIENT_ORDER_ID);
    Order order =
        switch (type) {
          case "NEW_REQUEST" -> file(clientId, new Order(orderId(day)));
          case "REPLACE_REQUEST", "CANCEL_REQUEST" ->
              file(clientId, ordersByClientId.remove(text(Column.PREVIOUS_CLIENT_ORDER_ID)));
          default -> Objects.requireNonNull(ordersByClientId.get(clientId), clientId);
        };
    event.set(Column.ORDER_ID, order.id);
    switch (type) {
      case "NEW_REQUEST", "REPLACE" -> order.takeTerms(event);
      case "CANCEL_REQUEST" -> order.lendTerms(event);
      default -> {}
    }

    if (event.has(Column.ORDER_STATUS) && FINAL_STATUSES.contains(text(Column.ORDER_STATUS))) {
      ordersByClientId.remove(clientId);
    }
  }

  private Order file(String clientId, @Nullable Order order) {
    ordersByClientId.put(clientId, Objects.requireNonNull(order, clientId));
    return order;
  }

  /** As docs/fix.md sets it out. */
  private String orderId(LocalDate day) {
    String sender = text(Column.SENDER);
    String target = text(Column.TARGET);
    String first = sender.compareTo(target) <= 0 ? sender : target;
    String second = sender.compareTo(target) <= 0 ? target : sender;
    String root = text(Column.CLIENT_ORDER_ID);
    String direction = text(Column.SIDE).equals("BUY") ? "1" : "-1";
    long hash = 0;
    for (String part : List.of(first, second, root, text(Column.SOURCE_SYMBOL), direction, "")) {
      hash = HASH.hashLongLongToLong(hash, HASH.hashCharsToLong(part));
    }

    return String.join(
        "/",
        first,
        second,
        BASIC_ISO_DATE.format(day),
        root,
        HexFormat.of().toHexDigits((int) hash));
  }

  private String text(Column column) {
    return Objects.requireNonNull(event.string(column));
  }

  private long date(String text) {
    if (!text.equals(dateText)) {
      this.dateText = text;
      this.epochDay = LocalDate.parse(text, BASIC_ISO_DATE).toEpochDay();
    }

    return epochDay;
  }

  private static long decimal(String text) {
    return new BigDecimal(text).movePointRight(Decimals.SCALE).longValue();
  }

  private static long nanos(LocalDateTime time) {
    Instant instant = time.toInstant(ZoneOffset.UTC);
    return instant.getEpochSecond() * 1_000_000_000L + instant.getNano();
  }

  private static final class Order {
    final String id;
    final @Nullable String[] inherited = new String[INHERITED.size()];
    long limit;

    Order(String id) {
      this.id = id;
    }

    void takeTerms(Event event) {
      this.limit = event.number(Column.LIMIT_PRICE);
      for (int i = 0; i < inherited.length; i++) {
        inherited[i] = event.string(INHERITED.get(i));
      }
    }

    void lendTerms(Event event) {
      event.set(Column.LIMIT_PRICE, limit);
      for (int i = 0; i < inherited.length; i++) {
        event.set(INHERITED.get(i), inherited[i]);
      }
    }
  }
}
