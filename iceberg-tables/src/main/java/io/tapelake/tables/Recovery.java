package io.tapelake.tables;

import io.tapelake.events.TapelakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What a table's writer needs in order to go on. It looks for its last commit by following parent
 * ids, so a tag would not help it: every snapshot in between has to stay too.
 *
 * @param chain from the current snapshot back to the writer's last commit; empty if the writer
 *     leaves nothing in its summaries
 * @param isInProperties whether the table's properties say all that the writer would find there
 */
public record Recovery(List<Snapshot> chain, boolean isInProperties) {
  private static final String OURS = "tapelake.";
  private static final String COMMITTED_AT = "tapelake.committed-at";

  public static Recovery of(TableMetadata table) {
    boolean hasOffsets = table.properties().containsKey(Progress.OFFSETS);
    Snapshot current = table.currentSnapshot();
    List<Snapshot> chain = new ArrayList<>();
    if (current == null) {
      return new Recovery(chain, false);
    }

    for (Snapshot snapshot : SnapshotUtil.ancestorsOf(current.snapshotId(), table::snapshot)) {
      chain.add(snapshot);
      if (hasOffsets ? snapshot.summary().containsKey(Progress.OFFSETS) : hasNotes(snapshot)) {
        boolean hasOnlyOffsets = hasOffsets && notes(snapshot.summary()).isEmpty();
        return new Recovery(chain, hasOnlyOffsets && agrees(chain, table.properties()));
      }
    }

    return hasOffsets
        ? new Recovery(chain, agrees(chain, table.properties()))
        : new Recovery(List.of(), true);
  }

  /** What a writer left for itself in a summary, besides its offsets. */
  public static Map<String, String> notes(Map<String, String> summary) {
    Map<String, String> notes = new TreeMap<>(summary);
    notes.keySet().removeIf(key -> !key.startsWith(OURS));
    notes.keySet().removeAll(Set.of(Progress.OFFSETS, COMMITTED_AT));
    return notes;
  }

  private static boolean hasNotes(Snapshot snapshot) {
    return !DataOperations.REPLACE.equals(snapshot.operation())
        && !snapshot.summary().containsKey(Disposals.DISPOSED_BEFORE)
        && !notes(snapshot.summary()).isEmpty();
  }

  // After a rollback the properties are ahead of the rows, and a writer would skip those between.
  private static boolean agrees(List<Snapshot> chain, Map<String, String> properties) {
    try {
      Progress progress = Progress.committed(chain, properties);
      return chain.stream()
          .allMatch(alone -> Progress.committed(List.of(alone), properties).equals(progress));
    } catch (TapelakeException e) {
      return false;
    }
  }
}
