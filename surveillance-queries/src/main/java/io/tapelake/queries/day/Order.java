package io.tapelake.queries.day;

import static java.util.Objects.requireNonNullElse;

import io.tapelake.detection.Side;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventPair;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One order's life within a trading date, over all the sessions that carried it. */
public final class Order {
  /** Stands for a time that is not known. */
  public static final long NEVER = Long.MIN_VALUE;

  private static final List<Column> TEXTS =
      List.of(
          Column.CLIENT_ORDER_ID,
          Column.PARENT_ORDER_ID,
          Column.VENUE,
          Column.SIDE,
          Column.CURRENCY,
          Column.CLIENT_ID,
          Column.ACCOUNT,
          Column.TRADER,
          Column.DESK,
          Column.ALGO_ID,
          Column.CAPACITY);
  private static final Set<String> STARTS = Set.of("NEW_REQUEST", "PENDING_NEW", "NEW", "REJECT");
  private static final Set<String> SETS_SIZE = Set.of("NEW", "REPLACE", "RESTATED");

  /** These may come long after the order has gone. */
  private static final Set<String> AFTERTHOUGHTS =
      Set.of("BUST", "CORRECTION", "CANCEL_REJECT", "STATUS", "TRADE_REPORT", "CALCULATED");

  private final @Nullable String[] texts = new String[TEXTS.size()];
  private final List<String> orderIds = new ArrayList<>(1);
  private final Set<String> clientOrderIds = new HashSet<>(2);
  private final List<Order> children = new ArrayList<>(0);
  private @Nullable String secondaryId;
  private @Nullable String securityType;
  private @Nullable Order parent;
  private @Nullable BigDecimal decisionPrice;
  private @Nullable BigDecimal quantity;
  private BigDecimal filledBefore = BigDecimal.ZERO;
  private long sizedNs = NEVER;
  private long receivedNs = NEVER;
  private long startNs = NEVER;
  private long endNs = NEVER;
  private String firstType = "";
  private String ending = "";
  private int replaces;

  Order(String orderId) {
    orderIds.add(orderId);
  }

  /** That of the first session to show the order, other than OUCH. */
  public String orderId() {
    return orderIds.get(0);
  }

  public List<String> orderIds() {
    return orderIds;
  }

  /** The first value of one of the columns that describe an order. */
  public @Nullable String text(Column column) {
    return texts[TEXTS.indexOf(column)];
  }

  /** 1 for a buy, -1 for a sale, and 0 for any other side. */
  public int sign() {
    Side side = Side.of(text(Column.SIDE));
    return side == null ? 0 : side.sign();
  }

  public boolean hasId(String id) {
    return orderIds.contains(id) || clientOrderIds.contains(id);
  }

  public @Nullable Order parent() {
    return parent;
  }

  /** The order itself, if it has no parent. */
  public Order root() {
    Order root = this;
    while (root.parent != null) {
      root = root.parent;
    }

    return root;
  }

  public List<Order> children() {
    return children;
  }

  /** FIX's SecurityType, if any event has it. */
  public @Nullable String securityType() {
    return securityType;
  }

  public @Nullable BigDecimal decisionPrice() {
    return decisionPrice;
  }

  /** The last confirmed size, less what was filled on earlier days. */
  public @Nullable BigDecimal quantity() {
    return quantity == null ? null : quantity.subtract(filledBefore);
  }

  /** When the firm took the order, if a message says so. */
  public long receivedNs() {
    return receivedNs;
  }

  public long startNs() {
    return startNs;
  }

  public long endNs() {
    return endNs;
  }

  /** The type of the day's first event. Empty if the order did not live on this day. */
  public String firstType() {
    return firstType;
  }

  /** Whether the order was entered on this day, and that was seen. */
  public boolean isNew() {
    return STARTS.contains(firstType);
  }

  /** The type of the event that ended it. Empty if none has. */
  public String ending() {
    return ending;
  }

  public int replaces() {
    return replaces;
  }

  public static boolean isStart(Event event) {
    return STARTS.contains(Fields.text(event, Column.EVENT_TYPE));
  }

  Set<String> clientOrderIds() {
    return clientOrderIds;
  }

  /** What may be the id of its parent: {@code parent_order_id}, else FIX's SecondaryClOrdID. */
  @Nullable String parentName() {
    String stated = text(Column.PARENT_ORDER_ID);
    return stated == null ? secondaryId : stated;
  }

  /** Tag 526 also marks the house's hedge of a client's order, so it needs the same account. */
  boolean names(Order other) {
    String name = parentName();
    return name != null
        && other.hasId(name)
        && sign() == other.sign()
        && !differs(other, Column.CURRENCY)
        && (text(Column.PARENT_ORDER_ID) != null || !differs(other, Column.ACCOUNT));
  }

  void adopt(Order child) {
    child.parent = this;
    children.add(child);
  }

  /** Makes the stand-in for a parent that has no events. */
  static Order unseenParentOf(Order child, String name) {
    Order parent = new Order(name);
    for (Column column : List.of(Column.SIDE, Column.CURRENCY)) {
      parent.texts[TEXTS.indexOf(column)] = child.text(column);
    }

    return parent;
  }

  /** Takes what one copy of an event says about the order as a whole. */
  void describe(Event copy) {
    for (int i = 0; i < texts.length; i++) {
      texts[i] = either(texts[i], copy.string(TEXTS.get(i)));
    }

    String clientOrderId = EventPair.id(copy, Column.CLIENT_ORDER_ID);
    if (clientOrderId != null) {
      clientOrderIds.add(clientOrderId);
    }

    this.securityType = either(securityType, Fields.extra(copy, "167"));
    this.secondaryId = either(secondaryId, Fields.extra(copy, "526"));
    this.decisionPrice =
        either(decisionPrice, Fields.parse(Fields.extra(copy, OrderDay.DECISION_PRICE)));
    if (copy.has(Column.ACCEPT_NS)) {
      this.receivedNs = earlier(receivedNs, copy.number(Column.ACCEPT_NS));
    }
  }

  /** Takes each real event once, in order of time. */
  void apply(Event event) {
    String type = Fields.text(event, Column.EVENT_TYPE);
    if (AFTERTHOUGHTS.contains(type)) {
      return;
    }

    long tsNs = Fields.time(event);
    if (firstType.isEmpty()) {
      this.firstType = type;
      this.filledBefore = filledBefore(event);
    }

    this.startNs = earlier(startNs, tsNs);
    if (event.has(Column.QUANTITY) && (quantity == null || SETS_SIZE.contains(type))) {
      this.quantity = Fields.decimal(event, Column.QUANTITY);
      this.sizedNs = tsNs;
    }

    replaces += type.equals("REPLACE") ? 1 : 0;
    if (ends(event, type)) {
      if (ending.isEmpty()) {
        this.ending = type;
        this.endNs = tsNs;
      }
    } else if (SETS_SIZE.contains(type) && tsNs > endNs) {
      this.ending = "";
      this.endNs = NEVER;
    }
  }

  /** Takes in what another session showed of the same order. */
  void absorb(Order other) {
    orderIds.addAll(other.orderIds);
    clientOrderIds.addAll(other.clientOrderIds);
    for (int i = 0; i < texts.length; i++) {
      texts[i] = either(texts[i], other.texts[i]);
    }

    this.securityType = either(securityType, other.securityType);
    this.secondaryId = either(secondaryId, other.secondaryId);
    this.decisionPrice = either(decisionPrice, other.decisionPrice);
    this.receivedNs = earlier(receivedNs, other.receivedNs);
    if (firstType.isEmpty() || (other.startNs != NEVER && other.startNs < startNs)) {
      this.firstType = other.firstType;
      this.filledBefore = other.filledBefore;
    }

    this.startNs = earlier(startNs, other.startNs);
    if (quantity == null || other.sizedNs > sizedNs) {
      this.quantity = other.quantity;
      this.sizedNs = other.sizedNs;
    }

    if (ending.isEmpty()) {
      this.ending = other.ending;
      this.endNs = other.endNs;
    }

    replaces += other.replaces;
  }

  public static long earlier(long leftNs, long rightNs) {
    return leftNs == NEVER || rightNs == NEVER
        ? Math.max(leftNs, rightNs)
        : Math.min(leftNs, rightNs);
  }

  private boolean differs(Order other, Column column) {
    String mine = text(column);
    return mine != null && other.text(column) != null && !mine.equals(other.text(column));
  }

  private static boolean ends(Event event, String type) {
    BigDecimal leaves = Fields.decimal(event, Column.LEAVES_QUANTITY);
    return switch (type) {
      case "REJECT", "DONE_FOR_DAY" -> true;
      case "CANCEL", "EXPIRE" ->
          leaves == null
              || leaves.signum() == 0
              || Set.of("CANCELED", "EXPIRED").contains(Fields.text(event, Column.ORDER_STATUS));
      case "FILL", "REPLACE", "RESTATED" ->
          (leaves != null && leaves.signum() == 0)
              || "FILLED".equals(event.string(Column.ORDER_STATUS));
      default -> false;
    };
  }

  private static BigDecimal filledBefore(Event first) {
    BigDecimal filled = Fields.decimal(first, Column.CUMULATIVE_QUANTITY);
    BigDecimal now =
        requireNonNullElse(Fields.decimal(first, Column.LAST_QUANTITY), BigDecimal.ZERO);
    return filled == null ? BigDecimal.ZERO : filled.subtract(now).max(BigDecimal.ZERO);
  }

  private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
    return first == null ? second : first;
  }
}
