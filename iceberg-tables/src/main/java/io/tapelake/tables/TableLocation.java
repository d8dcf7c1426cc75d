package io.tapelake.tables;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's metadata was after one commit.
 *
 * @param uuid tells the table from an earlier or later one of the same name
 * @param snapshotId null if the table had no current snapshot
 */
public record TableLocation(
    String table,
    UUID uuid,
    State state,
    String metadataLocation,
    long lastSequenceNumber,
    Instant updatedAt,
    @Nullable Long snapshotId) {

  /**
   * Among one table's commits, by what the metadata says of itself and never by when it was
   * recorded. Clocks come last, as writers' clocks differ.
   */
  static final Comparator<TableLocation> OLDEST_FIRST =
      Comparator.comparingLong(TableLocation::lastSequenceNumber)
          .thenComparingLong(TableLocation::fileNumber)
          .thenComparing(TableLocation::updatedAt);

  private static final int VERSION = 1;
  private static final Pattern NUMBERED_FILE = Pattern.compile(".*/v?([0-9]{1,18})[-.][^/]*");

  /** What the catalog last said of the table. */
  public enum State {
    CURRENT,
    /** The catalog has the table no more. */
    DROPPED,
    /** The catalog went back to before this commit, as when it is restored from a backup. */
    ABANDONED
  }

  static TableLocation of(String table, TableMetadata metadata) {
    Snapshot current = metadata.currentSnapshot();
    return new TableLocation(
        table,
        UUID.fromString(metadata.uuid()),
        State.CURRENT,
        metadata.metadataFileLocation(),
        metadata.lastSequenceNumber(),
        Instant.ofEpochMilli(metadata.lastUpdatedMillis()),
        current == null ? null : current.snapshotId());
  }

  /** The count at the start of a metadata file's name, or 0 if it has none. */
  static long fileNumber(String location) {
    Matcher number = NUMBERED_FILE.matcher(location);
    return number.matches() ? Long.parseLong(number.group(1)) : 0;
  }

  long fileNumber() {
    return fileNumber(metadataLocation);
  }

  boolean isBefore(TableLocation other) {
    return OLDEST_FIRST.compare(this, other) < 0;
  }

  TableLocation as(State newState) {
    return new TableLocation(
        table, uuid, newState, metadataLocation, lastSequenceNumber, updatedAt, snapshotId);
  }

  String toJson() {
    return JsonUtil.mapper()
        .createObjectNode()
        .put("version", VERSION)
        .put("table", table)
        .put("table-uuid", uuid.toString())
        .put("state", state.name().toLowerCase(Locale.ROOT))
        .put("metadata-location", metadataLocation)
        .put("last-sequence-number", lastSequenceNumber)
        .put("last-updated-ms", updatedAt.toEpochMilli())
        .put("current-snapshot-id", snapshotId)
        .toString();
  }

  /** Throws {@link IllegalArgumentException} for anything but a record of this version. */
  static TableLocation fromJson(JsonNode json) {
    if (JsonUtil.getInt("version", json) != VERSION) {
      throw new IllegalArgumentException("it has version " + json.get("version"));
    }

    return new TableLocation(
        JsonUtil.getString("table", json),
        UUID.fromString(JsonUtil.getString("table-uuid", json)),
        State.valueOf(JsonUtil.getString("state", json).toUpperCase(Locale.ROOT)),
        JsonUtil.getString("metadata-location", json),
        JsonUtil.getLong("last-sequence-number", json),
        Instant.ofEpochMilli(JsonUtil.getLong("last-updated-ms", json)),
        JsonUtil.getLongOrNull("current-snapshot-id", json));
  }
}
