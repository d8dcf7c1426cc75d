package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.Origin;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rebuilds one session's orders from stored rows that come in any order. */
final class StoredOrders {
  /** Which rows lend their prices and state. All lend their ids. */
  enum Reach {
    /** For a file, which may be loaded again: later rows may be its own, and are still to come. */
    UP_TO_MESSAGE,
    /** For a live session, which goes on after its last row even if it first repeats some. */
    ALL
  }

  // An order that finished longer ago than this costs 8 bytes, and can no longer be found.
  static final int REMEMBERED_DAYS = 14;

  private static final Map<String, EventType> TYPES = new HashMap<>();

  static {
    for (EventType type : EventType.values()) {
      TYPES.put(type.name(), type);
    }
  }

  private final long scope;
  private final long now;
  private final long horizon;
  private final Map<String, Order> orders = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();
  private final LongSet longFinished = new LongOpenHashSet();

  private StoredOrders(Header.Session session, long now, Reach reach) {
    this.scope = ChainIndex.scope(session);
    this.now = now;
    this.horizon = reach == Reach.ALL ? Long.MAX_VALUE : now;
  }

  /**
   * Scans the history once.
   *
   * @param now the time of the message that needs it
   */
  static ChainIndex read(OrderHistory history, Header.Session session, long now, Reach reach) {
    StoredOrders stored = new StoredOrders(session, now, reach);
    history.scan(session.first(), session.second(), stored::add);
    ChainIndex index = new ChainIndex();
    for (Order order : stored.orders.values()) {
      order.chain.restore(order.facts, order.terms, order.finished);
      if (order.requests != null) {
        order.chain.restore(order.requests);
      }

      order.keys.forEach((long key) -> index.put(key, order.chain));
    }

    index.sort();
    return index;
  }

  private void add(Event row) {
    String id = row.string(Column.ORDER_ID);
    if (id == null) {
      return;
    }

    EventType type = TYPES.getOrDefault(row.string(Column.EVENT_TYPE), EventType.STATUS);
    long time = Mention.time(row);
    if (isOld(time)) {
      long hash = Origin.HASH.hashCharsToLong(id);
      if (Boolean.TRUE.equals(Chain.ends(type, row))) {
        longFinished.add(hash);
      }

      if (longFinished.contains(hash)) {
        orders.computeIfPresent(
            id, (unused, order) -> isOld(order.chain.lastTime()) ? null : order);
        return;
      }
    }

    String requester = row.string(type.isRequest() ? Column.SENDER : Column.TARGET);
    orders
        .computeIfAbsent(
            id, unused -> new Order(id, shared(Objects.requireNonNullElse(requester, ""))))
        .add(row, type, time);
  }

  private boolean isOld(long time) {
    return time < now - REMEMBERED_DAYS * Values.DAY;
  }

  private String shared(String text) {
    return texts.computeIfAbsent(text, unused -> text);
  }

  private final class Order {
    final Chain chain;
    final LongSet keys = new LongOpenHashSet(2);
    final @Nullable String[] facts = new String[Chain.FACTS.size()];
    final Moment[] factMoments = new Moment[facts.length];
    Terms terms = Terms.UNKNOWN;
    Moment termsMoment = Moment.NEVER;
    boolean finished;
    Moment stateMoment = Moment.NEVER;
    @Nullable OpenRequests requests;

    Order(String id, String requester) {
      this.chain = new Chain(id, requester);
      Arrays.fill(factMoments, Moment.NEVER);
    }

    void add(Event row, EventType type, long time) {
      chain.note(type, time, row);
      addKey(
          ChainIndex.clientKey(scope, Mention.clientOrderId(row.string(Column.CLIENT_ORDER_ID))));
      addKey(ChainIndex.venueKey(scope, row.string(Column.VENUE_ORDER_ID)));
      if (type != EventType.NEW_REQUEST) {
        addKey(ChainIndex.clientKey(scope, row.string(Column.PREVIOUS_CLIENT_ORDER_ID)));
      }

      Moment moment = new Moment(time, Mention.sequence(row));
      addFacts(row, type, moment);
      // Within one tick of the clock, a later step in the order's life wins.
      long rank = time + (type == EventType.NEW_REQUEST ? -Match.SKEW : 0) + (type.opens() ? 0 : 1);
      Moment ranked = new Moment(rank, moment.sequence());
      if (type.statesTerms() && time <= horizon && ranked.isAfter(termsMoment)) {
        this.terms = Terms.of(row);
        this.termsMoment = ranked;
      }

      if (time <= horizon) {
        chain.fills.add(row);
        if (OpenRequests.concerns(type)) {
          this.requests = requests == null ? new OpenRequests() : requests;
          requests.add(row, type, moment);
        }
      }

      Boolean ends = Chain.ends(type, row);
      if (ends != null && (moment.isAfter(stateMoment) || (moment.equals(stateMoment) && ends))) {
        this.finished = ends;
        this.stateMoment = moment;
      }
    }

    private void addFacts(Event row, EventType type, Moment moment) {
      Moment rank = type == EventType.NEW_REQUEST ? Moment.NEVER : moment;
      for (int i = 0; i < facts.length; i++) {
        Column column = Chain.FACTS.get(i);
        String value = row.string(column);
        String known = facts[i];
        if (value != null
            && Chain.isFact(column, type)
            && (known == null
                || factMoments[i].isAfter(rank)
                || (rank.equals(factMoments[i]) && value.compareTo(known) < 0))) {
          facts[i] = shared(value);
          factMoments[i] = rank;
        }
      }
    }

    private void addKey(long key) {
      if (key != ChainIndex.NO_KEY) {
        keys.add(key);
      }
    }
  }
}
