package io.tapelake.tables;

import io.tapelake.catalog.LocalFileIO;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.LocationFiles.Stored;
import io.tapelake.tables.TableLocation.State;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BinaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.ResolvingFileIO;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;

/**
 * Where each table's newest metadata is, kept in the schema's folder of the store so that tables
 * can be read while the catalog is away. {@link Lake} records its own commits as they land, and
 * {@link LocationSweep} everyone else's.
 */
public final class Locations implements Closeable {
  private static final String FOLDER = "_tapelake_locations";

  private final String schemaFolder;
  private final LocationFiles files;

  private Locations(String schemaFolder, SupportsPrefixOperations io) {
    this.schemaFolder = schemaFolder;
    this.files = new LocationFiles(io, schemaFolder + "/" + FOLDER);
  }

  /**
   * Needs no catalog.
   *
   * @param properties the catalog client's, which say how to reach a store that is not a local disk
   */
  public static Locations in(String schemaFolder, Map<String, String> properties) {
    String folder = LocationUtil.stripTrailingSlash(schemaFolder);
    if (isLocal(folder)) {
      return new Locations(folder, new LocalFileIO());
    }

    String type =
        properties.getOrDefault(CatalogProperties.FILE_IO_IMPL, ResolvingFileIO.class.getName());
    if (CatalogUtil.loadFileIO(type, properties, null) instanceof SupportsPrefixOperations io) {
      return new Locations(folder, io);
    }

    throw new TapelakeException("Cannot use " + folder + ": " + type + " cannot list files.");
  }

  public static boolean isLocal(String location) {
    return location.startsWith("file:") || location.startsWith("/");
  }

  public String schemaFolder() {
    return schemaFolder;
  }

  /** Each table's newest location, by name. At most one of a name is {@link State#CURRENT}. */
  public List<TableLocation> newest() {
    // Listing is not atomic, so one that crosses a commit may see neither of a table's records.
    List<Stored> records = new ArrayList<>(files.all().records());
    records.addAll(files.all().records());

    Map<UUID, TableLocation> tables = new HashMap<>();
    Set<TableLocation> abandoned = new HashSet<>();
    BinaryOperator<TableLocation> newer =
        BinaryOperator.maxBy(TableLocation.OLDEST_FIRST.thenComparing(TableLocation::state));
    for (Stored record : records) {
      if (record.location().state() == State.ABANDONED) {
        abandoned.add(record.location());
      } else {
        tables.merge(record.location().uuid(), record.location(), newer);
      }
    }

    List<TableLocation> all = new ArrayList<>(tables.values());
    all.addAll(abandoned);
    all.sort(
        Comparator.comparing(TableLocation::table)
            .thenComparing(TableLocation::state)
            .thenComparing(TableLocation::updatedAt, Comparator.reverseOrder()));
    // A table that was made again is newer than the last commit of the one it replaced.
    Set<String> names = new HashSet<>();
    return all.stream()
        .map(
            one ->
                one.state() != State.CURRENT || names.add(one.table())
                    ? one
                    : one.as(State.DROPPED))
        .toList();
  }

  /** The newest location of the table that now has this name. */
  public TableLocation current(String name) {
    List<TableLocation> current =
        newest().stream().filter(location -> location.state() == State.CURRENT).toList();
    return current.stream()
        .filter(location -> location.table().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new TapelakeException(
                    "Cannot find table %s among those recorded in %s: %s."
                        .formatted(
                            name,
                            files.folder(),
                            current.stream().map(TableLocation::table).toList())));
  }

  @Override
  public void close() {
    files.io().close();
  }

  LocationFiles files() {
    return files;
  }

  /** A writer removes only what is older than its own record, so a late one does no harm. */
  void record(TableLocation location) {
    files.write(location);
    for (Stored other : files.of(location.uuid()).records()) {
      if (other.location().isBefore(location) && other.location().state() != State.ABANDONED) {
        files.io().deleteFile(other.file());
      }
    }
  }

  Table table(String name) {
    return tableAt(current(name).metadataLocation(), name);
  }

  Table tableAt(String metadataLocation, String name) {
    return new BaseTable(
        new StaticTableOperations(
            TableMetadataParser.read(files.io(), metadataLocation), files.io(), null),
        name);
  }

  boolean exists(TableLocation location) {
    return files.io().newInputFile(location.metadataLocation()).exists();
  }

  /** Later metadata files beside this one: of commits not yet recorded, or of failed ones. */
  List<String> filesAfter(TableLocation location) {
    String file = location.metadataLocation();
    List<String> later = new ArrayList<>();
    for (FileInfo other : files.io().listPrefix(file.substring(0, file.lastIndexOf('/') + 1))) {
      if (other.location().contains(".metadata.json")
          && TableLocation.fileNumber(other.location()) > location.fileNumber()) {
        later.add(other.location());
      }
    }

    later.sort(Comparator.comparingLong(TableLocation::fileNumber));
    return later;
  }
}
