package io.tapelake.queries.book;

import io.tapelake.events.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Counts a file's rows by feed. Most row groups need only their statistics. */
final class Census implements Scan.Visitor {
  /** One feed's rows in a row group, which is given by its place in the file. */
  record Part(int group, Feed feed) {}

  private static final String CHANNEL = Column.CHANNEL.columnName();
  private static final String SEQUENCE = Column.SEQUENCE.columnName();
  private static final String SYMBOL = Column.SYMBOL.columnName();
  private static final List<String> COLUMNS =
      List.of(
          Replay.DATE,
          Replay.VENUE,
          CHANNEL,
          SEQUENCE,
          Replay.TS,
          SYMBOL,
          Column.EVENT_TYPE.columnName(),
          Column.STATUS.columnName());

  private final Texts texts = new Texts();
  private final Map<Feed.Key, Feed> feeds = new LinkedHashMap<>();
  private final long[] lastKey = new long[3];
  private @Nullable Feed last;
  private boolean mayLackSymbols;

  private Census() {}

  static List<Part> of(StoredFile file, @Nullable KafkaLimit limit) {
    List<Part> parts = new ArrayList<>();
    List<RowGroup> groups = file.groups();
    for (int i = 0; i < groups.size(); i++) {
      for (Feed feed : new Census().count(file, groups.get(i), limit)) {
        parts.add(new Part(i, feed));
      }
    }

    return parts;
  }

  @Override
  public void row(Cells[] cells, int row) {
    Feed feed = feed(cells[0].get(row), cells[1].get(row), cells[2].get(row));
    long sequence = cells[3].get(row);
    long tsNs = cells[4].get(row);
    if (sequence == Cells.NULL) {
      feed.unnumbered++;
    } else {
      feed.addNumbers(1, sequence, sequence);
    }

    if (tsNs != Cells.NULL) {
      feed.addTimes(tsNs, tsNs);
    }

    if (tsNs == Cells.NULL || (mayLackSymbols && cells[5].get(row) == Cells.NULL)) {
      String status = texts.stringOrNull(cells[7].get(row));
      feed.hasStart |= "START_OF_MESSAGES".equals(status);
      feed.hasEnd |= "END_OF_MESSAGES".equals(status);
      if (Window.changesOrders(texts.stringOrNull(cells[6].get(row)))) {
        feed.unplaced.add(tsNs);
      }
    }
  }

  private Collection<Feed> count(StoredFile file, RowGroup group, @Nullable KafkaLimit limit) {
    Bounds dates = file.bounds(group, Replay.DATE);
    Bounds sequences = file.bounds(group, SEQUENCE);
    Bounds times = file.bounds(group, Replay.TS);
    byte[] venue = file.bounds(group, Replay.VENUE).constant();
    byte[] channel = file.bounds(group, CHANNEL).constant();
    this.mayLackSymbols = file.bounds(group, SYMBOL).mayHaveNulls;
    if (dates.constant() != null
        && venue != null
        && channel != null
        && sequences.isFull()
        && times.isFull()
        && !mayLackSymbols
        && !file.hasDeletes()
        && Scan.isWithin(limit, file, group)) {
      Feed feed = feed(dates.min(), texts.id(venue), texts.id(channel));
      feed.addNumbers(group.rows(), sequences.min(), sequences.max());
      feed.addTimes(times.min(), times.max());
    } else {
      new Scan(texts, COLUMNS, List.of(), limit).read(file, group, this);
    }

    return feeds.values();
  }

  private Feed feed(long day, long venue, long channel) {
    if (last == null || day != lastKey[0] || venue != lastKey[1] || channel != lastKey[2]) {
      this.last = feeds.computeIfAbsent(new Feed.Key(day, text(venue), text(channel)), Feed::new);
      lastKey[0] = day;
      lastKey[1] = venue;
      lastKey[2] = channel;
    }

    return last;
  }

  private String text(long cell) {
    return Objects.requireNonNullElse(texts.stringOrNull(cell), "");
  }
}
