package io.tapelake.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Counts a column's values from the manifests. It reads each only once, so that a change that lost
 * a race with the archive job is quick enough to win the next.
 */
final class StoredValues {
  private record Key(String manifest, int fieldId) {}

  private final Map<Key, Long> counts = new HashMap<>();

  /** How many rows have a value; empty if the table has been told not to count them. */
  OptionalLong count(Table table, String column) {
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot == null) {
      return OptionalLong.of(0);
    }

    if (MetricsConfig.forTable(table).columnMode(column).equals(MetricsModes.None.get())) {
      return OptionalLong.empty();
    }

    int id = table.schema().findField(column).fieldId();
    long total = 0;
    for (ManifestFile manifest : snapshot.dataManifests(table.io())) {
      total +=
          counts.computeIfAbsent(new Key(manifest.path(), id), key -> read(table, manifest, id));
    }

    return OptionalLong.of(total);
  }

  private static long read(Table table, ManifestFile manifest, int id) {
    try (ManifestReader<DataFile> files = ManifestFiles.read(manifest, table.io(), table.specs())) {
      long values = 0;
      for (DataFile file : files) {
        values += orZero(file.valueCounts(), id) - orZero(file.nullValueCounts(), id);
      }

      return values;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long orZero(@Nullable Map<Integer, Long> counts, int id) {
    return counts == null ? 0 : counts.getOrDefault(id, 0L);
  }
}
