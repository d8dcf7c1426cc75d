package io.tapelake.tables;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table {@code commits}: one row for each snapshot of every other table, whoever made it.
 *
 * <p>A copy commits only on top of the very snapshot of the ledger that it looked at. So any number
 * may run at once, and one that failed can be run again. Not thread-safe.
 */
public final class Ledger {
  public static final String TABLE = "commits";

  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
  private static final int ATTEMPTS = 10;

  private final Lake lake;
  private List<String> lastIdle = List.of();

  public Ledger(Lake lake) {
    this.lake = lake;
  }

  /** Creates the ledger if it is missing. The schema must exist. */
  public static void createTables(Lake lake) {
    if (!lake.catalog().tableExists(Lake.identifier(TABLE))) {
      Lake.unlessItExists(
          () ->
              lake.catalog()
                  .createTable(
                      Lake.identifier(TABLE),
                      LedgerRows.SCHEMA,
                      PartitionSpec.unpartitioned(),
                      Map.of(
                          TableProperties.FORMAT_VERSION, "2",
                          TableProperties.PARQUET_COMPRESSION, "zstd",
                          TableProperties.METADATA_COMPRESSION, "gzip",
                          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true")));
    }

    Table ledger = lake.catalog().loadTable(Lake.identifier(TABLE));
    if (ledger.schema().findField(LedgerRows.SCHEMA_ID) == null) {
      NestedField field = LedgerRows.SCHEMA.findField(LedgerRows.SCHEMA_ID);
      ledger.updateSchema().addColumn(field.name(), field.type(), field.doc()).commit();
    }
  }

  /**
   * Copies the snapshots that the ledger lacks, in one commit, or makes none.
   *
   * @return how many it copied
   * @throws TapelakeException if a table cannot be loaded, once the others are copied
   */
  public int copy() {
    for (int attempt = 1; ; attempt++) {
      try {
        return copyTo(table());
      } catch (ValidationException e) {
        if (attempt == ATTEMPTS) {
          throw new TapelakeException("Cannot commit to table " + TABLE + ": " + e.getMessage(), e);
        }
      }
    }
  }

  /** The ids of the table's snapshots that have no row yet, and so must not expire. */
  public Set<Long> uncopied(Table table) {
    Table ledger = table();
    return Uncopied.of(Listing.metadata(table), ledger, LedgerMarks.of(ledger)).stream()
        .map(uncopied -> uncopied.snapshot().snapshotId())
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Whether the ledger has a row for this snapshot of the table. */
  public boolean has(Table table, long snapshotId) {
    return LedgerRows.find(table(), table.uuid().toString(), snapshotId) != null;
  }

  /** Loads the ledger as it is now. */
  public Table table() {
    try {
      return lake.catalog().loadTable(Lake.identifier(TABLE));
    } catch (NoSuchTableException e) {
      throw new TapelakeException(
          "Cannot find table " + TABLE + " in the catalog: run 'tapelake up' to create it.", e);
    }
  }

  /**
   * One attempt. The tables are loaded after the ledger, so none is behind what it has of them.
   *
   * @throws ValidationException if the ledger has moved on
   */
  int copyTo(Table ledger) {
    Listing listing = Listing.of(lake);
    listing.tables().values().removeIf(table -> table.uuid().equals(ledger.uuid().toString()));
    List<String> state = new ArrayList<>(List.of(Listing.metadata(ledger).metadataFileLocation()));
    listing.tables().values().forEach(table -> state.add(table.metadataFileLocation()));

    List<Record> rows = state.equals(lastIdle) ? List.of() : rows(listing.tables(), ledger);
    if (rows.isEmpty()) {
      this.lastIdle = state;
    } else {
      commit(ledger, rows, LedgerMarks.after(listing.tables().values()));
    }

    listing.requireNoneBroken("copy the commits");
    return rows.size();
  }

  private static List<Record> rows(Map<String, TableMetadata> tables, Table ledger) {
    LedgerMarks marks = LedgerMarks.of(ledger);
    List<Record> rows = new ArrayList<>();
    // One table can be registered under two names.
    Set<String> seen = new HashSet<>();
    tables.forEach(
        (name, table) -> {
          for (Uncopied next : Uncopied.of(table, ledger, marks)) {
            if (seen.add(table.uuid() + " " + next.snapshot().snapshotId())) {
              rows.add(LedgerRows.of(name, table, next, ledger));
              warnOfMissed(name, next);
            }
          }
        });
    return rows;
  }

  private static void warnOfMissed(String table, Uncopied next) {
    if (next.missed() > 0) {
      LOG.warn(
          "The ledger lacks {} commits of {} before snapshot {}: they expired uncopied",
          next.missed(),
          table,
          next.snapshot().snapshotId());
    }
  }

  private static DataFile write(Table ledger, List<Record> rows) {
    if (ledger.spec().isPartitioned()) {
      throw new TapelakeException(
          "Cannot write to table " + TABLE + ": its partitioning has been changed.");
    }

    String location = ledger.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    try {
      DataWriter<Record> writer =
          Parquet.writeData(ledger.io().newOutputFile(location))
              .forTable(ledger)
              .schema(LedgerRows.writable(ledger.schema()))
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        rows.forEach(writer::write);
      }

      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + location + ": " + e.getMessage(), e);
    }
  }

  // Iceberg would retry on top of the winner of a race, who may have added these same rows.
  private static void commit(Table ledger, List<Record> rows, String marks) {
    Instant begun = Instant.now();
    Long base = id(ledger.currentSnapshot());
    ledger
        .newAppend()
        .appendFile(write(ledger, rows))
        .set(LedgerMarks.KEY, marks)
        .validateWith(
            ancestors -> {
              FileAge.require(ledger, begun, Instant.now());
              Iterator<Snapshot> newestFirst = ancestors.iterator();
              return Objects.equals(base, id(newestFirst.hasNext() ? newestFirst.next() : null));
            })
        .commit();
  }

  private static @Nullable Long id(@Nullable Snapshot snapshot) {
    return snapshot == null ? null : snapshot.snapshotId();
  }
}
