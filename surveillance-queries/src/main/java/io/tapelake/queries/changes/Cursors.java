package io.tapelake.queries.changes;

import io.tapelake.events.TapelakeException;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.Pins;
import io.tapelake.tables.Lake;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hands out a table's changes in numbered batches. A batch's end is stored before any row of it is
 * given, so whoever asks gets the same batch until one of them acknowledges it.
 */
public final class Cursors {
  private static final int TRIES = 20;

  private final Lake lake;

  /** The changes that follow a cursor. */
  public record Batch(long number, Changes changes) {}

  public Cursors(Lake lake) {
    this.lake = lake;
  }

  /** Creates {@code change_cursors} if it is missing. The schema must exist. */
  public static void createTables(Lake lake) {
    CursorTable.open(lake);
  }

  public static boolean isName(String name) {
    return name.matches("[A-Za-z0-9][A-Za-z0-9_.-]{0,99}");
  }

  public List<Cursor> all() {
    return List.copyOf(CursorTable.read(lake).values());
  }

  /** Makes a cursor at a commit, or moves one there. Its batches' numbers never repeat. */
  public void reset(String name, String table, AsOf start) {
    Cursor old = find(name, table);
    long batch = old == null ? 0 : old.batch() + (old.pending() == null ? 0 : 1);
    Pins pins = start.resolve(lake, List.of(table));
    if (!CursorTable.swap(
        lake, name, old, new Cursor(name, table, batch, pins.only(table), null))) {
      throw contested(name);
    }
  }

  public void drop(String name, String table) {
    if (!CursorTable.swap(lake, name, require(name, table), null)) {
      throw contested(name);
    }
  }

  /**
   * The batch that is not acknowledged yet, or else a new one. A new cursor starts before the
   * table's first commit.
   *
   * @param end where a new batch ends
   * @return null if the table has had no commit since
   */
  public @Nullable Batch next(String name, String table, AsOf end) {
    for (int tries = 0; tries < TRIES; tries++) {
      Cursor old = find(name, table);
      String pending = old == null ? null : old.pending();
      Pins to = pending == null ? end.resolve(lake, List.of(table)) : Pins.parse(lake, pending);
      Pins from = old == null ? to.atStart() : Pins.parse(lake, old.position());
      long done = old == null ? 0 : old.batch();
      Changes changes = new Changes(table, from, to);
      if (from.only(table).equals(to.only(table))) {
        return null;
      }

      // Only a rollback takes the current commit back, and its rows are then listed as deleted.
      if (changes.isBackward() && pending == null && !end.isNow()) {
        throw new TapelakeException(
            "Cannot read up to %s: cursor %s is already past it.".formatted(end, name));
      }

      Cursor claimed = new Cursor(name, table, done, from.only(table), to.only(table));
      if (pending != null || CursorTable.swap(lake, name, old, claimed)) {
        return new Batch(done + 1, changes);
      }
    }

    throw contested(name);
  }

  /**
   * Moves the cursor past a batch.
   *
   * @return false if someone already has
   */
  public boolean acknowledge(String name, String table, long batch) {
    Cursor old = require(name, table);
    String pending = old.pending();
    if (batch <= old.batch()) {
      return false;
    } else if (pending == null || batch > old.batch() + 1) {
      throw new TapelakeException(
          "Cannot acknowledge batch %s of cursor %s: it has not been read.".formatted(batch, name));
    }

    return CursorTable.swap(lake, name, old, new Cursor(name, table, batch, pending, null));
  }

  private @Nullable Cursor find(String name, String table) {
    Cursor cursor = CursorTable.read(lake).get(name);
    if (cursor != null && !cursor.table().equals(table)) {
      throw new TapelakeException(
          "Cannot use cursor %s for %s: it follows %s.".formatted(name, table, cursor.table()));
    }

    return cursor;
  }

  private Cursor require(String name, String table) {
    Cursor cursor = find(name, table);
    if (cursor == null) {
      throw new TapelakeException("Cannot find cursor " + name + ".");
    }

    return cursor;
  }

  private static TapelakeException contested(String name) {
    return new TapelakeException("Cannot move cursor " + name + ": someone else is using it.");
  }
}
