package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One order through all its replaces: what later messages need in order to stand alone. */
final class Chain {
  /** What holds for an order's whole life, and so is taken from the first event that says it. */
  static final List<Column> FACTS =
      List.of(
          Column.SIDE,
          Column.SOURCE_SYMBOL,
          Column.SYMBOL,
          Column.ISIN,
          Column.SECURITY_ID,
          Column.CURRENCY,
          Column.VENUE,
          Column.FIRM,
          Column.CLIENT_ID,
          Column.ACCOUNT,
          Column.TRADER,
          Column.DESK,
          Column.ALGO_ID,
          Column.CAPACITY);

  private static final int INSTRUMENT_FACTS_END = FACTS.indexOf(Column.VENUE);
  private static final Map<Column, Integer> FACT_PLACES = new EnumMap<>(Column.class);

  static {
    FACTS.forEach(column -> FACT_PLACES.put(column, FACTS.indexOf(column)));
  }

  /** The hashes under which {@link ChainIndex} files the order, oldest first. */
  final LongArrayList keys = new LongArrayList(3);

  /** What {@link ChainIndex} files under each id that no other order has had. */
  final List<Chain> alone = List.of(this);

  final Fills fills = new Fills();

  // Its neighbours in IdleChains.
  @Nullable Chain idleBefore;
  @Nullable Chain idleAfter;

  private final String id;
  private final String requester;
  private final @Nullable String[] facts = new String[FACTS.size()];
  private long firstTime = Long.MAX_VALUE;
  private long lastTime = Long.MIN_VALUE;
  // The highest sequence numbers at lastTime. Requests and reports are counted apart.
  private long lastRequestSequence = -1;
  private long lastReportSequence = -1;
  private Terms terms = Terms.UNKNOWN;
  private Terms proposedTerms = Terms.UNKNOWN;
  private @Nullable String proposalId;
  private boolean showsRequests;
  private boolean requested;
  private long requestFingerprint;
  private boolean acknowledged;
  private boolean hasVenueOrderId;
  private boolean cancelPending;
  private boolean finished;

  Chain(String id, String requester) {
    this.id = id;
    this.requester = requester;
  }

  /** Takes in the order's next event. */
  void record(Mention mention, Event event) {
    EventType type = mention.type();
    boolean past = mention.resent() && isPast(type, mention.time(), Mention.sequence(event));
    boolean reopens = type.opens() && isRepeatedOpening(mention);
    note(type, mention.time(), event);
    learnFacts(type, event);
    fills.add(event);
    Boolean ends = ends(type, event);
    if (past) {
      // It tells of the past, and a fill may have been busted since.
      this.finished |= Boolean.TRUE.equals(ends) && type != EventType.FILL;
      return;
    }

    this.finished = ends == null ? finished : ends;
    if (type.statesTerms() && !reopens) {
      this.terms = Terms.of(event);
    }

    switch (type) {
      case NEW_REQUEST -> {
        if (!mention.resent()) {
          this.requested = true;
          this.requestFingerprint = mention.fingerprint();
        }
      }
      case REPLACE_REQUEST -> {
        this.proposalId = mention.clientOrderId();
        this.proposedTerms = Terms.of(event);
      }
      case CANCEL_REQUEST -> this.cancelPending = true;
      case CANCEL_REJECT, REPLACE -> {
        this.cancelPending &= type == EventType.REPLACE;
        if (Objects.equals(proposalId, mention.clientOrderId())) {
          this.proposalId = null;
        }
      }
      default -> {}
    }
  }

  /** Takes in what an event shows whenever it happened. */
  void note(EventType type, long time, Event event) {
    this.firstTime = Math.min(firstTime, time);
    if (time > lastTime) {
      this.lastTime = time;
      this.lastRequestSequence = -1;
      this.lastReportSequence = -1;
    }

    if (time == lastTime && type.isRequest()) {
      this.lastRequestSequence = Math.max(lastRequestSequence, Mention.sequence(event));
    } else if (time == lastTime) {
      this.lastReportSequence = Math.max(lastReportSequence, Mention.sequence(event));
    }

    this.showsRequests |= type == EventType.NEW_REQUEST;
    if (!type.isRequest() && type != EventType.PENDING_NEW) {
      this.acknowledged = true;
      this.hasVenueOrderId |= event.has(Column.VENUE_ORDER_ID);
    }
  }

  /** Sets what {@link StoredOrders} worked out from rows that came in no order. */
  void restore(@Nullable String[] storedFacts, Terms storedTerms, boolean storedFinished) {
    System.arraycopy(storedFacts, 0, facts, 0, facts.length);
    this.terms = storedTerms;
    this.finished = storedFinished;
  }

  /** Sets the requests that the stored rows leave unanswered. */
  void restore(OpenRequests requests) {
    this.proposalId = requests.proposalId();
    this.proposedTerms = requests.proposedTerms();
    this.cancelPending = requests.isCancelPending();
  }

  /** Whether the order is over after this event, or null if the event does not say. */
  static @Nullable Boolean ends(EventType type, Event event) {
    String status = event.string(Column.ORDER_STATUS);
    // A refused cancel or replace may say "rejected" of the request while the order lives.
    if (type == EventType.CANCEL_REJECT
        || (type == EventType.REJECT && event.has(Column.PREVIOUS_CLIENT_ORDER_ID))) {
      return null;
    }

    if (status == null) {
      boolean ends =
          type == EventType.CANCEL || type == EventType.REJECT || type == EventType.EXPIRE;
      return ends ? Boolean.TRUE : null;
    }

    return switch (status) {
      case "FILLED", "CANCELED", "REJECTED", "EXPIRED" -> true;
      default -> false;
    };
  }

  // A fill's venue and firm are those of that one trade.
  static boolean isFact(Column column, EventType type) {
    return !type.isTrade() || (column != Column.VENUE && column != Column.FIRM);
  }

  void lendFacts(Event event) {
    String symbol = event.string(Column.SOURCE_SYMBOL);
    boolean sameInstrument = symbol == null || symbol.equals(fact(Column.SOURCE_SYMBOL));
    for (int i = 0; i < facts.length; i++) {
      if (facts[i] != null && !event.has(FACTS.get(i))) {
        // The leg of a spread is another instrument than its order.
        if (sameInstrument || i >= INSTRUMENT_FACTS_END || FACTS.get(i) == Column.SIDE) {
          event.set(FACTS.get(i), facts[i]);
        }
      }
    }

    // A report may name only the product where the order named the contract.
    String known = fact(Column.SYMBOL);
    if (sameInstrument && known != null && Objects.equals(symbol, event.string(Column.SYMBOL))) {
      event.set(Column.SYMBOL, known);
    }
  }

  void lendTerms(Mention mention, Event event) {
    switch (mention.type()) {
      case NEW_REQUEST, REPLACE_REQUEST, PENDING_REPLACE, CANCEL_REJECT -> {}
      case REPLACE -> {
        if (proposalId != null && proposalId.equals(mention.clientOrderId())) {
          proposedTerms.lend(event);
        }

        // An old price or size may be the very thing that was replaced.
        if (!event.has(Column.TIME_IN_FORCE)) {
          event.set(Column.TIME_IN_FORCE, terms.timeInForce());
        }
      }
      default -> terms.lend(event);
    }
  }

  /** Whether the client has asked for this CANCEL or REPLACE. */
  boolean awaits(EventType type) {
    return type == EventType.CANCEL ? cancelPending : proposalId != null;
  }

  /** Whether nothing more is to be expected, so that it need not be remembered for long. */
  boolean isIdle(EventType latest) {
    return finished
        || (cancelPending && !acknowledged)
        || (latest == EventType.DONE_FOR_DAY && !terms.outlivesDay());
  }

  boolean wasRequestedBy(long fingerprint) {
    return requested && requestFingerprint == fingerprint;
  }

  @Nullable String fact(Column column) {
    return facts[Objects.requireNonNull(FACT_PLACES.get(column))];
  }

  String id() {
    return id;
  }

  String requester() {
    return requester;
  }

  long firstTime() {
    return firstTime;
  }

  long lastTime() {
    return lastTime;
  }

  boolean wasRequested() {
    return requested;
  }

  /** Whether any copy of the order's first request is known, even a resent or a stored one. */
  boolean showsRequests() {
    return showsRequests;
  }

  boolean isAcknowledged() {
    return acknowledged;
  }

  boolean hasVenueOrderId() {
    return hasVenueOrderId;
  }

  boolean isFinished() {
    return finished;
  }

  boolean outlivesDay() {
    return terms.outlivesDay();
  }

  private boolean isRepeatedOpening(Mention mention) {
    return !terms.equals(Terms.UNKNOWN)
        && acknowledged
        && (mention.resent() || mention.type() == EventType.NEW_REQUEST);
  }

  private boolean isPast(EventType type, long time, long sequence) {
    long lastSequence = type.isRequest() ? lastRequestSequence : lastReportSequence;
    return time < lastTime || (time == lastTime && sequence >= 0 && sequence <= lastSequence);
  }

  private void learnFacts(EventType type, Event event) {
    for (int i = 0; i < facts.length; i++) {
      if (facts[i] == null && event.has(FACTS.get(i)) && isFact(FACTS.get(i), type)) {
        facts[i] = event.string(FACTS.get(i));
      }
    }
  }
}
