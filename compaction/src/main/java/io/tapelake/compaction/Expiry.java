package io.tapelake.compaction;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * Thins one table: tags, then removes snapshots, then deletes the files that only they had. If it
 * is killed, it leaves orphans at worst.
 *
 * <p>Iceberg's own expiry is not used. It applies its age limit besides what it is asked, and knows
 * no commit time but the snapshot's.
 */
final class Expiry {
  // A request to the embedded catalog holds about 40,000.
  private static final int MOST_IN_A_COMMIT = 10_000;
  private static final int ATTEMPTS = 10;

  /** How many tags were made, and how many snapshots and files went. */
  record Outcome(int tags, int snapshots, long files) {}

  private final Lake lake;
  private final String name;
  private final Table table;
  private final RetentionPolicy policy;

  Expiry(Lake lake, String name, Table table, RetentionPolicy policy) {
    this.lake = lake;
    this.name = name;
    this.table = table;
    this.policy =
        OwnTables.hasHistory(name)
            ? policy
            : new RetentionPolicy(
                policy.everySnapshot(), Duration.ZERO, Duration.ZERO, policy.budget());
  }

  /** For the table as it was last loaded. */
  Thinning plan(List<Hold> holds, Instant now) {
    return new Thinning(Tags.metadata(table), policy, holds, now);
  }

  Outcome run(Instant now) {
    Thinning first = planAfresh(now);
    Tags.change(table, first::changeTags);
    List<Snapshot> expired = new ArrayList<>();
    List<Snapshot> batch;
    do {
      batch = removeBatch(now);
      expired.addAll(batch);
    } while (batch.size() == MOST_IN_A_COMMIT);

    boolean deletes =
        !expired.isEmpty()
            && OwnTables.mayDeleteFiles(table)
            && OwnTables.twins(lake, name, table).isEmpty();
    return new Outcome(
        first.newTags(), expired.size(), deletes ? ExpiredFiles.delete(table, expired) : 0);
  }

  private Thinning planAfresh(Instant now) {
    table.refresh();
    return plan(new Holds(lake).all(), now);
  }

  private List<Snapshot> removeBatch(Instant now) {
    for (int attempt = 1; ; attempt++) {
      List<Snapshot> batch = nextBatch(now);
      try {
        remove(batch);
        return batch;
      } catch (CommitFailedException e) {
        if (attempt == ATTEMPTS) {
          throw new TapelakeException(
              "Cannot expire snapshots of " + name + ": " + e.getMessage(), e);
        }
      }
    }
  }

  private List<Snapshot> nextBatch(Instant now) {
    List<Snapshot> spare = planAfresh(now).spare();
    long copiedThrough = spare.isEmpty() ? 0 : copiedThrough(spare.get(spare.size() - 1));
    Set<Long> tagged =
        table.refs().values().stream().map(SnapshotRef::snapshotId).collect(Collectors.toSet());
    // The last that is copied stays as well, or the next copy would have to read the whole ledger.
    return spare.stream()
        .filter(snapshot -> snapshot.sequenceNumber() < copiedThrough)
        .filter(snapshot -> !tagged.contains(snapshot.snapshotId()))
        .limit(MOST_IN_A_COMMIT)
        .toList();
  }

  /** Has the ledger copy what it lacks, if that stands in the way. */
  private long copiedThrough(Snapshot wanted) {
    if (name.equals(Ledger.TABLE)) {
      return Long.MAX_VALUE;
    }

    Ledger ledger = new Ledger(lake);
    if (copiedThrough(ledger) <= wanted.sequenceNumber()) {
      try {
        ledger.copy();
      } catch (TapelakeException e) {
        // The cause may be another table.
        if (copiedThrough(ledger) <= wanted.sequenceNumber()) {
          throw e;
        }
      }
    }

    return copiedThrough(ledger);
  }

  private long copiedThrough(Ledger ledger) {
    Set<Long> uncopied = ledger.uncopied(table);
    return Thinning.inOrder(Tags.metadata(table)).stream()
        .takeWhile(snapshot -> !uncopied.contains(snapshot.snapshotId()))
        .mapToLong(Snapshot::sequenceNumber)
        .max()
        .orElse(0);
  }

  private void remove(List<Snapshot> batch) {
    List<Long> ids = batch.stream().map(Snapshot::snapshotId).toList();
    Tags.change(
        table,
        metadata -> {
          for (long id : ids) {
            // Setting the tag makes the catalog check that no hold has just set it.
            Tags.set(metadata, Tags.fence(id), id);
            metadata.removeRef(Tags.fence(id));
          }

          metadata.removeSnapshots(ids);
        });
  }
}
