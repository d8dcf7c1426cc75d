package io.tapelake.compaction;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** A table's Parquet files that are not in a {@link SettledLayout}, found without reading those. */
final class Unsettled {
  private final Table table;
  private final List<DataFile> files = new ArrayList<>();

  Unsettled(Table table) {
    this.table = table;
    for (ManifestFile manifest : table.currentSnapshot().dataManifests(table.io())) {
      if (SettledLayout.of(spec(manifest.partitionSpecId())).isEmpty()
          && (manifest.hasAddedFiles() || manifest.hasExistingFiles())) {
        read(manifest);
      }
    }

    files.sort(Comparator.comparing(DataFile::dataSequenceNumber));
  }

  /** In the order of their commits. */
  List<DataFile> files() {
    return files;
  }

  @Nullable LocalDate dayOf(DataFile file) {
    return SettledLayout.dayOf(file, spec(file.specId()));
  }

  private PartitionSpec spec(int id) {
    return Objects.requireNonNull(table.specs().get(id));
  }

  private void read(ManifestFile manifest) {
    try (ManifestReader<DataFile> reader =
        ManifestFiles.read(manifest, table.io(), table.specs())) {
      for (DataFile file : reader) {
        if (file.format() == FileFormat.PARQUET) {
          files.add(file.copyWithoutStats());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + manifest.path() + ": " + e.getMessage(), e);
    }
  }
}
