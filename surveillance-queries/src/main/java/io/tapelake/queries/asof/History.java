package io.tapelake.queries.asof;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Every commit of one table: its snapshots, and the ledger's rows for those that have expired. */
final class History {
  private static final String UUID = "table_uuid";
  private static final String SEQUENCE = "sequence_number";
  private static final String TIME = "committed_at";

  // Years of commits are too many to read, and the one that is wanted is mostly near.
  private static final List<Duration> WINDOWS =
      List.of(Duration.ofHours(1), Duration.ofDays(4), Duration.ofDays(110_000));

  private final Histories all;
  private final String name;
  private final Table table;

  History(Histories all, String name, Table table) {
    this.all = all;
    this.name = name;
    this.table = table;
  }

  String name() {
    return name;
  }

  Table table() {
    return table;
  }

  String uuid() {
    return table.uuid().toString();
  }

  @Nullable Commit current() {
    Snapshot snapshot = table.currentSnapshot();
    return snapshot == null ? null : Commit.of(table, snapshot);
  }

  boolean isLive(long id) {
    return table.snapshot(id) != null;
  }

  @Nullable Commit find(long id) {
    Snapshot snapshot = table.snapshot(id);
    if (snapshot != null) {
      return Commit.of(table, snapshot);
    }

    Record row = ledgerRow(id);
    return row == null ? null : Commit.of(row);
  }

  /** The snapshots that still exist from this sequence number on, oldest first. */
  List<Commit> liveFrom(long sequence) {
    List<Commit> live = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      if (snapshot.sequenceNumber() >= sequence) {
        live.add(Commit.of(table, snapshot));
      }
    }

    live.sort(Comparator.comparingLong(Commit::sequence));
    return live;
  }

  /** Gives the known commits after one sequence number and up to another, in no order. */
  void between(long after, long through, Consumer<Commit> commits) {
    List<Commit> live =
        liveFrom(after + 1).stream().filter(commit -> commit.sequence() <= through).toList();
    live.forEach(commits);
    if (live.size() < through - after) {
      all.scan(
          Expressions.and(
              Expressions.equal(UUID, uuid()),
              Expressions.greaterThan(SEQUENCE, after),
              Expressions.lessThanOrEqual(SEQUENCE, through)),
          row -> {
            if (!isLive((Long) row.getField("snapshot_id"))) {
              commits.accept(Commit.of(row));
            }
          });
    }
  }

  /**
   * The commit that was current at a time, which may be of an earlier table of this name.
   *
   * @return null if there had been none
   * @throws TapelakeException if the records do not settle it
   */
  @Nullable Commit at(Instant time) {
    // The log knows of rollbacks too, but reaches back only to the last snapshot that expired.
    Snapshot logged = null;
    for (HistoryEntry entry : table.history()) {
      if (entry.timestampMillis() <= time.toEpochMilli()) {
        logged = table.snapshot(entry.snapshotId());
      }
    }

    if (logged != null) {
      return Commit.of(table, logged);
    }

    Commit last = lastUntil(time);
    if (last == null || (last.tableUuid().equals(uuid()) && !last.time().equals(time))) {
      requireStillCurrent(last, time);
    }

    return last;
  }

  /** The Kafka offsets that the table covered after a commit, or before any. */
  Progress progress(@Nullable Commit commit) {
    Commit known = commit;
    while (known != null) {
      String offsets = known.summary().get(Progress.OFFSETS);
      if (offsets != null) {
        return Progress.parse(offsets);
      }

      Long parent = known.parentId();
      if (parent == null) {
        break;
      }

      Record row = isLive(parent) ? null : ledgerRow(known.id());
      if (row != null && row.getField("offsets") instanceof List<?> copied) {
        return progressOf(copied);
      }

      known = find(parent);
      if (known == null) {
        throw new TapelakeException(
            "Cannot tell which Kafka offsets %s covered at %s: the ledger lacks commit %s."
                .formatted(name, commit, parent));
      }
    }

    return Progress.parse("{}");
  }

  private static Progress progressOf(List<?> offsets) {
    List<OffsetRange> ranges = new ArrayList<>();
    for (Object item : offsets) {
      Record offset = (Record) item;
      ranges.add(
          new OffsetRange(
              (String) offset.getField("kafka_topic"),
              (String) offset.getField("kafka_topic_id"),
              (Integer) offset.getField("kafka_partition"),
              0,
              (Long) offset.getField("next_offset")));
    }

    return Progress.parse("{}").after(ranges);
  }

  private @Nullable Record ledgerRow(long id) {
    return all.rowsOf(id).stream()
        .filter(row -> uuid().equals(row.getField(UUID)))
        .findAny()
        .orElse(null);
  }

  private @Nullable Commit lastUntil(Instant time) {
    // Within a table the numbers give the order, whatever the writers' clocks said.
    Map<String, Commit> lastByTable = new HashMap<>();
    Consumer<Commit> keep =
        commit ->
            lastByTable.merge(
                commit.tableUuid(), commit, (a, b) -> a.sequence() > b.sequence() ? a : b);
    Expression ours =
        Expressions.or(Expressions.equal(UUID, uuid()), Expressions.equal("table_name", name));
    for (int i = 0; i < WINDOWS.size() && lastByTable.isEmpty(); i++) {
      all.scan(
          Expressions.and(
              ours,
              Expressions.greaterThan(TIME, micros(time.minus(WINDOWS.get(i)))),
              Expressions.lessThanOrEqual(TIME, micros(time))),
          row -> keep.accept(Commit.of(row)));
    }

    liveFrom(0).stream().filter(commit -> !commit.time().isAfter(time)).forEach(keep);
    return lastByTable.values().stream().max(Comparator.comparing(Commit::time)).orElse(null);
  }

  /** A rollback leaves no row in the ledger, but the commit after it has another parent. */
  private void requireStillCurrent(@Nullable Commit last, Instant time) {
    long sequence = last == null ? 0 : last.sequence();
    Long id = last == null ? null : last.id();
    List<Commit> next = new ArrayList<>();
    between(sequence, sequence + 1, next::add);
    String refusal = "Cannot tell which commit of %s was current at %s: ".formatted(name, time);
    if (next.isEmpty()
        && sequence < ((HasTableOperations) table).operations().current().lastSequenceNumber()) {
      throw new TapelakeException(
          refusal + "commits of that time expired before the ledger had them.");
    }

    Commit current = current();
    Long builtOn =
        next.isEmpty() ? (current == null ? null : (Long) current.id()) : next.get(0).parentId();
    if (next.size() > 1 || !Objects.equals(builtOn, id)) {
      throw new TapelakeException(
          refusal
              + "it was rolled back after %s, and nothing records when. Give a snapshot id."
                  .formatted(last));
    }
  }

  private static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }
}
