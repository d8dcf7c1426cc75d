package io.tapelake.tables;

import io.tapelake.tables.LocationFiles.Found;
import io.tapelake.tables.LocationFiles.Stored;
import io.tapelake.tables.TableLocation.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.io.FileInfo;
import org.jspecify.annotations.Nullable;

/**
 * Brings the {@link Locations} in line with the catalog: it adds the commits of other writers and
 * those whose reply was lost, and follows renames and drops. Several may run at once.
 *
 * <p>A table's last record stays for as long as the file that it names. A catalog that has lost its
 * database looks as if every table was dropped, and these records are then the way back.
 */
public final class LocationSweep {
  private static final Duration LONGEST_WRITE = Duration.ofHours(1);

  private final Lake lake;

  public LocationSweep(Lake lake) {
    this.lake = lake;
  }

  /** Writes nothing if the records are right already. */
  public void run() {
    Locations locations = lake.locations();
    // Read first, so that the catalog's word is later than every record that is judged by it.
    Found found = locations.files().all();
    Listing listing = Listing.of(lake);

    Map<UUID, List<Stored>> records = new HashMap<>();
    for (Stored record : found.records()) {
      if (!listing.broken().containsKey(record.location().table())) {
        records.computeIfAbsent(record.location().uuid(), uuid -> new ArrayList<>()).add(record);
      }
    }

    Map<UUID, TableLocation> current = new HashMap<>();
    listing
        .tables()
        .forEach(
            (name, metadata) -> {
              TableLocation location = TableLocation.of(name, metadata);
              // One table can be registered under two names.
              current.merge(location.uuid(), location, (a, b) -> a.isBefore(b) ? b : a);
              records.putIfAbsent(location.uuid(), List.of());
            });
    records.forEach(
        (uuid, stored) -> replace(locations, stored, wanted(locations, stored, current.get(uuid))));

    long stale = System.currentTimeMillis() - LONGEST_WRITE.toMillis();
    for (FileInfo file : found.unreadable()) {
      // A record is written in one piece, so a crash leaves it empty.
      if (file.size() == 0 && file.createdAtMillis() < stale) {
        locations.files().io().deleteFile(file.location());
      }
    }

    listing.requireNoneBroken("record the location");
  }

  private static List<TableLocation> wanted(
      Locations locations, List<Stored> stored, @Nullable TableLocation current) {
    List<TableLocation> wanted = new ArrayList<>();
    List<TableLocation> left = new ArrayList<>();
    for (Stored record : stored) {
      TableLocation location = record.location();
      if (location.state() != State.ABANDONED && current == null) {
        left.add(location.as(State.DROPPED));
      } else if (current == null || isAbandoned(location, current)) {
        left.add(location.as(State.ABANDONED));
      }
    }

    for (State state : List.of(State.DROPPED, State.ABANDONED)) {
      left.stream()
          .filter(location -> location.state() == state)
          .max(TableLocation.OLDEST_FIRST)
          .filter(locations::exists)
          .ifPresent(wanted::add);
    }

    if (current != null) {
      wanted.add(current);
    }

    return wanted;
  }

  private static boolean isAbandoned(TableLocation location, TableLocation current) {
    return !location.metadataLocation().equals(current.metadataLocation())
        && (location.state() == State.ABANDONED || current.isBefore(location));
  }

  // Of equal records the first by name stays, so two sweeps cannot each delete the other's.
  private static void replace(
      Locations locations, List<Stored> stored, List<TableLocation> wanted) {
    List<TableLocation> missing = new ArrayList<>(wanted);
    List<Stored> spare = new ArrayList<>();
    for (Stored record : stored.stream().sorted(Comparator.comparing(Stored::file)).toList()) {
      if (!missing.remove(record.location())) {
        spare.add(record);
      }
    }

    missing.forEach(locations.files()::write);
    spare.forEach(record -> locations.files().io().deleteFile(record.file()));
  }
}
