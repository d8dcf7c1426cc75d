package io.tapelake.queries.book;

import io.tapelake.events.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first run of numbers that a feed lacks. It reads from the feed's end backwards and
 * stops once all that are missing are explained, since a live feed's shards are always a little
 * uneven.
 */
final class GapSearch {
  /** A row group that has some of the feed's rows. */
  record Place(StoredFile file, RowGroup group, Feed part) {}

  private static final String SEQUENCE = Column.SEQUENCE.columnName();
  private static final int PAGE_BITS = 16;
  private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

  private final StoredDay day;
  private final Feed feed;
  private final List<Place> places;
  private final NavigableMap<Long, BitSet> seen = new TreeMap<>();
  private long lastPage = -1;
  private BitSet lastBits = new BitSet();

  private GapSearch(StoredDay day, Feed feed, List<Place> places) {
    this.day = day;
    this.feed = feed;
    this.places = places;
  }

  /**
   * Searches some of the feed's rows.
   *
   * @param floor the feed's other rows have no higher number
   * @return null if it cannot tell without those
   */
  static Feed.@Nullable Gap first(StoredDay day, Feed feed, List<Place> places, long floor) {
    return new GapSearch(day, feed, new ArrayList<>(places)).find(floor);
  }

  private Feed.@Nullable Gap find(long floor) {
    places.removeIf(place -> place.part().numbered == 0);
    places.sort(Comparator.comparingLong(place -> -place.part().lastSequence));
    // Every stored number above this one has been seen.
    long known = feed.lastSequence;
    long stored = 0;
    for (int i = 0;
        i < places.size() && known > floor && feed.lastSequence - known - stored < feed.missing();
        i++) {
      read(
          places.get(i),
          feed.firstSequence,
          feed.lastSequence,
          (cells, row) -> see(cells[0].get(row)));
      long next =
          i + 1 < places.size() ? places.get(i + 1).part().lastSequence : feed.firstSequence - 1;
      stored += count(Math.max(next, floor) + 1, known);
      known = Math.max(next, floor);
    }

    long first = next(known + 1, false);
    if (feed.lastSequence - known - stored < feed.missing() || first - 1 <= floor) {
      return null;
    }

    long after = next(first, true);
    return new Feed.Gap(
        first, after - 1, time(first - 1, day.day().firstNs()), time(after, day.day().lastNs()));
  }

  private void see(long sequence) {
    if (sequence >> PAGE_BITS != lastPage) {
      this.lastPage = sequence >> PAGE_BITS;
      this.lastBits = seen.computeIfAbsent(lastPage, any -> new BitSet());
    }

    lastBits.set((int) (sequence & PAGE_MASK));
  }

  private long count(long from, long through) {
    long count = 0;
    if (from <= through) {
      for (Map.Entry<Long, BitSet> page :
          seen.subMap(from >> PAGE_BITS, true, through >> PAGE_BITS, true).entrySet()) {
        long start = page.getKey() << PAGE_BITS;
        int end = (int) Math.min(PAGE_MASK, through - start) + 1;
        count += page.getValue().get((int) Math.max(0, from - start), end).cardinality();
      }
    }

    return count;
  }

  /** The first number from this one on that has, or has not, been seen. */
  private long next(long from, boolean isSeen) {
    for (long at = from; ; at = (at | PAGE_MASK) + 1) {
      if (isSeen) {
        at = Math.max(at, Objects.requireNonNull(seen.ceilingKey(at >> PAGE_BITS)) << PAGE_BITS);
      }

      BitSet bits = seen.getOrDefault(at >> PAGE_BITS, new BitSet());
      int offset = (int) (at & PAGE_MASK);
      int found = isSeen ? bits.nextSetBit(offset) : bits.nextClearBit(offset);
      if (found >= 0 && found <= PAGE_MASK) {
        return at - offset + found;
      }
    }
  }

  private long time(long sequence, long otherwise) {
    long[] tsNs = {Cells.NULL};
    for (int i = 0; i < places.size() && tsNs[0] == Cells.NULL; i++) {
      read(places.get(i), sequence, sequence, (cells, row) -> tsNs[0] = cells[1].get(row));
    }

    return tsNs[0] == Cells.NULL ? otherwise : tsNs[0];
  }

  private void read(Place place, long from, long through, Scan.Visitor visitor) {
    Texts texts = new Texts();
    List<Condition> conditions =
        List.of(
            new Condition.Between(SEQUENCE, from, through),
            Condition.Among.only(Column.CHANNEL.columnName(), texts, feed.key.channel()),
            Condition.Among.only(Replay.VENUE, texts, feed.key.venue()),
            day.ownRows());
    new Scan(texts, List.of(SEQUENCE, Replay.TS), conditions, day.limit())
        .read(place.file(), place.group(), visitor);
  }
}
