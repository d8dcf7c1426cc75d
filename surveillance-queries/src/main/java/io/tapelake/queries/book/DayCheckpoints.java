package io.tapelake.queries.book;

import static io.tapelake.queries.book.CheckpointTable.DIGEST;
import static io.tapelake.queries.book.CheckpointTable.RUN;
import static io.tapelake.queries.book.CheckpointTable.STATE;
import static io.tapelake.queries.book.CheckpointTable.SYMBOL;

import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * One day in one snapshot of {@code book_checkpoints}. Whether they fit a snapshot of {@code
 * market_data} is for {@link Trust} to say.
 *
 * @param run the last
 */
record DayCheckpoints(List<StoredFile> files, long run, Stamp stamp) {
  /** A symbol's stored book. */
  record Saved(long tsNs, ByteBuffer state) {}

  /** Empty if there are none, or some have been deleted or added by hand. */
  static Optional<DayCheckpoints> read(
      Table table, long snapshotId, LocalDate date, Cache<String, List<RowGroup>> footers) {
    List<StoredFile> files =
        StoredFile.plan(
            table,
            snapshotId,
            CheckpointTable.rowsOf(date),
            CheckpointTable.COLUMNS,
            List.of(RUN, Replay.TS),
            footers);
    long run = files.stream().mapToLong(file -> file.max(RUN)).max().orElse(0);
    Texts texts = new Texts();
    Condition isStamp = new Condition.Between(DIGEST, Long.MIN_VALUE, Long.MAX_VALUE);
    Scan scan =
        new Scan(
            texts, List.of(STATE), List.of(new Condition.Between(RUN, run, run), isStamp), null);
    List<Stamp> stamps = new ArrayList<>();
    long rows = 0;
    for (StoredFile file : files) {
      rows += file.data().recordCount();
      if (file.hasDeletes()) {
        return Optional.empty();
      } else if (file.max(RUN) == run) {
        scan.read(file, (cells, row) -> stamps.add(Stamp.parse(texts.bytes(cells[0].get(row)))));
      }
    }

    return stamps.size() == 1 && stamps.get(0).rows() == rows
        ? Optional.of(new DayCheckpoints(files, run, stamps.get(0)))
        : Optional.empty();
  }

  /** The venue's marks before an instant. */
  List<Stamp.Mark> marks(String venue, long beforeNs) {
    return stamp.marks().getOrDefault(venue, List.of()).stream()
        .filter(mark -> mark.throughNs() < beforeNs)
        .toList();
  }

  /**
   * The last checkpoint before an instant, by symbol.
   *
   * @param symbol null for all
   */
  Map<String, Saved> latest(String venue, @Nullable String symbol, long beforeNs) {
    Map<String, Long> times = new HashMap<>();
    read(
        venue,
        symbol,
        Long.MIN_VALUE,
        beforeNs - 1,
        (name, tsNs, state) -> times.merge(name, tsNs, Math::max));
    Map<String, Saved> found = new HashMap<>();
    if (!times.isEmpty()) {
      read(
          venue,
          symbol,
          Collections.min(times.values()),
          Collections.max(times.values()),
          (name, tsNs, state) -> {
            if (Objects.equals(times.get(name), tsNs)) {
              found.put(name, new Saved(tsNs, ByteBuffer.wrap(state.get())));
            }
          });
    }

    return found;
  }

  private interface Visitor {
    void checkpoint(String symbol, long tsNs, Supplier<byte[]> state);
  }

  private void read(
      String venue, @Nullable String symbol, long fromNs, long throughNs, Visitor visitor) {
    NavigableMap<Long, Long> runs = new TreeMap<>();
    marks(venue, Long.MAX_VALUE).forEach(mark -> runs.put(mark.throughNs(), mark.run()));
    for (StoredFile file : files) {
      if (file.min(Replay.TS) > throughNs || file.max(Replay.TS) < fromNs) {
        continue;
      }

      for (RowGroup group : file.groups()) {
        // It keeps every state of a page that is read, so it must not last long.
        Texts texts = new Texts();
        List<Condition> conditions = new ArrayList<>();
        if (symbol != null) {
          conditions.add(Condition.Among.only(SYMBOL, texts, symbol));
        }

        conditions.add(new Condition.Between(Replay.TS, fromNs, throughNs));
        conditions.add(Condition.Among.only(Replay.VENUE, texts, venue));
        new Scan(texts, List.of(SYMBOL, Replay.TS, RUN, STATE), conditions, null)
            .read(
                file,
                group,
                (cells, row) -> {
                  long tsNs = cells[1].get(row);
                  Map.Entry<Long, Long> live = runs.ceilingEntry(tsNs);
                  if (live != null && live.getValue() == cells[2].get(row)) {
                    visitor.checkpoint(
                        texts.string(cells[0].get(row)),
                        tsNs,
                        () -> texts.bytes(cells[3].get(row)));
                  }
                });
      }
    }
  }
}
