package io.tapelake.events;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Tells which events of {@code orders} are copies of one real event, as an order session and its
 * drop copy give. When in doubt, two events are two. docs/executions.md has the rules.
 *
 * <p>Use {@link #group} for events at rest and {@link RecentCopies} for a stream. Copies always
 * have one symbol, and so one shard.
 */
public final class Copies {
  /** The columns that the rules read. */
  public static final List<Column> COLUMNS =
      List.of(
          Column.TS_NS,
          Column.TRADING_DATE,
          Column.VENUE,
          Column.SYMBOL,
          Column.EVENT_TYPE,
          Column.ORDER_ID,
          Column.SIDE,
          Column.LIMIT_PRICE,
          Column.QUANTITY,
          Column.LEAVES_QUANTITY,
          Column.CUMULATIVE_QUANTITY,
          Column.LAST_PRICE,
          Column.LAST_QUANTITY,
          Column.CLIENT_ORDER_ID,
          Column.VENUE_ORDER_ID,
          Column.EXEC_ID,
          Column.MATCH_ID,
          Column.LIQUIDITY,
          Column.ACCOUNT,
          Column.PROTOCOL,
          Column.SENDER,
          Column.TARGET);

  private record Link(int evidence, int earlier, int later) {}

  private Copies() {}

  /**
   * Whether the two could be copies. One event may pass with several that are not copies of each
   * other, such as two equal fills in one millisecond; {@link #group} pairs those off.
   */
  public static boolean areCopies(Event left, Event right) {
    return CopyEvidence.of(left, right) != CopyEvidence.NONE;
  }

  /** Texts of which any two copies share at least one, for finding candidates. Never store them. */
  public static List<String> keys(Event event) {
    List<String> keys = new ArrayList<>();
    if (!event.has(Column.SYMBOL)) {
      return keys;
    }

    String scope = event.string(Column.EVENT_TYPE) + '|' + event.string(Column.SYMBOL) + '|';
    for (Column column : List.of(Column.EXEC_ID, Column.MATCH_ID)) {
      String id = EventPair.id(event, column);
      if (id != null) {
        keys.add(scope + id);
      }
    }

    for (Column column : List.of(Column.VENUE_ORDER_ID, Column.CLIENT_ORDER_ID)) {
      String id = EventPair.id(event, column);
      if (id != null && event.has(Column.TS_NS)) {
        long second = Math.floorDiv(event.number(Column.TS_NS), CopyEvidence.CLOSE_NS);
        keys.add(scope + id + '|' + second);
        keys.add(scope + id + '|' + (second + 1));
      }
    }

    return keys;
  }

  /**
   * Sorts rows into one list for each real event. Lists, and the rows in each, keep the given
   * order, which also settles ties: sort first for a result that does not depend on arrival.
   */
  public static <T> List<List<T>> group(List<T> rows, Function<T, Event> eventOf) {
    List<Event> events = rows.stream().map(eventOf).toList();
    List<Set<Integer>> groups = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      groups.add(Set.of(row));
    }

    for (Link link : links(events)) {
      Set<Integer> these = groups.get(link.earlier());
      Set<Integer> those = groups.get(link.later());
      if (!these.contains(link.later())
          && CopyEvidence.canJoin(pick(events, these), pick(events, those))) {
        Set<Integer> joined = new TreeSet<>(these);
        joined.addAll(those);
        joined.forEach(row -> groups.set(row, joined));
      }
    }

    List<List<T>> result = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      if (groups.get(row).iterator().next() == row) {
        result.add(pick(rows, groups.get(row)));
      }
    }

    return result;
  }

  /** A new event: the first copy, with each plain column that it lacks from the next to have it. */
  public static Event merge(List<Event> copies) {
    Event merged = copies.get(0).copy();
    for (Event copy : copies.subList(1, copies.size())) {
      for (Column column = copy.first(); column != null; column = copy.after(column)) {
        if (!merged.has(column) && column.type().isNumber()) {
          merged.set(column, copy.number(column));
        } else if (!merged.has(column) && column.type() == ColumnType.STRING) {
          merged.set(column, Objects.requireNonNull(copy.string(column)));
        }
      }
    }

    return merged;
  }

  /** Strongest first. */
  private static List<Link> links(List<Event> events) {
    Map<String, List<Integer>> byKey = new HashMap<>();
    List<Link> links = new ArrayList<>();
    for (int row = 0; row < events.size(); row++) {
      Set<Integer> candidates = new TreeSet<>();
      for (String key : keys(events.get(row))) {
        List<Integer> earlier = byKey.computeIfAbsent(key, unused -> new ArrayList<>(2));
        candidates.addAll(earlier);
        earlier.add(row);
      }

      candidates.remove(row);
      for (int candidate : candidates) {
        int evidence = CopyEvidence.of(events.get(candidate), events.get(row));
        if (evidence != CopyEvidence.NONE) {
          links.add(new Link(evidence, candidate, row));
        }
      }
    }

    links.sort(Comparator.comparingInt(Link::evidence).reversed());
    return links;
  }

  private static <T> List<T> pick(List<T> all, Set<Integer> indexes) {
    return indexes.stream().map(all::get).toList();
  }
}
