package io.tapelake.benchmarks.stack;

import io.tapelake.events.TapelakeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * How long each event of a feed took to be counted by a query. Queries count slots of consecutive
 * events, and an event is taken to have been due with its slot's first, which errs on the slow
 * side.
 */
final class Sightings {
  static final int SLOT = 1000;

  private record Sighting(int slot, long events, long waitedNanos) {}

  private final Schedule schedule;
  private final long[] counts;
  private final List<Sighting> sightings = new ArrayList<>();
  private int firstOpen;

  Sightings(int slots, Schedule schedule) {
    this.schedule = schedule;
    this.counts = new long[slots];
  }

  /**
   * Counts by slot, from the first that lacks an event. Older files are skipped by their bounds.
   */
  String query() {
    return "SELECT (sequence - 1) / %d, count(*) FROM market_data WHERE sequence > %d GROUP BY 1"
        .formatted(SLOT, (long) firstOpen * SLOT);
  }

  /** Takes a row of that query, which returned at this time. */
  void counted(int slot, long count, long nanos) {
    if (slot >= counts.length || count > SLOT || count < counts[slot]) {
      throw new TapelakeException(
          "Cannot find each event once: Trino counts %d among the %d from number %d."
              .formatted(count, SLOT, (long) slot * SLOT + 1));
    }

    if (count > counts[slot]) {
      long waited = nanos - schedule.dueNanos((long) slot * SLOT, 0);
      sightings.add(new Sighting(slot, count - counts[slot], waited));
      counts[slot] = count;
    }

    while (!isComplete() && counts[firstOpen] == SLOT) {
      firstOpen++;
    }
  }

  boolean isComplete() {
    return firstOpen == counts.length;
  }

  /** The percentile over the events of these slots, by nearest rank. */
  double seconds(int fromSlot, int toSlot, int percent) {
    long rank = ((long) (toSlot - fromSlot) * SLOT * percent + 99) / 100;
    List<Sighting> quickestFirst =
        sightings.stream()
            .filter(one -> one.slot() >= fromSlot && one.slot() < toSlot)
            .sorted(Comparator.comparingLong(Sighting::waitedNanos))
            .toList();
    for (Sighting sighting : quickestFirst) {
      rank -= sighting.events();
      if (rank <= 0) {
        return sighting.waitedNanos() / 1e9;
      }
    }

    throw new TapelakeException("Cannot give a percentile: Trino never counted some events.");
  }
}
