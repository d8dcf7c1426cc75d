package io.tapelake.queries.book;

import io.tapelake.events.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Reads lanes of one venue's day, a window at a time. Not thread-safe. */
final class Replay {
  static final String TS = Column.TS_NS.columnName();
  static final String VENUE = Column.VENUE.columnName();
  static final String DATE = Column.TRADING_DATE.columnName();

  private final StoredDay day;
  private final String venue;
  private final List<String> columns;
  private final Texts texts = new Texts();
  private final Window window;
  private Scan.Visitor visitor;
  private boolean isStopped;

  /** Reads {@link Window#BOOK} or {@link Window#ALL}. */
  Replay(StoredDay day, String venue, List<String> columns) {
    this(day, venue, columns, day.sizes().windowRows());
  }

  Replay(StoredDay day, String venue, List<String> columns, int windowRows) {
    this.day = day;
    this.venue = venue;
    this.columns = columns;
    this.window = new Window(texts, columns, windowRows);
    this.visitor = window;
  }

  /**
   * Reads only some channels, as if they were one.
   *
   * @param ends for each of them, the first sequence number to leave out
   */
  void only(String channel, Map<String, Long> ends) {
    this.visitor =
        (cells, row) -> {
          Long end = ends.get(texts.stringOrNull(cells[Window.CHANNEL].get(row)));
          if (end != null && cells[Window.SEQUENCE].get(row) < end) {
            window.row(cells, row);
          }
        };
    window.rename(texts.id(channel));
  }

  /**
   * Gives each symbol's rows to its follower, unless that is null.
   *
   * @param progress is told each time that all rows through an instant have been given
   */
  void run(
      Lane lane,
      long fromNs,
      long throughNs,
      Function<String, @Nullable Follower> followers,
      LongConsumer progress) {
    record Part(StoredFile file, RowGroup group, long firstNs) {}

    Condition symbols = lane.symbols().apply(texts);
    Scan whole = scan(symbols, new Condition.Between(TS, fromNs, throughNs));
    List<Part> parts = new ArrayList<>();
    for (StoredFile file : lane.files()) {
      if (file.min(TS) <= throughNs && file.max(TS) >= fromNs) {
        for (RowGroup group : file.groups()) {
          if (whole.mayHold(file, group)) {
            parts.add(new Part(file, group, file.bounds(group, TS).min()));
          }
        }
      }
    }

    // Early rows first, so that the window finds its end before it meets most of the others.
    parts.sort(Comparator.comparingLong(Part::firstNs));
    for (long nextNs = fromNs; nextNs <= throughNs && !isStopped; ) {
      Condition.Between times = new Condition.Between(TS, nextNs, throughNs);
      Scan scan = scan(symbols, times);
      window.start(times);
      for (Part part : parts) {
        scan.read(part.file(), part.group(), visitor);
      }

      for (int[] rows : window.bySymbol()) {
        Follower follower = followers.apply(window.text(rows[0], Window.SYMBOL));
        if (follower != null) {
          follower.follow(window, rows);
        }
      }

      progress.accept(times.through);
      nextNs = times.through + 1;
    }
  }

  /** Reads no further window. */
  void stop() {
    this.isStopped = true;
  }

  private Scan scan(Condition symbols, Condition times) {
    return new Scan(
        texts,
        columns,
        List.of(symbols, times, Condition.Among.only(VENUE, texts, venue), day.ownRows()),
        day.limit());
  }
}
