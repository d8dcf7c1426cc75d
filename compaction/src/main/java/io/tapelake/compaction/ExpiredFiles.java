package io.tapelake.compaction;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.ManifestFileUtil;
import org.apache.iceberg.util.PartitionSet;

/**
 * Deletes the files that expired snapshots had and no other has. It looks at every snapshot that is
 * left, and infers nothing from ancestry, which has gaps.
 */
final class ExpiredFiles {
  private ExpiredFiles() {}

  /**
   * Returns how many files it deleted.
   *
   * @param table loaded after the snapshots were removed
   */
  static long delete(Table table, List<Snapshot> expired) {
    List<Snapshot> left = Tags.metadata(table).snapshots();
    Map<String, ManifestFile> needed = SnapshotFiles.manifests(table, left);
    Set<String> neededNames = new HashSet<>();
    needed.keySet().forEach(path -> neededNames.add(SnapshotFiles.name(path)));
    left.forEach(snapshot -> neededNames.add(SnapshotFiles.name(snapshot.manifestListLocation())));

    Map<String, ManifestFile> spare = SnapshotFiles.manifests(table, expired);
    spare.keySet().removeIf(path -> neededNames.contains(SnapshotFiles.name(path)));
    List<String> locations = contents(table, spare.values(), needed);
    locations.addAll(spare.keySet());
    expired.forEach(snapshot -> locations.add(snapshot.manifestListLocation()));
    // A file that was added from elsewhere is not the table's to delete.
    locations.removeIf(
        location ->
            neededNames.contains(SnapshotFiles.name(location))
                || !SnapshotFiles.isIn(table.location(), location));
    SnapshotFiles.delete(table, locations);
    return locations.size();
  }

  private static List<String> contents(
      Table table, Collection<ManifestFile> spare, Map<String, ManifestFile> needed) {
    Map<String, ContentFile<?>> files = new HashMap<>();
    SnapshotFiles.forEach(
        table, spare, file -> files.put(SnapshotFiles.name(file.location()), file));
    Consumer<ContentFile<?>> keep = file -> files.remove(SnapshotFiles.name(file.location()));

    // Most are still in the table. The rest are of few partitions, which rules out most manifests.
    Map<String, ManifestFile> unread = new HashMap<>(needed);
    List<ManifestFile> current = SnapshotFiles.manifests(table, table.currentSnapshot());
    current.forEach(manifest -> unread.remove(manifest.path()));
    SnapshotFiles.forEach(table, mayHave(table, current, files.values()), keep);
    SnapshotFiles.forEach(table, mayHave(table, unread.values(), files.values()), keep);
    return files.values().stream()
        .map(ContentFile::location)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static List<ManifestFile> mayHave(
      Table table, Collection<ManifestFile> manifests, Collection<ContentFile<?>> files) {
    PartitionSet partitions = PartitionSet.create(table.specs());
    files.forEach(file -> partitions.add(file.specId(), file.partition()));
    return manifests.stream()
        .filter(manifest -> ManifestFileUtil.canContainAny(manifest, partitions, table.specs()))
        .toList();
  }
}
