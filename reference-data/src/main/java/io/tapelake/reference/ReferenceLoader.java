package io.tapelake.reference;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** Stores files of reference data, each in one commit or not at all. */
public final class ReferenceLoader implements AutoCloseable {
  private static final int ATTEMPTS = 10;

  /**
   * What a load did, counted in accounts, instruments or calendars.
   *
   * @param loadedAt the new rows' {@code loaded_at}, or null if the file said nothing new
   */
  public record Outcome(int added, int changed, int unchanged, @Nullable Instant loadedAt) {}

  private final Lake lake;
  private final Clock clock;

  /** Connects to the catalog. */
  public ReferenceLoader(CatalogSettings catalog) {
    this(catalog, Clock.systemUTC());
  }

  ReferenceLoader(CatalogSettings catalog, Clock clock) {
    this.lake = Lake.open(catalog);
    this.clock = clock;
  }

  /** Creates the tables and views of reference data that are missing. Every load does so too. */
  public static void createTables(Lake lake) {
    lake.createTables();
    for (ReferenceKind kind : ReferenceKind.values()) {
      ReferenceTables.findOrCreate(lake, kind);
    }

    ReferenceViews.create(lake);
  }

  /**
   * Adds what is new in the file.
   *
   * @throws TapelakeException if it would give one alias or id to two instruments on one day
   */
  public Outcome load(ReferenceFile file) {
    return load(file, (before, after) -> {});
  }

  /** The same. Once it has committed, it says in words what was known and what now is. */
  public Outcome load(ReferenceFile file, BiConsumer<String, String> changed) {
    try {
      createTables(lake);
      for (int attempt = 1; ; attempt++) {
        try {
          return attempt(file, changed);
        } catch (ValidationException | CommitFailedException e) {
          // Another load came first, and this one's timelines were built on what that replaced.
          if (attempt == ATTEMPTS) {
            throw e;
          }
        }
      }
    } catch (IOException
        | UncheckedIOException
        | RESTException
        | ValidationException
        | CommitFailedException
        | CommitStateUnknownException e) {
      throw new TapelakeException(
          "Cannot load %s: %s. It is safe to load it again.".formatted(file.name(), e.getMessage()),
          e);
    }
  }

  @Override
  public void close() {
    lake.close();
  }

  private Outcome attempt(ReferenceFile file, BiConsumer<String, String> changed)
      throws IOException {
    Table table = ReferenceTables.findOrCreate(lake, file.kind());
    Snapshot base = table.currentSnapshot();
    ReferenceTables.Known known = ReferenceTables.read(table, file.kind());
    Map<String, List<Entry>> changes = new TreeMap<>();
    int added = 0;
    for (Map.Entry<String, List<Entry>> loaded : file.entries().entrySet()) {
      List<Entry> before = known.timelines().getOrDefault(loaded.getKey(), List.of());
      List<Entry> after = Timelines.overlay(before, loaded.getValue());
      added += before.isEmpty() ? 1 : 0;
      if (!after.equals(before)) {
        changes.put(loaded.getKey(), after);
      }
    }

    int unchanged = file.entries().size() - changes.size();
    if (changes.isEmpty()) {
      return new Outcome(0, 0, unchanged, null);
    }

    Map<String, List<Entry>> all = new HashMap<>(known.timelines());
    all.putAll(changes);
    requireOneHolder(file, all, Field.ALIASES);
    requireOneHolder(file, all, Field.SECURITY_IDS);

    // Load times must be in the order of the loads, whatever the machines' clocks say.
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    Instant at = now.isAfter(known.lastLoadedAt()) ? now : known.lastLoadedAt().plusNanos(1000);
    commit(
        table,
        base,
        ReferenceTables.write(table, file, changes.values(), known.lastLoad() + 1, at));
    changed.accept(
        ChangeText.of(changes.keySet(), known.timelines(), known.timelines()),
        ChangeText.of(changes.keySet(), known.timelines(), changes));
    return new Outcome(added, changes.size() - added, unchanged, at);
  }

  // A plain append would be retried on top of a load that this one has not seen.
  private static void commit(Table table, @Nullable Snapshot base, DataFile data) {
    RowDelta append = table.newRowDelta().addRows(data).validateNoConflictingDataFiles();
    try {
      (base == null ? append : append.validateFromSnapshot(base.snapshotId())).commit();
    } catch (ValidationException | CommitFailedException e) {
      // The file stays if a retried request may have committed it after all.
      table.refresh();
      if (!holds(table, data)) {
        table.io().deleteFile(data.location());
      }

      throw e;
    }
  }

  private static boolean holds(Table table, DataFile data) {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      return StreamSupport.stream(tasks.spliterator(), false)
          .anyMatch(task -> task.file().location().equals(data.location()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void requireOneHolder(
      ReferenceFile file, Map<String, List<Entry>> timelines, Field field) {
    Map<String, List<Entry>> holders = new TreeMap<>();
    for (List<Entry> timeline : timelines.values()) {
      for (Entry entry : timeline) {
        for (Object name : entry.list(field)) {
          holders.computeIfAbsent((String) name, unused -> new ArrayList<>(1)).add(entry);
        }
      }
    }

    holders.forEach(
        (name, entries) -> {
          entries.sort(Comparator.comparingLong(Entry::from).thenComparing(Entry::key));
          for (int i = 1; i < entries.size(); i++) {
            if (entries.get(i - 1).to() >= entries.get(i).from()) {
              throw clash(file, field, name, entries.get(i - 1), entries.get(i));
            }
          }
        });
  }

  private static TapelakeException clash(
      ReferenceFile file, Field field, String name, Entry first, Entry second) {
    boolean secondIsLoaded = file.entries().containsKey(second.key());
    return file.refusal(
        secondIsLoaded ? second.key() : first.key(),
        "has %s among its %s, and so has %s from %s. Give them different days, or add the venue, as in BA@XLON"
            .formatted(
                Refusal.quote(name),
                field.columnName(),
                Refusal.quote(secondIsLoaded ? first.key() : second.key()),
                second.from() == Entry.EARLIEST
                    ? "the start"
                    : LocalDate.ofEpochDay(second.from())));
  }
}
