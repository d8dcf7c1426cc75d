package io.tapelake.queries.derived;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.Progress;
import io.tapelake.withdrawal.Withdrawal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;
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

  /** If every commit that the table lacks has expired, the last refresh's time stands in. */
  private static Instant waitingSince(Table source, Mark mark, Instant now) {
    return StreamSupport.stream(source.snapshots().spliterator(), false)
        .filter(snapshot -> snapshot.sequenceNumber() > mark.sequence(source))
        .filter(snapshot -> snapshot.summary().containsKey(Progress.OFFSETS))
        .map(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()))
        .min(Comparator.naturalOrder())
        .orElse(requireNonNullElse(mark.refreshedAt(), now));
  }
}
