package io.tapelake.http;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.Selection;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One sender's open orders and latest finished ones, by every id they have had. One thread. */
final class Chains {
  // The three kinds of id are kept apart by a first letter.
  private static final String OWN = "o";
  private static final String CLIENT = "c";
  private static final String VENUE = "v";

  private final int finishedKept;
  private final Map<String, List<Chain>> byAlias = new HashMap<>();
  private final TreeSet<Chain> finished = new TreeSet<>(Chain.BY_END);

  Chains(int finishedKept) {
    this.finishedKept = finishedKept;
  }

  /** Rebuilds the orders from the committed rows with this {@code sender}. */
  static Chains restore(Gateway gateway, String sender, int finishedKept) {
    List<Column> columns = new ArrayList<>(Chain.INHERITED);
    columns.addAll(
        List.of(
            Column.ORDER_ID,
            Column.CLIENT_ORDER_ID,
            Column.PREVIOUS_CLIENT_ORDER_ID,
            Column.VENUE_ORDER_ID,
            Column.EXTRA,
            Column.EVENT_TYPE,
            Column.ORDER_STATUS,
            Column.QUANTITY,
            Column.LEAVES_QUANTITY,
            Column.CUMULATIVE_QUANTITY,
            Column.LAST_QUANTITY,
            Column.TS_NS,
            Column.SEQUENCE));
    Set<String> protocols = Set.of(JsonLines.FORMAT.protocol(), ProtobufEvents.FORMAT.protocol());
    Chains chains = new Chains(finishedKept);
    Map<String, Chain> byOrderId = new HashMap<>();
    // Without this, a forgotten order's other rows would bring it back as an open one.
    LongSet forgotten = new LongOpenHashSet();
    gateway.replay(
        new Selection(
            EventTable.ORDERS,
            columns,
            Map.of(Column.SENDER, Set.of(sender), Column.PROTOCOL, protocols),
            null),
        row -> {
          String orderId = Objects.requireNonNull(row.string(Column.ORDER_ID));
          if (!forgotten.contains(Origin.HASH.hashCharsToLong(orderId))) {
            Chain dropped = chains.observe(byOrderId.computeIfAbsent(orderId, Chain::new), row);
            if (dropped != null) {
              byOrderId.remove(dropped.orderId);
              forgotten.add(Origin.HASH.hashCharsToLong(dropped.orderId));
            }
          }
        });
    return chains;
  }

  /**
   * Gives a new event its order's id and what it leaves out. An order is named after the place of
   * its first event, so no two ever share an id, whatever has been forgotten.
   *
   * @param venue that of a new order which names none
   */
  void resolve(String channel, Event event, @Nullable String venue, Consumer<String> warnings) {
    Chain chain = find(event);
    if (chain != null && chain.isSucceededBy(event)) {
      if (chain.beganOnDayOf(event)) {
        event.flag(Flags.REUSED_CLIENT_ORDER_ID);
        warnings.accept(Flags.REUSED_CLIENT_ORDER_ID + ": a finished order had this id today");
      }

      chain = null;
    }

    if (chain == null) {
      String firstId = aliases(event).get(0).substring(1);
      chain = new Chain(channel + "/" + event.number(Column.SEQUENCE) + "/" + firstId);
      if (!Extras.isGiven(event, Column.VENUE)) {
        event.set(Column.VENUE, venue);
      }

      EventType type = EventType.of(event);
      if (!type.opens() && type != EventType.REJECT) {
        event.flag(Flags.UNKNOWN_ORDER);
        warnings.accept(Flags.UNKNOWN_ORDER + ": the start of its order was not found");
      }
    }

    chain.fillIn(event);
    event.set(Column.ORDER_ID, chain.orderId);
    resolveParent(event, chain, warnings);
    observe(chain, event);
  }

  private @Nullable Chain find(Event event) {
    String ownId = Extras.textOf(event, Column.ORDER_ID);
    Predicate<Chain> fits = chain -> chain.fits(event);
    // Clients choose their ids, so two accounts may well use the same one.
    Predicate<Chain> sameClient = fits.and(chain -> chain.agrees(event, Column.ACCOUNT));
    Predicate<Chain> hasNoOtherId = chain -> ownId == null || !chain.hasOwnId();
    Chain own = newest(OWN, ownId, fits);
    // A replace may bring a new order_id with it.
    Chain previous =
        newest(
            CLIENT,
            event.string(Column.PREVIOUS_CLIENT_ORDER_ID),
            own == null ? sameClient : sameClient.and(hasNoOtherId));
    Chain client =
        newest(CLIENT, event.string(Column.CLIENT_ORDER_ID), sameClient.and(hasNoOtherId));
    Chain venue = newest(VENUE, event.string(Column.VENUE_ORDER_ID), fits.and(hasNoOtherId));

    // One id may still point at an earlier order where another already points at this one.
    Chain found = newer(newer(own, previous), client);
    return found == null && EventType.of(event) != EventType.NEW_REQUEST
        ? unlessSucceeded(venue, event)
        : found;
  }

  // A venue's id that comes round again says nothing about the client's.
  private static @Nullable Chain unlessSucceeded(@Nullable Chain chain, Event event) {
    return chain == null || chain.isSucceededBy(event) ? null : chain;
  }

  private void resolveParent(Event event, Chain child, Consumer<String> warnings) {
    String id = Extras.textOf(event, Column.PARENT_ORDER_ID);
    if (id == null) {
      return;
    }

    Predicate<Chain> other = chain -> !chain.orderId.equals(child.orderId);
    Chain parent = newest(OWN, id, other);
    if (parent == null) {
      parent = newest(CLIENT, id, other);
    }

    if (parent == null) {
      event.flag(Flags.UNKNOWN_PARENT);
      warnings.accept(Flags.UNKNOWN_PARENT + ": no order has the id " + BadRow.quote(id));
    } else {
      event.set(Column.PARENT_ORDER_ID, parent.orderId);
    }
  }

  /** Returns the finished order that had to make room, if any. */
  private @Nullable Chain observe(Chain chain, Event event) {
    if (chain.isFinished()) {
      finished.remove(chain);
    }

    chain.observe(event);
    for (String alias : aliases(event)) {
      List<Chain> holders = byAlias.computeIfAbsent(alias, unused -> new ArrayList<>(1));
      if (!holders.contains(chain)) {
        holders.add(chain);
        chain.aliases.add(alias);
      }

      // Otherwise an id that never changes would make each event slower than the last.
      if (holders.size() > Limits.ORDERS_OF_AN_ID) {
        Chain oldest = Collections.min(holders, Chain.BY_START);
        holders.remove(oldest);
        oldest.aliases.remove(alias);
      }
    }

    if (chain.isFinished()) {
      finished.add(chain);
    }

    return finished.size() > finishedKept ? forget(finished.first()) : null;
  }

  private Chain forget(Chain chain) {
    finished.remove(chain);
    for (String alias : chain.aliases) {
      List<Chain> holders = Objects.requireNonNull(byAlias.get(alias));
      holders.remove(chain);
      if (holders.isEmpty()) {
        byAlias.remove(alias);
      }
    }

    return chain;
  }

  private @Nullable Chain newest(String kind, @Nullable String id, Predicate<Chain> matches) {
    Chain newest = null;
    if (id != null) {
      for (Chain chain : byAlias.getOrDefault(kind + id, List.of())) {
        if (matches.test(chain)) {
          newest = newer(newest, chain);
        }
      }
    }

    return newest;
  }

  private static @Nullable Chain newer(@Nullable Chain one, @Nullable Chain other) {
    return one == null || (other != null && Chain.BY_START.compare(other, one) > 0) ? other : one;
  }

  private static List<String> aliases(Event event) {
    List<String> aliases = new ArrayList<>(4);
    add(aliases, OWN, Extras.textOf(event, Column.ORDER_ID));
    add(aliases, CLIENT, event.string(Column.PREVIOUS_CLIENT_ORDER_ID));
    add(aliases, CLIENT, event.string(Column.CLIENT_ORDER_ID));
    add(aliases, VENUE, event.string(Column.VENUE_ORDER_ID));
    return aliases;
  }

  private static void add(List<String> aliases, String kind, @Nullable String id) {
    if (id != null) {
      aliases.add(kind + id);
    }
  }
}
