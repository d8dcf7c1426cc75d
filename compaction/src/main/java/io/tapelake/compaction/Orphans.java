package io.tapelake.compaction;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import io.tapelake.tables.TableLocation;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.LocationUtil;

/** Finds the old files in a table's folder that nothing names. When in doubt, it refuses. */
final class Orphans {
  private static final Pattern METADATA = Pattern.compile(".*\\.metadata\\.json(\\.gz)?");
  private static final Pattern OTHER = Pattern.compile(".*\\.(parquet|avro|orc|puffin|stats)");

  private final Lake lake;
  private final String name;
  private final Table table;
  private final FileNames named = new FileNames();
  private final Set<Long> walked = new HashSet<>();

  Orphans(Lake lake, String name, Table table) {
    this.lake = lake;
    this.name = name;
    this.table = table;
  }

  static Iterable<FileInfo> list(String name, Table table) {
    if (table.io() instanceof SupportsPrefixOperations io) {
      return io.listPrefix(LocationUtil.stripTrailingSlash(table.location()) + "/");
    }

    throw new TapelakeException(
        "Cannot list the files of table %s: %s cannot list."
            .formatted(name, table.io().getClass().getName()));
  }

  /** Those that were last changed before this time. Call it once. */
  List<FileInfo> before(Instant time) {
    requireSoleOwner();
    FileNames unseen = new FileNames();
    walk(
        location -> {
          named.add(location);
          if (SnapshotFiles.isIn(table.location(), location)) {
            unseen.add(location);
          }
        });

    // However it is spelt, this shows that the folder is the table's.
    unseen.add(table.currentSnapshot().manifestListLocation());
    List<FileInfo> orphans = new ArrayList<>();
    for (FileInfo file : list(name, table)) {
      String location = file.location();
      unseen.remove(location);
      boolean isMetadata = METADATA.matcher(location).matches();
      if (named.has(location)) {
        continue;
      }

      if (isMetadata) {
        requireOwn(location);
      }

      // A store that gives no time gives 0.
      boolean isOld = file.createdAtMillis() > 0 && file.createdAtMillis() < time.toEpochMilli();
      if (isOld && isWritersPlace(location) && (isMetadata || OTHER.matcher(location).matches())) {
        orphans.add(file);
      }
    }

    if (unseen.size() > 0) {
      throw doubt("its folder lacks " + unseen.size() + " of the files that its snapshots name");
    }

    // Someone may have added an old file to the table meanwhile.
    walk(named::add);
    orphans.removeIf(file -> named.has(file.location()));
    return orphans;
  }

  private void requireSoleOwner() {
    List<String> twins = OwnTables.twins(lake, name, table);
    if (!twins.isEmpty()) {
      throw doubt("it is also registered as " + twins.get(0));
    }

    for (TableLocation record : lake.locations().newest()) {
      String file = record.metadataLocation();
      named.add(file);
      if (record.state() != TableLocation.State.CURRENT
          && SnapshotFiles.isIn(table.location(), file)
          && table.io().newInputFile(file).exists()) {
        throw doubt(
            "%s is %s, and its files may be the only copy. Register it, or delete that file"
                .formatted(file, record.state()));
      }
    }
  }

  /** Gives the files of the snapshots that are new since the last walk. */
  private void walk(Consumer<String> needed) {
    table.refresh();
    TableMetadata metadata = Tags.metadata(table);
    // Each commit deletes the oldest of these, so they need not be there.
    named.add(metadata.metadataFileLocation());
    metadata.previousFiles().forEach(entry -> named.add(entry.file()));
    metadata.statisticsFiles().forEach(file -> named.add(file.path()));
    metadata.partitionStatisticsFiles().forEach(file -> named.add(file.path()));

    List<Snapshot> snapshots = new ArrayList<>(metadata.snapshots());
    snapshots.removeIf(snapshot -> !walked.add(snapshot.snapshotId()));
    try {
      snapshots.forEach(snapshot -> needed.accept(snapshot.manifestListLocation()));
      Map<String, ManifestFile> manifests = SnapshotFiles.manifests(table, snapshots);
      manifests.keySet().forEach(needed);
      SnapshotFiles.forEach(table, manifests.values(), file -> needed.accept(file.location()));
    } catch (NotFoundException | UncheckedIOException e) {
      throw doubt("a snapshot cannot be read: " + e.getMessage());
    }
  }

  private boolean isWritersPlace(String location) {
    return SnapshotFiles.isIn(table.location() + "/data", location)
        || SnapshotFiles.isIn(table.location() + "/metadata", location);
  }

  /** A table that is renamed or dropped leaves its folder to the next one of its name. */
  private void requireOwn(String location) {
    try (InputStream stored = table.io().newInputFile(location).newStream();
        InputStream text = location.contains(".gz") ? new GZIPInputStream(stored) : stored;
        JsonParser json = JsonUtil.factory().createParser(text)) {
      while (json.nextToken() != null) {
        if (json.currentToken() == JsonToken.VALUE_STRING
            && Set.of("table-uuid", "view-uuid").contains(String.valueOf(json.currentName()))) {
          if (!json.getText().equals(table.uuid().toString())) {
            throw doubt("it shares its folder with another table, which " + location + " is of");
          }

          return;
        }
      }
    } catch (NotFoundException | EOFException | JsonEOFException e) {
      // A commit has just deleted it, is writing it, or died doing so.
    } catch (IOException e) {
      throw doubt(location + " cannot be read: " + e.getMessage());
    }
  }

  private TapelakeException doubt(String cause) {
    return new TapelakeException("Cannot remove the orphans of table " + name + ": " + cause + ".");
  }
}
