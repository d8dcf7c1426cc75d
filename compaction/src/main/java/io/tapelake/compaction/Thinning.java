package io.tapelake.compaction;

import io.tapelake.tables.Pin;
import io.tapelake.tables.Recovery;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** What retention would change in one state of a table, if the ledger had all its commits. */
final class Thinning {
  private final TableMetadata table;
  private final List<Snapshot> snapshots;
  private final Map<String, Long> newTags = new TreeMap<>();
  private final Set<String> oldTags = new TreeSet<>();
  private final Set<Long> kept = new HashSet<>();

  /**
   * Plans.
   *
   * @param holds read after the table was loaded, so that each hold whose tag it has is among them
   */
  Thinning(TableMetadata table, RetentionPolicy policy, List<Hold> holds, Instant now) {
    this.table = table;
    this.snapshots = inOrder(table);
    Set<Long> disposed = DisposedRuns.of(table);
    Set<Long> aside = keepBranches();
    aside.addAll(disposed);
    Tiers tiers =
        new Tiers(
            snapshots.stream().filter(snapshot -> !aside.contains(snapshot.snapshotId())).toList(),
            table.refs(),
            policy,
            now);
    kept.addAll(tiers.kept());
    newTags.putAll(tiers.tags());
    keepHeld(holds);
    table.refs().forEach((name, ref) -> judge(name, ref.snapshotId(), now));
    newTags.entrySet().removeIf(tag -> hasTag(tag.getKey(), tag.getValue()));
    keepForWriter(policy, disposed, now);
    if (!snapshots.isEmpty()) {
      // The ledger's mark names it, also when it was rolled back.
      kept.add(snapshots.get(snapshots.size() - 1).snapshotId());
    }
  }

  static List<Snapshot> inOrder(TableMetadata table) {
    return table.snapshots().stream()
        .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
        .toList();
  }

  boolean changesTags() {
    return !newTags.isEmpty() || !oldTags.isEmpty();
  }

  int newTags() {
    return newTags.size();
  }

  void changeTags(TableMetadata.Builder metadata) {
    oldTags.forEach(metadata::removeRef);
    newTags.forEach((name, id) -> Tags.set(metadata, name, id));
  }

  /** The snapshots that nothing keeps once the tags are changed, oldest first. */
  List<Snapshot> spare() {
    return snapshots.stream().filter(snapshot -> !kept.contains(snapshot.snapshotId())).toList();
  }

  /** Returns the snapshots that are on other branches only, and so were never the table's state. */
  private Set<Long> keepBranches() {
    Set<Long> aside = new HashSet<>();
    Set<Long> main = new HashSet<>();
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isBranch()) {
                SnapshotUtil.ancestorsOf(ref.snapshotId(), table::snapshot)
                    .forEach(
                        snapshot ->
                            (name.equals(SnapshotRef.MAIN_BRANCH) ? main : aside)
                                .add(snapshot.snapshotId()));
              }
            });
    kept.addAll(aside);
    aside.removeAll(main);
    // The branch may have left the main line before a gap.
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (Tags.isTier(name)) {
                aside.remove(ref.snapshotId());
              }
            });
    return aside;
  }

  // By id alone, so that a table's new name changes nothing. Oldest first, as names are used again.
  private void keepHeld(List<Hold> holds) {
    for (Hold hold : holds) {
      for (long id : hold.snapshots().values()) {
        if (hold.stands() && table.snapshot(id) != null) {
          kept.add(id);
          oldTags.remove(hold.tag());
          newTags.put(hold.tag(), id);
        } else if (hasTag(hold.tag(), id)) {
          oldTags.add(hold.tag());
        }
      }
    }
  }

  private void judge(String tag, long id, Instant now) {
    Instant pinEnd = Pin.end(tag);
    if (Tags.isFence(tag)
        || (Tags.isTier(tag) && !newTags.containsKey(tag))
        || (pinEnd != null && pinEnd.isBefore(now) && pinEnd.isBefore(Instant.now()))) {
      oldTags.add(tag);
    } else if (pinEnd != null) {
      snapshots.stream()
          .dropWhile(snapshot -> snapshot.snapshotId() != id)
          .forEach(snapshot -> kept.add(snapshot.snapshotId()));
    } else if (!oldTags.contains(tag) && !newTags.containsKey(tag)) {
      kept.add(id);
    }
  }

  // An idle table would otherwise keep for ever the files that its last rewrites replaced.
  private void keepForWriter(RetentionPolicy policy, Set<Long> disposed, Instant now) {
    Recovery recovery = Recovery.of(table);
    List<Snapshot> chain = recovery.chain();
    if (!chain.isEmpty()) {
      Snapshot last = chain.get(chain.size() - 1);
      boolean isRecent =
          Tiers.isWithin(last, policy.everySnapshot(), now)
              && !disposed.contains(last.snapshotId());
      if (isRecent || !recovery.isInProperties()) {
        chain.forEach(snapshot -> kept.add(snapshot.snapshotId()));
      }
    }
  }

  private boolean hasTag(String name, long id) {
    SnapshotRef ref = table.ref(name);
    return ref != null && ref.snapshotId() == id;
  }
}
