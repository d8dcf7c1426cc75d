package io.tapelake.compaction;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.StoredRows;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Table;

/**
 * What the tasks of a rewrite need to know of their table. They never call the catalog.
 *
 * @param table a serializable copy
 * @param scratch a local folder for what does not fit in memory; empty for the temporary one
 */
record RewriteTarget(Table table, Schema schema, long fileBytes, String scratch)
    implements Serializable {

  static RewriteTarget of(Table table, CompactionSettings settings) {
    return new RewriteTarget(
        SerializableTable.copyOf(table),
        StoredRows.everyColumn(table),
        settings.fileBytes(),
        folder(settings).toString());
  }

  /** A rewrite that was killed leaves its spill files behind. */
  static void emptyScratch(CompactionSettings settings) {
    Path folder = folder(settings);
    try {
      FileUtils.deleteDirectory(folder.toFile());
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new TapelakeException("Cannot use " + folder + " for sorting: " + e, e);
    }
  }

  /** For tasks on other machines, which lack this one's scratch folder. */
  RewriteTarget elsewhere() {
    return new RewriteTarget(table, schema, fileBytes, "");
  }

  LiveRows newReader(RowShape shape) {
    String folder = scratch.isEmpty() ? System.getProperty("java.io.tmpdir") : scratch;
    return new LiveRows(table, shape, Path.of(folder));
  }

  private static Path folder(CompactionSettings settings) {
    return settings.scratch().resolve("tapelake-rewrite");
  }
}
