package io.tapelake.queries.asof;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * A moment of the lake's history, as {@code --as-of} names it. {@link #resolve} turns it into a
 * commit for each table.
 *
 * <p>A snapshot id or a tag fixes the tables that have it. Every other table is taken as it stood
 * when that commit was made, or the newest of those commits.
 */
public final class AsOf {
  /** The commits that are current when it is resolved. */
  public static final AsOf NOW = new AsOf("now", null, null);

  private static final String TAG = "tag:";
  private static final int MAX_LENGTH = 10_000;

  private final String text;
  private final @Nullable Instant time;
  private final @Nullable Map<String, Pin> pins;

  private AsOf(String text, @Nullable Instant time, @Nullable Map<String, Pin> pins) {
    this.text = text;
    this.time = time;
    this.pins = pins;
  }

  /**
   * Reads a commit time, a snapshot id, a tag or the text of {@link Pins}. It needs no lake.
   *
   * @param zone that of a time with no offset, or null to refuse such a time
   */
  public static AsOf parse(String text, @Nullable ZoneId zone) {
    if (text.isBlank() || text.length() > MAX_LENGTH) {
      throw new TapelakeException(
          "Cannot read as of that: give a time, a snapshot id, a tag or pins, in up to %s characters."
              .formatted(MAX_LENGTH));
    } else if (text.matches("(?s)pins-v\\d+:.*")) {
      return new AsOf(text, null, Pin.parseAll(text));
    } else if (text.matches("(?s)\\s*\\d{4}-\\d\\d-\\d\\d([Tt ].*)?")) {
      return time(Times.instant(Times.nanos(text, zone)));
    }

    return new AsOf(text, null, null);
  }

  public static AsOf time(Instant time) {
    return new AsOf(time.toString(), time, null);
  }

  /** What {@link #parse} reads again with no zone, or null for {@link #NOW}. */
  public @Nullable String given() {
    return isNow() ? null : text;
  }

  public boolean isNow() {
    return equals(NOW);
  }

  /** Pins {@link Pins#SOURCES}. */
  public Pins resolve(Lake lake) {
    return resolve(lake, Pins.SOURCES);
  }

  /** Pins these tables only, which is quicker. They may be any tables of the lake. */
  public Pins resolve(Lake lake, Collection<String> tables) {
    Histories histories = new Histories(lake);
    if (pins != null) {
      return new Pins(histories, pins, Map.of(), null);
    } else if (isNow()) {
      return pin(histories, tables, History::current);
    } else if (time != null) {
      if (time.isAfter(Instant.now())) {
        throw new TapelakeException("Cannot read as of " + time + ": that time has not come yet.");
      }

      return pin(histories, tables, history -> history.at(time));
    }

    Set<String> searched = new LinkedHashSet<>(Pins.SOURCES);
    searched.addAll(tables);
    Map<String, Commit> named =
        text.matches("-?\\d{1,19}") ? withId(histories, searched) : withTag(histories, searched);
    Instant then =
        named.values().stream().map(Commit::time).max(Comparator.naturalOrder()).orElseThrow();
    return pin(
        histories,
        tables,
        history ->
            named.containsKey(history.name()) ? named.get(history.name()) : history.at(then));
  }

  @Override
  public String toString() {
    return text;
  }

  private static Pins pin(
      Histories histories, Collection<String> tables, Function<History, @Nullable Commit> choice) {
    Map<String, Pin> pins = new LinkedHashMap<>();
    Map<String, String> refusals = new HashMap<>();
    // In the order of SOURCES, so that executions is never ahead of orders.
    for (String name :
        tables.stream().sorted(Comparator.comparing(Pins.SOURCES::indexOf)).toList()) {
      History history = histories.of(name).orElse(null);
      try {
        if (history == null) {
          throw new TapelakeException("Cannot find table " + name + " in the catalog.");
        }

        Commit commit = choice.apply(history);
        pins.put(
            name,
            commit == null
                ? new Pin(history.uuid(), null)
                : new Pin(commit.tableUuid(), commit.id()));
      } catch (TapelakeException e) {
        // It stops only those who read this table.
        refusals.put(name, String.valueOf(e.getMessage()));
      }
    }

    return new Pins(histories, pins, refusals, null);
  }

  private Map<String, Commit> withId(Histories histories, Set<String> tables) {
    String refusal = "Cannot find snapshot " + text + " in any table or in the ledger.";
    long id;
    try {
      id = Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new TapelakeException(refusal, e);
    }

    for (String name : tables) {
      Commit commit =
          histories.of(name).filter(h -> h.isLive(id)).map(h -> h.find(id)).orElse(null);
      if (commit != null) {
        return Map.of(name, commit);
      }
    }

    List<Record> rows = histories.rowsOf(id);
    if (rows.isEmpty()) {
      throw new TapelakeException(refusal);
    }

    return Map.of((String) rows.get(0).getField("table_name"), Commit.of(rows.get(0)));
  }

  private Map<String, Commit> withTag(Histories histories, Set<String> tables) {
    String tag = text.startsWith(TAG) ? text.substring(TAG.length()) : text;
    Map<String, Commit> tagged = new HashMap<>();
    for (String name : tables) {
      History history = histories.of(name).orElse(null);
      SnapshotRef ref = history == null ? null : history.table().refs().get(tag);
      if (history != null && ref != null && ref.isTag()) {
        tagged.put(name, Commit.of(history.table(), history.table().snapshot(ref.snapshotId())));
      }
    }

    if (tagged.isEmpty()) {
      throw new TapelakeException(
          "Cannot find the tag '%s' in any table. A time is written like 2026-03-02T18:00:00Z."
              .formatted(tag));
    }

    return tagged;
  }
}
