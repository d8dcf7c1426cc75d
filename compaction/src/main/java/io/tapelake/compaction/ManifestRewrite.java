package io.tapelake.compaction;

import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Joins a table's small manifests. Iceberg does so itself at every hundredth commit, so this is for
 * those that a table is left with when its writer slows down or stops.
 */
public final class ManifestRewrite implements Duty {
  private static final String NAME = "manifests";
  private static final int LEAST_MANIFESTS = 10;
  private static final long SMALL_BYTES = TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT / 4;
  private static final Duration LEAST_AGE = Duration.ofHours(1);

  private final Lake lake;

  public ManifestRewrite(Lake lake) {
    this.lake = lake;
  }

  @Override
  public List<Task> due(Instant now) {
    return OwnTables.tasks(lake, NAME, (name, table) -> due(name, table, now));
  }

  private static List<Task> due(String name, Table table, Instant now) {
    int count = small(table, now).size();
    String plan = "join " + count + " small manifests";
    return count == 0
        ? List.of()
        : List.of(new Task(NAME, name, null, plan, () -> rewrite(table, now)));
  }

  private static String rewrite(Table table, Instant now) {
    table.refresh();
    Set<String> paths = small(table, now);
    if (paths.isEmpty()) {
      return "already joined";
    }

    try {
      table
          .rewriteManifests()
          .rewriteIf(manifest -> paths.contains(manifest.path()))
          .clusterBy(DataFile::specId)
          .commit();
      return "joined " + paths.size() + " manifests";
    } catch (ValidationException e) {
      return "left to another writer, which changed them first";
    }
  }

  /** Leaves out those of the last hour, which a busy writer is about to join. */
  private static Set<String> small(Table table, Instant now) {
    Map<Integer, List<String>> bySpec = new HashMap<>();
    for (ManifestFile manifest : table.currentSnapshot().dataManifests(table.io())) {
      Snapshot origin = table.snapshot(manifest.snapshotId());
      if (manifest.length() < SMALL_BYTES
          && (origin == null || !Tiers.isWithin(origin, LEAST_AGE, now))) {
        bySpec
            .computeIfAbsent(manifest.partitionSpecId(), unused -> new ArrayList<>())
            .add(manifest.path());
      }
    }

    return bySpec.values().stream()
        .filter(paths -> paths.size() >= LEAST_MANIFESTS)
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }
}
