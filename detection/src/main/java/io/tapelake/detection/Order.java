package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of the firm's orders, along its replace chain and over all sessions that report it. */
final class Order implements Stored {
  static final Alert.EventRef NO_EVENT = new Alert.EventRef(0, "", -1, "", "");

  enum State {
    REQUESTED,
    WORKING,
    FILLED,
    /** Cancelled by its sender, as far as the events show. */
    PULLED,
    /** Ended by the venue: expiry, a halt, a lost connection, an unfilled remainder and so on. */
    REMOVED
  }

  enum Kind {
    RESTING,
    /** Market, immediate-or-cancel and fill-or-kill orders. */
    IMMEDIATE,
    /** Priced by the venue. */
    PEGGED,
    STOP,
    AT_OPEN,
    AT_CLOSE
  }

  /** The {@code order_id} whose replaces count. A copy's would repeat them. */
  String id = "";

  /** Every key under which {@link Orders} holds it. */
  final List<String> keys = new ArrayList<>(3);

  Party party = new Party();
  @Nullable String desk;
  @Nullable String trader;
  @Nullable String algorithm;
  @Nullable String venue;
  @Nullable String currency;
  Side side = Side.BUY;
  Kind kind = Kind.RESTING;
  State state = State.REQUESTED;
  boolean overnight;
  boolean manual;
  boolean cross;
  @Nullable String capacity;
  @Nullable String clientOrderId;

  /** How it names the order that it works or hedges, if it names one. */
  @Nullable String parentId;

  /** Whether other orders work it. Then they, and not it, are what is open in the market. */
  boolean sliced;

  /** Whether it is marked as a market maker's. */
  boolean liquidityProvision;

  /** Whether the rules saw it entered. If not, they see only its fills. */
  boolean watched;

  /** Whether its owner showed a like size on the other side when it was entered. */
  boolean quote;

  /** Whether an alert has named it as bait, or as pre-arranged. */
  boolean reported;

  long price = Rows.NONE;
  long quantity;
  long displayLimit = Long.MAX_VALUE;
  long leaves;
  long filled;

  /** What it displayed until it ended. */
  long lastShown;

  /** What its owner's and its account's totals now include. */
  long countedShown;

  long countedOpen;
  int moves;
  long receivedNs;
  long movedNs;
  Alert.EventRef entry = NO_EVENT;
  Alert.EventRef latest = NO_EVENT;

  /** Takes the facts that do not change along a chain. */
  void describe(Event event) {
    String timeInForce = Rows.text(event, Column.TIME_IN_FORCE);
    desk = event.has(Column.DESK) ? event.string(Column.DESK) : party.desk;
    trader = event.string(Column.TRADER);
    algorithm = event.string(Column.ALGO_ID);
    venue = event.string(Column.VENUE);
    capacity = event.string(Column.CAPACITY);
    kind = kind(Rows.text(event, Column.ORDER_TYPE), timeInForce);
    overnight = timeInForce.equals("GTC") || timeInForce.equals("GTD");
    // ManualOrderIndicator and CrossID.
    String indicator = Rows.extra(event, "1028");
    manual = indicator == null ? algorithm == null : indicator.equals("Y");
    cross = Rows.extra(event, "548") != null;
    // OrderRestrictions, and SecondaryClOrdID for want of a standard tag.
    String restrictions = Rows.extra(event, "529");
    liquidityProvision = restrictions != null && restrictions.contains("5");
    clientOrderId = event.string(Column.CLIENT_ORDER_ID);
    parentId =
        event.has(Column.PARENT_ORDER_ID)
            ? event.string(Column.PARENT_ORDER_ID)
            : Rows.extra(event, "526");
  }

  /** Takes the price and sizes that the event states. */
  void amend(Event event) {
    price = Rows.number(event, Column.LIMIT_PRICE, price);
    quantity = Rows.number(event, Column.QUANTITY, quantity);
    displayLimit = Math.max(0, Rows.number(event, Column.DISPLAYED_QUANTITY, displayLimit));
    long done = Rows.number(event, Column.CUMULATIVE_QUANTITY, filled);
    leaves = Math.max(0, Rows.number(event, Column.LEAVES_QUANTITY, quantity - done));
  }

  /** Its owner, if the rules follow it. */
  @Nullable Owner watcher() {
    return watched ? party.owner : null;
  }

  Owner owner() {
    return Objects.requireNonNull(party.owner);
  }

  boolean names(Order parent) {
    return Rows.same(parentId, parent.id) || Rows.same(parentId, parent.clientOrderId);
  }

  boolean hasEnded() {
    return state != State.REQUESTED && state != State.WORKING;
  }

  long enteredNs() {
    return entry.tsNs();
  }

  long endedNs() {
    return hasEnded() ? latest.tsNs() : Times.NEVER;
  }

  /** The size that the market can see now. */
  long shown() {
    boolean rests = (kind == Kind.RESTING || kind == Kind.PEGGED) && price != Rows.NONE;
    return rests && !sliced && state == State.WORKING ? Math.min(leaves, displayLimit) : 0;
  }

  @Override
  public void transfer(Archive archive) {
    id = archive.text(id);
    archive.values(keys, "", archive::text);
    party = archive.shared(party, Party::new);
    desk = archive.optionalText(desk);
    trader = archive.optionalText(trader);
    algorithm = archive.optionalText(algorithm);
    venue = archive.optionalText(venue);
    currency = archive.optionalText(currency);
    side = archive.constant(side);
    kind = archive.constant(kind);
    state = archive.constant(state);
    overnight = archive.flag(overnight);
    manual = archive.flag(manual);
    cross = archive.flag(cross);
    capacity = archive.optionalText(capacity);
    clientOrderId = archive.optionalText(clientOrderId);
    parentId = archive.optionalText(parentId);
    sliced = archive.flag(sliced);
    liquidityProvision = archive.flag(liquidityProvision);
    watched = archive.flag(watched);
    quote = archive.flag(quote);
    reported = archive.flag(reported);
    price = archive.number(price);
    quantity = archive.number(quantity);
    displayLimit = archive.number(displayLimit);
    leaves = archive.number(leaves);
    filled = archive.number(filled);
    lastShown = archive.number(lastShown);
    countedShown = archive.number(countedShown);
    countedOpen = archive.number(countedOpen);
    moves = archive.count(moves);
    receivedNs = archive.number(receivedNs);
    movedNs = archive.number(movedNs);
    entry = archive.event(entry);
    latest = archive.event(latest);
  }

  private static Kind kind(String type, String timeInForce) {
    if (timeInForce.equals("AT_CLOSE") || type.endsWith("ON_CLOSE")) {
      return Kind.AT_CLOSE;
    }

    if (timeInForce.equals("AT_OPEN")) {
      return Kind.AT_OPEN;
    }

    if (type.startsWith("STOP")) {
      return Kind.STOP;
    }

    if (timeInForce.equals("IOC") || timeInForce.equals("FOK") || type.equals("MARKET")) {
      return Kind.IMMEDIATE;
    }

    return type.equals("PEGGED") ? Kind.PEGGED : Kind.RESTING;
  }
}
