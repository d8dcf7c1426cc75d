package io.tapelake.queries.derived;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.Progress;
import io.tapelake.withdrawal.Withdrawal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * How far a derived table is behind.
 *
 * @param lag how long the oldest commit or withdrawal that it lacks has waited; zero for none
 * @param refreshedAt when its last refresh began, or null if it has had none
 */
public record Lag(String table, boolean isBehind, Duration lag, @Nullable Instant refreshedAt) {

  /** The table is null if it has not been made. */
  static Lag of(
      String name, @Nullable Table table, List<Table> sources, List<Withdrawal> all, Instant now) {
    Mark mark = table == null ? new Mark(null, Map.of(), Set.of()) : Mark.of(table);
    Progress covered = table == null ? Progress.parse("{}") : Progress.of(table);
    List<Instant> waiting = new ArrayList<>();
    mark.lacking(all).forEach(one -> waiting.add(requireNonNull(one.finishedAt())));
    for (Table source : sources) {
      // The property leaves out the offsets that heartbeats alone have moved on.
      Progress stored = Progress.parse(source.properties().getOrDefault(Progress.OFFSETS, "{}"));
      if (!DerivedCommit.between(covered, stored).isEmpty()) {
        waiting.add(waitingSince(source, mark, now));
      }
    }

    Instant since = waiting.stream().reduce(now, (one, other) -> one.isBefore(other) ? one : other);
    return new Lag(name, !waiting.isEmpty(), Duration.between(since, now), mark.refreshedAt());
  }

  /**
   * Where commits have expired since the refresh, its time stands in, so the lag is never short.
   */
  private static Instant waitingSince(Table source, Mark mark, Instant now) {
    SortedMap<Long, Snapshot> later = new TreeMap<>();
    source.snapshots().forEach(snapshot -> later.put(snapshot.sequenceNumber(), snapshot));
    long next = mark.sequence(source) + 1;
    for (Snapshot snapshot : later.tailMap(next).values()) {
      Instant time = Instant.ofEpochMilli(snapshot.timestampMillis());
      if (snapshot.sequenceNumber() != next++) {
        return requireNonNullElse(mark.refreshedAt(), time);
      } else if (snapshot.summary().containsKey(Progress.OFFSETS)) {
        return time;
      }
    }

    return requireNonNullElse(mark.refreshedAt(), now);
  }
}
