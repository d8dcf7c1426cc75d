package io.tapelake.queries.book;

import io.tapelake.events.TapelakeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stored day with those of its checkpoints that hold for it, which may be none. */
record Shortcuts(StoredDay day, @Nullable DayCheckpoints checkpoints, Trust trust) {
  private static final Logger LOG = LoggerFactory.getLogger(Shortcuts.class);

  /** Some books, and the instant of the first event that they may lack. Others are empty. */
  record Start(String venue, Map<String, DayCheckpoints.Saved> books, long fromNs) {
    /** Each symbol may be taken once. */
    Book take(String symbol) {
      DayCheckpoints.Saved saved = books.remove(symbol);
      return BookState.restore(venue, symbol, saved == null ? null : saved.state().array());
    }
  }

  static Shortcuts none(StoredDay day) {
    return new Shortcuts(day, null, Trust.NONE);
  }

  static Shortcuts of(
      Books books, StoredDay day, Table market, Snapshot view, Table checkpointTable) {
    try {
      return books
          .checkpoints(checkpointTable, day.day())
          .map(own -> new Shortcuts(day, own, Trust.of(own.stamp(), day, market, view, books)))
          .orElse(none(day));
    } catch (TapelakeException | NotFoundException e) {
      warn(e);
      return none(day);
    }
  }

  /** The feeds of all venues, by venue and channel. */
  List<Feed> feeds() {
    return day.feeds(checkpoints == null ? List.of() : checkpoints.stamp().feeds(), trust);
  }

  List<Feed> feeds(String venue) {
    return feeds().stream().filter(feed -> feed.key.venue().equals(venue)).toList();
  }

  List<String> venues() {
    return feeds().stream().map(feed -> feed.key.venue()).distinct().toList();
  }

  /** The marks before an instant that hold. */
  List<Stamp.Mark> marks(String venue, long beforeNs) {
    return checkpoints == null
        ? List.of()
        : checkpoints.marks(venue, Math.min(beforeNs, trust.beforeNs()));
  }

  /** Where to start so as to meet all of a symbol's events from an instant on. */
  Start start(String venue, String symbol, long atNs) {
    Start start = load(venue, symbol, atNs, afterLastMark(venue, atNs));
    DayCheckpoints.Saved saved = start.books().get(symbol);
    return saved == null
        ? start
        : new Start(venue, start.books(), Math.max(start.fromNs(), saved.tsNs() + 1));
  }

  /** The same for all symbols. */
  Start startAll(String venue, long atNs) {
    long fromNs = afterLastMark(venue, atNs);
    return load(venue, null, fromNs, fromNs);
  }

  private long afterLastMark(String venue, long beforeNs) {
    List<Stamp.Mark> marks = marks(venue, beforeNs);
    return marks.isEmpty() ? day.day().firstNs() : marks.get(marks.size() - 1).throughNs() + 1;
  }

  private Start load(String venue, @Nullable String symbol, long atNs, long fromNs) {
    long beforeNs = Math.min(atNs, trust.beforeNs());
    if (checkpoints != null && beforeNs > day.day().firstNs()) {
      try {
        return new Start(venue, checkpoints.latest(venue, symbol, beforeNs), fromNs);
      } catch (TapelakeException e) {
        warn(e);
      }
    }

    return new Start(venue, new HashMap<>(), day.day().firstNs());
  }

  private static void warn(RuntimeException e) {
    LOG.warn("Replaying from the start of the day, without checkpoints. {}", e.getMessage());
  }
}
