package io.tapelake.compaction;

import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * The snapshots that still have records which were disposed of. No tier keeps them, so each goes as
 * soon as nothing else needs it. Stored as runs of sequence numbers: {@code 1-40,52-60}.
 */
final class DisposedRuns {
  static final String PROPERTY = "tapelake.disposed-sequences";

  private static final Pattern RUN = Pattern.compile("([0-9]{1,18})-([0-9]{1,18})");

  private DisposedRuns() {}

  /** The ids of those that the table still has. */
  static Set<Long> of(TableMetadata table) {
    Set<Long> ids = new HashSet<>();
    for (Matcher run = RUN.matcher(table.property(PROPERTY, "")); run.find(); ) {
      long first = Long.parseLong(run.group(1));
      long last = Long.parseLong(run.group(2));
      for (Snapshot snapshot : table.snapshots()) {
        if (first <= snapshot.sequenceNumber() && snapshot.sequenceNumber() <= last) {
          ids.add(snapshot.snapshotId());
        }
      }
    }

    return ids;
  }

  /** The stored form, with these snapshots added. */
  static String with(TableMetadata table, Set<Long> more) {
    Set<Long> ids = of(table);
    ids.addAll(more);
    NavigableMap<Long, Long> runs = new TreeMap<>();
    boolean isInRun = false;
    for (Snapshot snapshot : Thinning.inOrder(table)) {
      boolean isIn = ids.contains(snapshot.snapshotId());
      if (isIn) {
        runs.put(isInRun ? runs.lastKey() : snapshot.sequenceNumber(), snapshot.sequenceNumber());
      }

      isInRun = isIn;
    }

    return runs.entrySet().stream()
        .map(run -> run.getKey() + "-" + run.getValue())
        .collect(Collectors.joining(","));
  }
}
