package io.tapelake.compaction;

import io.tapelake.compaction.Hold.Days;
import io.tapelake.compaction.Hold.Step;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Journal;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * A lake's legal holds. The table {@code holds} is the truth, and a tag on each held snapshot keeps
 * other engines from expiring it. Any number of callers may work at once.
 */
public final class Holds {
  public static final String TABLE = "holds";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");
  private static final int ATTEMPTS = 20;

  private final Lake lake;

  public Holds(Lake lake) {
    this.lake = lake;
  }

  /** Creates the table {@code holds} if it is missing. The schema must exist. */
  public static void createTables(Lake lake) {
    Journal.open(lake, TABLE, HoldRows.SCHEMA);
  }

  /** Oldest first, with those that were released. */
  public List<Hold> all() {
    return HoldRows.holds(Journal.rows(lake, TABLE));
  }

  /** Those that have not been released. */
  public List<Hold> standing() {
    return all().stream().filter(Hold::stands).toList();
  }

  /**
   * The current snapshot of each of these tables that has one.
   *
   * @param tables none for all that keep a history
   */
  public Map<String, Long> currentSnapshots(Collection<String> tables) {
    Map<String, Long> snapshots = new TreeMap<>();
    for (String name : tables.isEmpty() ? OwnTables.withHistory(lake) : tables) {
      Snapshot current = table(name).currentSnapshot();
      if (current != null) {
        snapshots.put(name, current.snapshotId());
      }
    }

    return snapshots;
  }

  /**
   * Places a hold. Placing the same one again changes nothing.
   *
   * @param name up to 128 letters, digits, '.', '_' and '-'
   * @param snapshots by table. One that has expired is recorded all the same: see {@link #expired}
   * @param days {@link Days#ALL} stops every disposal
   * @throws TapelakeException if a different hold has the name, or a table never had the snapshot
   */
  public Hold place(String name, String by, String reason, Map<String, Long> snapshots, Days days) {
    if (!NAME.matcher(name).matches()) {
      throw refusal(name, "name it with up to 128 letters, digits, '.', '_' and '-'");
    }

    Hold wanted = new Hold(name, snapshots, days, step(name, by, reason), null);
    Hold hold =
        record(
            name,
            standing -> {
              if (standing.isEmpty()) {
                snapshots.forEach((table, id) -> requireHoldable(wanted, table, id));
              } else if (!standing.get().snapshots().equals(wanted.snapshots())
                  || !standing.get().days().equals(days)) {
                throw refusal(name, "a hold of that name stands. Choose another name");
              }

              return standing.orElse(wanted);
            });
    hold.snapshots().forEach((table, id) -> tag(table(table), hold, id));
    return hold;
  }

  /**
   * Releases a hold. Its snapshots then expire as any others do.
   *
   * @throws TapelakeException if no hold of this name stands
   */
  public Hold release(String name, String by, String reason) {
    Step step = step(name, by, reason);
    Hold released =
        record(
            name,
            standing ->
                standing
                    .map(hold -> new Hold(name, hold.snapshots(), hold.days(), hold.placed(), step))
                    .orElseThrow(
                        () ->
                            new TapelakeException(
                                "Cannot release hold " + name + ": no hold of that name stands.")));
    // Retention removes a tag that is left behind.
    released.snapshots().forEach((table, id) -> untag(table, released.tag(), id));
    return released;
  }

  /** The tables that no longer have the hold's snapshot. The ledger still describes it. */
  public Set<String> expired(Hold hold) {
    Set<String> tables = new TreeSet<>();
    hold.snapshots()
        .forEach(
            (name, id) -> {
              if (!exists(name) || table(name).snapshot(id) == null) {
                tables.add(name);
              }
            });
    return tables;
  }

  private Hold record(String name, Function<Optional<Hold>, Hold> change) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Journal journal = Journal.open(lake, TABLE, HoldRows.SCHEMA);
      List<Record> rows = journal.rows();
      Optional<Hold> standing =
          HoldRows.holds(rows).stream()
              .filter(hold -> hold.stands() && hold.name().equals(name))
              .findAny();
      Hold after = change.apply(standing);
      if (standing.equals(Optional.of(after))
          || journal.append(HoldRows.fill(journal.newRow(), rows, after))) {
        return after;
      }
    }

    throw refusal(name, "other writers keep changing table " + TABLE);
  }

  private void requireHoldable(Hold hold, String name, long id) {
    Table table = table(name);
    if (table.snapshot(id) == null && !new Ledger(lake).has(table, id)) {
      throw refusal(hold.name(), "table " + name + " never had a snapshot " + id);
    }

    SnapshotRef taken = table.refs().get(hold.tag());
    if (taken != null && taken.snapshotId() != id) {
      throw refusal(hold.name(), name + " has the tag " + hold.tag() + " on another snapshot");
    }
  }

  private static void tag(Table table, Hold hold, long id) {
    for (int attempt = 1; table.snapshot(id) != null; attempt++) {
      try {
        Tags.change(
            table,
            metadata -> {
              Tags.set(metadata, hold.tag(), id);
              Tags.set(metadata, Tags.fence(id), id);
            });
        return;
      } catch (CommitFailedException | ValidationException | RESTException e) {
        // The snapshot may have expired just now.
        if (attempt == ATTEMPTS) {
          throw e;
        }

        table.refresh();
      }
    }
  }

  private void untag(String name, String tag, long id) {
    if (exists(name)) {
      Table table = table(name);
      SnapshotRef ref = table.refs().get(tag);
      if (ref != null && ref.snapshotId() == id) {
        Tags.change(table, metadata -> metadata.removeRef(tag));
      }
    }
  }

  private boolean exists(String name) {
    return lake.catalog().tableExists(Lake.identifier(name));
  }

  private Table table(String name) {
    try {
      return lake.catalog().loadTable(Lake.identifier(name));
    } catch (NoSuchTableException | IllegalArgumentException e) {
      throw new TapelakeException("Cannot find table '" + name + "' in the catalog.", e);
    }
  }

  private static Step step(String name, String by, String reason) {
    if (by.isBlank() || reason.isBlank()) {
      throw refusal(name, "say who and why");
    }

    return new Step(Instant.now().truncatedTo(ChronoUnit.MICROS), by, reason);
  }

  private static TapelakeException refusal(String name, String cause) {
    return new TapelakeException("Cannot record hold '" + name + "': " + cause + ".");
  }
}
