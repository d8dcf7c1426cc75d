package io.tapelake.compaction;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.util.Tasks;
import org.apache.iceberg.util.ThreadPools;

/** Walks from snapshots to their files. Any file that cannot be read fails the walk. */
final class SnapshotFiles {
  private static final List<String> COLUMNS =
      List.of(
          "content", "file_path", "file_format", "partition", "record_count", "file_size_in_bytes");

  private SnapshotFiles() {}

  /** A snapshot would remember them, and thousands of snapshots would fill the heap. */
  static List<ManifestFile> manifests(Table table, Snapshot snapshot) {
    return SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(table.io());
  }

  /** Each manifest of these snapshots once, by location. */
  static Map<String, ManifestFile> manifests(Table table, Collection<Snapshot> snapshots) {
    Map<String, ManifestFile> manifests = new ConcurrentHashMap<>();
    inParallel(
        snapshots,
        snapshot ->
            manifests(table, snapshot)
                .forEach(manifest -> manifests.putIfAbsent(manifest.path(), manifest)));
    return manifests;
  }

  /** Gives the manifests' data and delete files, without bounds, to one thread at a time. */
  static void forEach(
      Table table, Collection<ManifestFile> manifests, Consumer<ContentFile<?>> action) {
    Object turn = new Object();
    inParallel(
        manifests,
        manifest -> {
          try (ManifestReader<? extends ContentFile<?>> reader = open(table, manifest)) {
            for (ContentFile<?> file : reader.select(COLUMNS)) {
              synchronized (turn) {
                action.accept(file);
              }
            }
          } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + manifest.path() + ": " + e, e);
          }
        });
  }

  /** The last part of a location, which is the same however the rest is spelt. */
  static String name(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** Whether a file is within a folder, however the scheme and the slashes are spelt. */
  static boolean isIn(String folder, String location) {
    String path = normal(location);
    return path.startsWith(normal(folder + "/")) && !path.contains("/../");
  }

  static void delete(Table table, Collection<String> locations) {
    if (table.io() instanceof SupportsBulkOperations bulk) {
      bulk.deleteFiles(locations);
    } else {
      locations.forEach(table.io()::deleteFile);
    }
  }

  private static String normal(String location) {
    String scheme = location.replaceFirst("^file:", "").replaceFirst("^s3[an]:", "s3:");
    return scheme.contains("//") ? scheme.replaceAll("/{2,}", "/") : scheme;
  }

  private static ManifestReader<? extends ContentFile<?>> open(Table table, ManifestFile manifest) {
    return manifest.content() == ManifestContent.DATA
        ? ManifestFiles.read(manifest, table.io(), table.specs())
        : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs());
  }

  private static <T> void inParallel(Collection<T> items, Consumer<T> action) {
    Tasks.foreach(items)
        .executeWith(items.size() > 8 ? ThreadPools.getWorkerPool() : null)
        .stopOnFailure()
        .throwFailureWhenFinished()
        .run(action::accept);
  }
}
