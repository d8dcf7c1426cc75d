package io.tapelake.queries.book;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** Brings one day's checkpoints up to a snapshot of {@code market_data}, in one commit. */
final class CheckpointRun {
  // A live feed's shards are committed unevenly, so its last moments will still gain rows.
  private static final long UNEVEN_NS = Duration.ofSeconds(10).toNanos();

  // A checkpoint costs about as much as one event for each of its orders.
  private static final int EVENTS_PER_ORDER = 4;

  private final Shortcuts shortcuts;
  private final StoredDay day;
  private final CheckpointTable out;
  private long events;

  private CheckpointRun(Shortcuts shortcuts, CheckpointTable out) {
    this.shortcuts = shortcuts;
    this.day = shortcuts.day();
    this.out = out;
  }

  /** Says what was done. */
  static String run(Shortcuts found, Snapshot source, Table table) {
    StoredDay day = found.day();
    List<Feed> feeds = found.feeds();
    DayCheckpoints old = found.checkpoints();
    boolean isSettled = Lane.isSettled(day.files());
    // Files by symbol do not need the many checkpoints that files in time order do.
    boolean continues =
        old != null
            && (old.stamp().isSettled() || !isSettled)
            && found.venues().stream().anyMatch(v -> !found.marks(v, Long.MAX_VALUE).isEmpty());
    long run = old == null ? 1 : old.run() + 1;
    try (CheckpointTable out = new CheckpointTable(table, day.day().date(), run)) {
      CheckpointRun work = new CheckpointRun(continues ? found : Shortcuts.none(day), out);
      Map<String, List<Stamp.Mark>> marks = new TreeMap<>();
      found.venues().forEach(venue -> marks.put(venue, work.extend(venue, end(found, venue))));
      if (!continues) {
        out.replaceDay();
      }

      long rows = (continues && old != null ? old.stamp().rows() : 0) + out.rows() + 1;
      out.commit(
          new Stamp(
              source.snapshotId(),
              source.sequenceNumber(),
              day.digest(),
              rows,
              isSettled,
              feeds,
              marks));
      return String.format(
          Locale.ROOT,
          "%s %,d checkpoints from %,d events",
          continues ? "added" : "made",
          out.rows(),
          work.events);
    } catch (IOException | UncheckedIOException e) {
      throw new TapelakeException(
          "Cannot store the book checkpoints of " + day.day().date() + ": " + e.getMessage(), e);
    }
  }

  private static long end(Shortcuts found, String venue) {
    long endNs = Long.MIN_VALUE;
    for (Feed feed : found.feeds(venue)) {
      if (feed.firstNs <= feed.lastNs) {
        endNs = Math.max(endNs, feed.lastNs - (feed.hasEnd ? 0 : UNEVEN_NS));
      }
    }

    return Math.min(endNs, found.day().day().lastNs());
  }

  /** Gives all of the venue's marks. */
  private List<Stamp.Mark> extend(String venue, long endNs) {
    List<Stamp.Mark> marks = new ArrayList<>(shortcuts.marks(venue, Long.MAX_VALUE));
    if (endNs < day.day().firstNs()
        || (!marks.isEmpty() && marks.get(marks.size() - 1).throughNs() >= endNs)) {
      return marks;
    }

    Shortcuts.Start start = shortcuts.startAll(venue, Long.MAX_VALUE);
    // Unreadable checkpoints put the start back.
    marks.removeIf(mark -> mark.throughNs() >= start.fromNs());
    Replay replay = new Replay(day, venue, Window.BOOK);
    List<Lane> lanes = Lane.split(day.files(), day.sizes().windowRows());
    for (Lane lane : lanes) {
      Map<String, Keeper> keepers = new TreeMap<>();
      long[] marked = {events};
      replay.run(
          lane,
          start.fromNs(),
          endNs,
          symbol -> keepers.computeIfAbsent(symbol, any -> new Keeper(start.take(symbol))),
          throughNs -> {
            // In time order, a quiet symbol's look-up reads all symbols' rows since the last mark.
            if (lanes.size() == 1
                && throughNs < endNs
                && events - marked[0] >= day.sizes().markEvents()) {
              keepers.values().forEach(Keeper::save);
              marks.add(new Stamp.Mark(out.run(), throughNs));
              marked[0] = events;
            }
          });
      keepers.values().forEach(Keeper::save);
    }

    marks.add(new Stamp.Mark(out.run(), endNs));
    return marks;
  }

  private final class Keeper extends Follower {
    private long unsaved;

    Keeper(Book book) {
      super(book);
    }

    @Override
    void take(BookEvent event) {
      book.apply(event);
    }

    @Override
    void endInstant(int rows) {
      events += rows;
      unsaved += rows;
      if (unsaved >= day.sizes().checkpointEvents()
          && unsaved >= (long) EVENTS_PER_ORDER * book.orderCount()) {
        save();
      }
    }

    void save() {
      if (unsaved > 0) {
        out.add(book);
        this.unsaved = 0;
      }
    }
  }
}
