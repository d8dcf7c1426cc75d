package io.tapelake.events;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds {@link Copies} in a stream of {@code orders} events, whichever comes first. It holds every
 * event until {@link #forgetBefore} is called. Not thread-safe.
 */
public final class RecentCopies {
  private record Seen(Event event, List<Event> group, List<String> keys) {}

  private final Deque<Seen> arrivals = new ArrayDeque<>();
  private final Map<String, Deque<Seen>> byKey = new HashMap<>();

  /**
   * Remembers a copy of the event.
   *
   * @return null if the event is new. Otherwise the first copy that came, whose {@code order_id} is
   *     another name for this event's order
   */
  public @Nullable Event add(Event event) {
    List<String> keys = Copies.keys(event);
    List<Event> group = new ArrayList<>(2);
    int best = CopyEvidence.NONE;
    for (String key : keys) {
      for (Seen seen : byKey.computeIfAbsent(key, unused -> new ArrayDeque<>(2))) {
        int evidence = CopyEvidence.of(seen.event(), event);
        if (evidence > best && CopyEvidence.canJoin(seen.group(), List.of(event))) {
          best = evidence;
          group = seen.group();
        }
      }
    }

    Seen seen = new Seen(event.copy(), group, keys);
    group.add(seen.event());
    arrivals.add(seen);
    keys.forEach(key -> byKey.computeIfAbsent(key, unused -> new ArrayDeque<>(2)).add(seen));
    return best == CopyEvidence.NONE ? null : group.get(0);
  }

  /** Forgets the events that came before the first one whose time is at least this. */
  public void forgetBefore(long tsNs) {
    while (!arrivals.isEmpty() && isBefore(arrivals.getFirst().event(), tsNs)) {
      for (String key : arrivals.removeFirst().keys()) {
        byKey.computeIfPresent(
            key,
            (unused, holders) -> {
              holders.removeFirst();
              return holders.isEmpty() ? null : holders;
            });
      }
    }
  }

  /** What is remembered, oldest first. Adding these to a new instance restores this one. */
  public List<Event> events() {
    return arrivals.stream().map(Seen::event).toList();
  }

  private static boolean isBefore(Event event, long tsNs) {
    return !event.has(Column.TS_NS) || event.number(Column.TS_NS) < tsNs;
  }
}
