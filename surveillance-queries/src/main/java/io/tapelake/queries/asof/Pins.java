package io.tapelake.queries.asof;

import io.tapelake.events.TapelakeException;
import io.tapelake.executions.Executions;
import io.tapelake.queries.Trino;
import io.tapelake.tables.Lake;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One commit for each of some tables. {@link #toString} is the stored form, which {@link #parse}
 * reads again for as long as the ledger is kept. It needs its lake open, and is not thread-safe.
 */
public final class Pins {
  static final List<String> REFERENCE =
      List.of("reference_accounts", "reference_instruments", "reference_calendars");

  /** The tables that can be read at any commit, whether or not its snapshot has expired. */
  public static final List<String> SOURCES =
      Stream.concat(
              Stream.of(
                  "alerts", Executions.TABLE, "receipts", "orders", "market_data", "dead_letters"),
              REFERENCE.stream())
          .toList();

  /** Those that name no party, and whose files may be read for anyone. */
  private static final Set<String> ANONYMOUS =
      Set.of("market_data", "reference_instruments", "reference_calendars");

  private final Histories histories;
  private final Map<String, Pin> pins;
  private final Map<String, String> refusals;
  private final @Nullable LocalDate since;
  private final @Nullable Trino reader;
  private final Map<String, PinnedTable> opened = new HashMap<>();

  Pins(
      Histories histories,
      Map<String, Pin> pins,
      Map<String, String> refusals,
      @Nullable LocalDate since) {
    this(histories, pins, refusals, since, null);
  }

  private Pins(
      Histories histories,
      Map<String, Pin> pins,
      Map<String, String> refusals,
      @Nullable LocalDate since,
      @Nullable Trino reader) {
    this.reader = reader;
    this.histories = histories;
    this.pins = pins;
    this.refusals = refusals;
    this.since = since;
  }

  /** The current commits of {@link #SOURCES}. */
  public static Pins current(Lake lake) {
    return AsOf.NOW.resolve(lake);
  }

  public static Pins parse(Lake lake, String text) {
    return new Pins(new Histories(lake), Pin.parseAll(text), Map.of(), null);
  }

  /**
   * The same, for a caller that will read no row from before this day. A later disposal of older
   * rows is then no reason to fail.
   */
  public Pins since(LocalDate day) {
    return new Pins(histories, pins, refusals, day, reader);
  }

  /**
   * The same for a person. Attributed rows are then read through their connection and never from
   * the files, and no SQL quotes a stored value, so they get only what the access policy allows.
   */
  public Pins readThrough(Trino trino) {
    return new Pins(histories, pins, refusals, since, trino);
  }

  /** Undoes {@link #readThrough}. No value that is read from these may reach the person. */
  public Pins direct() {
    return new Pins(histories, pins, refusals, since);
  }

  /** The connection that was given to {@link #readThrough}, if one was. */
  public @Nullable Trino reader() {
    return reader;
  }

  /**
   * A table as its commit left it.
   *
   * @throws TapelakeException if that cannot be had exactly, saying why
   */
  public PinnedTable table(String name) {
    PinnedTable table = opened.get(name);
    if (table == null) {
      History history = history(name);
      table = new Recovery(histories, history, since).of(commit(history));
      table = reader == null || ANONYMOUS.contains(name) ? table : table.readThrough(reader);
      opened.put(name, table);
    }

    return table;
  }

  /**
   * Makes a query read the pinned commits, by defining each table and view that it names in a WITH
   * clause before it. Trino's views cannot be pinned in any other way.
   *
   * @throws TapelakeException if it names a table that is not pinned, or one with its schema
   */
  public String sql(String query) {
    return new PinnedQuery(this, histories.lake()).of(query);
  }

  /** The pinned commits by table, without the tables that had none. They may have expired. */
  public Map<String, Long> snapshotIds() {
    Map<String, Long> ids = new LinkedHashMap<>();
    pins.forEach(
        (name, pin) -> {
          Long id = pin.snapshotId();
          if (id != null) {
            ids.put(name, id);
          }
        });
    return ids;
  }

  /** The stored form of one table's pin. */
  public String only(String name) {
    return Pin.write(Map.of(name, pin(name)));
  }

  /** The same tables before their first commits. */
  public Pins atStart() {
    Map<String, Pin> empty = new LinkedHashMap<>();
    pins.forEach((name, pin) -> empty.put(name, new Pin(pin.tableUuid(), null)));
    return new Pins(histories, empty, refusals, since, reader);
  }

  /** The pinned tables. */
  public Set<String> names() {
    return Collections.unmodifiableSet(pins.keySet());
  }

  /**
   * The Kafka records that a table gained from these pins to later ones.
   *
   * @return null if its rows changed in any other way too, or those pins are not later
   */
  public @Nullable Offsets gainsUntil(Pins later, String name) {
    History history = later.history(name);
    requireSameTable(history);
    Commit from = commit(history);
    Commit to = later.commit(history);
    if (to == null) {
      return from == null ? Offsets.NONE : null;
    }

    Lineage.Way way = new Lineage(history, from, since).to(to);
    return way == null || way.obstacle() != null
        ? null
        : Offsets.between(history.progress(from), history.progress(to));
  }

  /** The commit's number among its table's, or 0 before the first. */
  public long sequence(String name) {
    Commit commit = commit(history(name));
    return commit == null ? 0 : commit.sequence();
  }

  @Override
  public String toString() {
    return Pin.write(pins);
  }

  private Pin pin(String name) {
    Pin pin = pins.get(name);
    if (pin == null) {
      throw new TapelakeException(
          refusals.getOrDefault(name, "Cannot read " + name + ": no commit of it is pinned."));
    }

    return pin;
  }

  private History history(String name) {
    pin(name);
    History history =
        histories
            .of(name)
            .orElseThrow(
                () ->
                    new TapelakeException(
                        "Cannot read " + name + " as it was: it has been dropped."));
    requireSameTable(history);
    return history;
  }

  private void requireSameTable(History history) {
    String uuid = pin(history.name()).tableUuid();
    if (!history.uuid().equals(uuid)) {
      throw new TapelakeException(
          "Cannot read %s as it was: the table has been dropped and made again, or this is another lake. Its id was %s and is %s."
              .formatted(history.name(), uuid, history.uuid()));
    }
  }

  private @Nullable Commit commit(History history) {
    Long id = pin(history.name()).snapshotId();
    Commit commit = id == null ? null : history.find(id);
    if (id != null && commit == null) {
      throw new TapelakeException(
          "Cannot read %s at commit %s: it is neither a snapshot nor in the ledger."
              .formatted(history.name(), id));
    }

    return commit;
  }
}
