package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The orders of one input: all that are live, and the latest that finished. Not thread-safe.
 *
 * <p>A new order's id comes only from what its request and its first report both say, so the two
 * get one id even if they are in different files.
 */
final class Chains {
  static final int REMEMBERED_FINISHED = 100_000;

  private final OrderHistory history;
  private final StoredOrders.Reach reach;
  private final ChainIndex live = new ChainIndex();
  private final IdleChains idle = new IdleChains();
  private final Map<Header.Session, ChainIndex> stored = new HashMap<>();

  // Those of the latest event, which the next is likely to share.
  private Header.@Nullable Session session;
  private long scope;

  Chains(OrderHistory history, StoredOrders.Reach reach) {
    this.history = history;
    this.reach = reach;
  }

  /** Finds or starts the event's order, and files it under the event's ids. */
  Chain resolve(Mention mention, Event event) {
    if (!mention.session().equals(session)) {
      this.session = mention.session();
      this.scope = ChainIndex.scope(session);
    }

    Match match = new Match(mention, event, scope);
    boolean placing = mention.type() == EventType.NEW_REQUEST && !mention.resent();
    Chain chain = placing ? null : find(mention, match);
    if (chain == null) {
      chain = start(mention, event, match);
    }

    live.add(match.previousKey, chain);
    live.add(match.clientKey, chain);
    live.add(match.venueKey, chain);
    return chain;
  }

  /** Takes in the event once it is complete. */
  void record(Chain chain, Mention mention, Event event) {
    chain.record(mention, event);
    idle.remove(chain);
    // A trade report gives no state, so its order would otherwise be live for ever.
    boolean stateless = "AE".equals(event.string(Column.MESSAGE_TYPE)) && !chain.wasRequested();
    if (chain.isIdle(mention.type()) || stateless || chain.keys.isEmpty()) {
      idle.add(chain);
      if (idle.size() > REMEMBERED_FINISHED) {
        Chain oldest = Objects.requireNonNull(idle.oldest());
        idle.remove(oldest);
        live.remove(oldest);
      }
    }
  }

  private @Nullable Chain find(Mention mention, Match match) {
    Chain shown = match.amongLive(live);
    boolean nameless = (match.clientKey | match.previousKey | match.venueKey) == ChainIndex.NO_KEY;
    if (nameless || (shown != null && !match.doubts(shown))) {
      return shown;
    }

    ChainIndex index =
        stored.computeIfAbsent(
            mention.session(),
            unused -> StoredOrders.read(history, mention.session(), mention.time(), reach));
    Chain earlier = match.amongStored(index);
    if (shown == null || earlier == null) {
      return shown == null ? earlier : shown;
    }

    // A standing order of an earlier day can share its ClOrdID with one of today's.
    boolean named = index.find(match.venueKey, mention.time()).contains(earlier);
    return named && !earlier.id().equals(shown.id()) ? earlier : shown;
  }

  private Chain start(Mention mention, Event event, Match match) {
    String id = name(mention, event);
    long key = match.previousKey == ChainIndex.NO_KEY ? match.clientKey : match.previousKey;
    List<Chain> namesakes =
        live.find(key == ChainIndex.NO_KEY ? match.venueKey : key, mention.time());
    boolean taken = false;
    for (Chain chain : namesakes) {
      if (chain.id().startsWith(id)) {
        if (mention.type() == EventType.NEW_REQUEST && isOwnRequest(mention, chain)) {
          return chain;
        }

        taken = true;
      }
    }

    if (taken) {
      event.flag(Flags.REUSED_CLIENT_ORDER_ID);
      id += "/" + HexFormat.of().toHexDigits((int) mention.fingerprint());
    }

    if (!mention.opens() && !"AE".equals(event.string(Column.MESSAGE_TYPE))) {
      event.flag(Flags.UNKNOWN_ORDER);
    }

    return new Chain(id, mention.requester());
  }

  // A log may hold a request twice, or after the reports that answer it.
  private static boolean isOwnRequest(Mention mention, Chain chain) {
    return chain.wasRequestedBy(mention.fingerprint())
        || (!chain.wasRequested()
            && mention.time()
                <= chain.firstTime() + (chain.isFinished() ? Values.SECOND : Match.SKEW));
  }

  private static String name(Mention mention, Event event) {
    String root = mention.previousClientOrderId();
    root = root == null ? mention.clientOrderId() : root;
    long hash = root == null ? 1 : 0;
    root = root == null ? mention.venueOrderId() : root;
    if (root == null) {
      root = Objects.requireNonNullElse(event.string(Column.EXEC_ID), "");
      hash = mention.fingerprint();
    }

    Header.Session session = mention.session();
    String instrument =
        event.has(Column.SOURCE_SYMBOL)
            ? event.string(Column.SOURCE_SYMBOL)
            : Instruments.standIn(event);
    String side = Integer.toString(Match.direction(event.string(Column.SIDE)));
    for (String part :
        new String[] {
          session.first(), session.second(), root, instrument, side, mention.onBehalfOf()
        }) {
      hash = Fingerprints.chain(hash, part);
    }

    return String.join(
        "/",
        session.first(),
        session.second(),
        DateTimeFormatter.BASIC_ISO_DATE.format(mention.day()),
        root,
        HexFormat.of().toHexDigits((int) hash));
  }
}
