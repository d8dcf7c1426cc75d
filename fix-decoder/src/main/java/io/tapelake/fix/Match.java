package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses, among the orders that have had an event's ids, the one that the event is about. */
final class Match {
  /** How far the clocks of a session's two sides may differ. */
  static final long SKEW = 5 * 60 * Values.SECOND;

  // After so long a silence, a trading day may have ended and its ids come into use again.
  private static final long PAUSE = 30 * 60 * Values.SECOND;
  private static final long NIGHT = 12 * 60 * 60 * Values.SECOND;
  private static final int NO_MATCH = -1;

  final long clientKey;
  final long previousKey;
  final long venueKey;

  private final Mention mention;
  private final Event event;

  Match(Mention mention, Event event, long scope) {
    this.mention = mention;
    this.event = event;
    this.clientKey = ChainIndex.clientKey(scope, mention.clientOrderId());
    this.previousKey = ChainIndex.clientKey(scope, mention.previousClientOrderId());
    this.venueKey = ChainIndex.venueKey(scope, mention.venueOrderId());
  }

  /** The best of the orders that this input has shown. */
  @Nullable Chain amongLive(ChainIndex index) {
    return best(index, false);
  }

  /** The best of the stored orders, which may hold this very event and later ones. */
  @Nullable Chain amongStored(ChainIndex index) {
    return best(index, true);
  }

  /** Whether the venue has another id for the order than the event gives, unexplained. */
  boolean doubts(Chain chain) {
    return venueKey != ChainIndex.NO_KEY
        && chain.hasVenueOrderId()
        && !chain.keys.contains(venueKey)
        && !(mention.type() == EventType.REPLACE && chain.awaits(EventType.REPLACE));
  }

  /** 1 for any kind of buy, -1 for any kind of sell, otherwise 0. */
  static int direction(@Nullable String side) {
    if (side == null) {
      return 0;
    }

    return (side.startsWith("BUY") ? 1 : 0) - (side.startsWith("SELL") ? 1 : 0);
  }

  private @Nullable Chain best(ChainIndex index, boolean stored) {
    // A request's own id is fresh, so an order that has had it is another order.
    boolean fresh = mention.type().isRequest() && mention.namesPredecessor();
    List<Chain> byClient = fresh ? List.of() : index.find(clientKey, mention.time());
    List<Chain> byPrevious = index.find(previousKey, mention.time());
    List<Chain> byVenue = index.find(venueKey, mention.time());
    Chain best = null;
    int bestScore = NO_MATCH;
    for (List<Chain> candidates : List.of(byClient, byPrevious, byVenue)) {
      for (int i = 0; i < candidates.size(); i++) {
        Chain chain = candidates.get(i);
        if (chain == best) {
          continue;
        }

        Shared shared =
            new Shared(
                byClient.contains(chain), byPrevious.contains(chain), byVenue.contains(chain));
        int score = score(chain, shared, stored);
        if (score > bestScore
            || (best != null && score == bestScore && isLater(chain, best, stored))) {
          best = chain;
          bestScore = score;
        }
      }
    }

    return best;
  }

  // Stored orders of one instant come sorted by id, which puts the first to be named first.
  private static boolean isLater(Chain chain, Chain other, boolean stored) {
    return stored ? chain.firstTime() > other.firstTime() : chain.firstTime() >= other.firstTime();
  }

  private int score(Chain chain, Shared shared, boolean stored) {
    if (stored && chain.firstTime() > mention.time() + SKEW) {
      return NO_MATCH;
    }

    boolean spans = chain.firstTime() <= mention.time() && mention.time() <= chain.lastTime();
    boolean sameSide = !differInSide(chain);
    boolean sameSymbol = !differ(chain, Column.SOURCE_SYMBOL, event.string(Column.SOURCE_SYMBOL));
    boolean certain = shared.previous() || (shared.client() && shared.venue());
    if (!certain && (!sameSide || (!sameSymbol && !shared.venue() && isOtherOrder(chain)))) {
      return NO_MATCH;
    }

    if (!continues(chain, shared)) {
      return NO_MATCH;
    }

    String client =
        event.has(Column.CLIENT_ID) ? event.string(Column.CLIENT_ID) : mention.onBehalfOf();
    return rank(
        !isOvernight(chain) || chain.outlivesDay() || mention.type().looksBack(),
        shared.venue() && (shared.client() || shared.previous()),
        shared.venue(),
        shared.previous(),
        sameSymbol && sameSide,
        !differ(chain, Column.CLIENT_ID, client),
        !differ(chain, Column.ACCOUNT, event.string(Column.ACCOUNT)),
        chain.requester().equals(mention.requester()),
        stored && spans,
        shared.client(),
        mention.opens() && !chain.isAcknowledged(),
        !chain.isFinished());
  }

  /** Whether the event can be the order's next, and not the first of a new one with its ids. */
  private boolean continues(Chain chain, Shared shared) {
    boolean overnight = isOvernight(chain);
    boolean otherVenueId =
        !shared.venue() && mention.venueOrderId() != null && chain.hasVenueOrderId();
    if (mention.opens()) {
      if (otherVenueId || (mention.clientOrderId() != null && !shared.client())) {
        return false;
      }

      if (overnight) {
        // Venues confirm standing orders each morning, and a resend may be late.
        return mention.resent() ? isFirstDay(chain) : awaitsMorning(chain, shared);
      }

      return shared.venue()
          || mention.resent()
          || !chain.isFinished()
          || mention.time() <= chain.lastTime();
    }

    if (mention.type().looksBack() || mention.resent()) {
      return true;
    }

    if (chain.isFinished() && mention.time() > chain.lastTime()) {
      return !overnight && (!otherVenueId || shared.previous());
    }

    return !overnight || !otherVenueId || shared.previous() || chain.outlivesDay();
  }

  private boolean awaitsMorning(Chain chain, Shared shared) {
    if (chain.isFinished()) {
      return false;
    }

    return chain.isAcknowledged()
        ? shared.venue() && chain.outlivesDay()
        : chain.outlivesDay() || mention.time() - chain.lastTime() < 2 * NIGHT - PAUSE;
  }

  private boolean isFirstDay(Chain chain) {
    return chain.firstTime() / Values.DAY == mention.day().toEpochDay();
  }

  private boolean isOvernight(Chain chain) {
    long silence = mention.time() - chain.lastTime();
    boolean otherDay = mention.time() / Values.DAY != chain.lastTime() / Values.DAY;
    return silence > (otherDay ? PAUSE : NIGHT);
  }

  // A broker may answer with its own spelling of the symbol, but only one order gets that answer.
  private boolean isOtherOrder(Chain chain) {
    return chain.isAcknowledged() && (mention.opens() || mention.venueOrderId() != null);
  }

  private boolean differInSide(Chain chain) {
    return direction(chain.fact(Column.SIDE)) * direction(event.string(Column.SIDE)) < 0;
  }

  private static boolean differ(Chain chain, Column column, @Nullable String value) {
    String known = chain.fact(column);
    return known != null && value != null && !Objects.equals(known, value);
  }

  /** Each sign outweighs all those after it. */
  private static int rank(boolean... signs) {
    int rank = 0;
    for (boolean sign : signs) {
      rank = 2 * rank + (sign ? 1 : 0);
    }

    return rank;
  }

  /** Which of the event's ids (11, 41 and 37) an order has had. */
  private record Shared(boolean client, boolean previous, boolean venue) {}
}
