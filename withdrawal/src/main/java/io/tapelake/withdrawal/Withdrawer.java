package io.tapelake.withdrawal;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Channel;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.ChannelMemories;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.executions.Executions;
import io.tapelake.ingest.Archived;
import io.tapelake.tables.Lake;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * Takes back loads. The channels refuse publishers from before the first row goes until they have
 * forgotten it, so no load sees rows without their memory, or memory without its rows. Each step
 * can be repeated, and once the plan is recorded a new run follows that record. Not thread-safe.
 */
public final class Withdrawer implements AutoCloseable {
  /** What has just become durable. */
  enum Step {
    HELD,
    RECORDED,
    TAGGED,
    REMOVED,
    REBUILT,
    FORGOTTEN,
    FINISHED
  }

  private static final List<EventTable> EMPTIED =
      List.of(EventTable.ORDERS, EventTable.MARKET_DATA, EventTable.DEAD_LETTERS);

  private final KafkaSettings kafka;
  private final Duration patience;
  private final Consumer<String> notes;
  private final Consumer<Step> steps;
  private final Lake lake;
  private final ChannelMemories memories;

  /**
   * Connects to Kafka and the catalog.
   *
   * @param patience how long the archive job may go without a commit before a wait for it fails
   * @param notes takes warnings and progress, as whole sentences
   */
  public Withdrawer(
      KafkaSettings kafka, CatalogSettings catalog, Duration patience, Consumer<String> notes) {
    this(kafka, catalog, patience, notes, step -> {});
  }

  Withdrawer(
      KafkaSettings kafka,
      CatalogSettings catalog,
      Duration patience,
      Consumer<String> notes,
      Consumer<Step> steps) {
    this.kafka = kafka;
    this.patience = patience;
    this.notes = notes;
    this.steps = steps;
    this.lake = Lake.open(catalog);
    try {
      this.memories = ChannelMemories.open(kafka);
    } catch (RuntimeException e) {
      lake.close();
      throw e;
    }
  }

  /** What {@link #withdraw} would take now. It changes nothing, and is refused where that is. */
  public List<Part> plan(Request request) {
    return translating(
        request,
        () -> {
          Withdrawal last = latest(Withdrawals.read(lake).all(), request);
          if (last != null && !last.isFinished()) {
            notes.accept("Withdrawal " + last.id() + " has not finished. This is its plan.");
            return last.parts();
          }

          Scope scope = new Scope(request, History.read(memories));
          if (scope.isEmpty()) {
            throw scope.nothingLoaded();
          }

          return parts(scope);
        });
  }

  /** Finishes the request's last withdrawal if that was stopped, and otherwise makes a new one. */
  public Withdrawal withdraw(Request request, String by, String reason) {
    return translating(
        request,
        () -> {
          Withdrawal last = latest(WithdrawalsTable.findOrCreate(lake).read(), request);
          if (last != null && !last.isFinished()) {
            notes.accept("Finishing withdrawal " + last.id() + ", as it was planned.");
            return carryOut(last, by, reason);
          }

          List<Part> parts = holdAndPlan(request, last);
          if (last != null && parts.isEmpty()) {
            notes.accept("Nothing has been loaded since withdrawal " + last.id() + " took this.");
            return last;
          }

          return carryOut(record(request, last, parts, by, reason), by, reason);
        });
  }

  @Override
  public void close() {
    memories.close();
    lake.close();
  }

  private List<Part> holdAndPlan(Request request, @Nullable Withdrawal last) {
    try {
      Set<Channel> held = new HashSet<>();
      // Until its publishers are stopped, a load can grow and others can come to depend on it.
      while (true) {
        Scope scope = new Scope(request, History.read(memories));
        if (scope.isEmpty() && last == null) {
          throw scope.nothingLoaded();
        } else if (scope.isEmpty()) {
          return List.of();
        } else if (held.containsAll(scope.channels())) {
          return parts(scope);
        }

        // If the archive job is down, this fails before any feed is stopped.
        awaitRows(scope);
        memories.hold(scope.channels(), request.arguments());
        held.addAll(scope.channels());
        steps.accept(Step.HELD);
      }
    } catch (TapelakeException e) {
      Withdrawal now = latest(Withdrawals.read(lake).all(), request);
      if (now == null || now.isFinished()) {
        memories.release(request.arguments(), (channel, publishNs) -> false);
      }

      throw e;
    }
  }

  private List<Part> parts(Scope scope) {
    Map<Map.Entry<Channel, String>, List<Long>> times = new LinkedHashMap<>();
    scope.contributions().forEach(c -> times.put(Map.entry(c.channel, c.input), new ArrayList<>()));
    memories.read(
        scope.channels(),
        (channel, marks) -> {
          List<Long> ofPart = times.get(Map.entry(channel, marks.getInput()));
          if (ofPart != null) {
            ofPart.add(marks.getPublishNs());
          }
        });
    List<Part> parts = new ArrayList<>();
    times.forEach((key, ofPart) -> parts.add(Part.uncounted(key.getKey(), key.getValue(), ofPart)));
    for (History.FirstBytes entry : scope.firstBytes()) {
      parts.add(Part.uncounted(entry.memory(), null, List.of(entry.marks().getPublishNs())));
    }

    scope.warnings().forEach(notes);
    awaitRows(scope);
    return new PartRows(lake, parts).counted(notes);
  }

  private void awaitRows(Scope scope) {
    Archived.await(kafka, lake, patience, memories.lastOffsets(scope.channels()));
  }

  private Withdrawal record(
      Request request, @Nullable Withdrawal last, List<Part> parts, String by, String reason) {
    List<String> tables = changedTables(parts);
    while (true) {
      WithdrawalsTable table = WithdrawalsTable.findOrCreate(lake);
      List<Withdrawal> all = table.read();
      Withdrawal latest = latest(all, request);
      if (latest != null && (last == null || latest.id() != last.id())) {
        throw new TapelakeException(
            "Cannot withdraw %s: another run has just begun to, as withdrawal %d."
                .formatted(request.arguments(), latest.id()));
      }

      long id = all.isEmpty() ? 1 : all.get(all.size() - 1).id() + 1;
      Withdrawal withdrawal =
          new Withdrawal(id, now(), null, by, reason, request.arguments(), tables, parts);
      try {
        table.start(withdrawal);
        steps.accept(Step.RECORDED);
        return withdrawal;
      } catch (ValidationException e) {
        // Another withdrawal has taken the id.
      }
    }
  }

  private List<String> changedTables(List<Part> parts) {
    List<String> tables = new ArrayList<>();
    for (EventTable table : EMPTIED) {
      if (parts.stream().anyMatch(part -> part.rows(table) > 0)) {
        tables.add(table.tableName());
      }
    }

    if (tables.contains(EventTable.ORDERS.tableName())) {
      Fills.catchUp(kafka, lake);
      if (Executions.table(lake).currentSnapshot() != null) {
        tables.add(Executions.TABLE);
      }
    }

    return tables;
  }

  private Withdrawal carryOut(Withdrawal withdrawal, String by, String reason) {
    for (String name : withdrawal.tables()) {
      tag(lake.catalog().loadTable(Lake.identifier(name)), withdrawal.tag());
      steps.accept(Step.TAGGED);
    }

    PartRows rows = new PartRows(lake, withdrawal.parts());
    for (EventTable table : EMPTIED) {
      if (withdrawal.tables().contains(table.tableName())) {
        rows.remove(table, Map.of(Withdrawal.SUMMARY_KEY, Long.toString(withdrawal.id())));
        steps.accept(Step.REMOVED);
      }
    }

    if (withdrawal.tables().contains(EventTable.ORDERS.tableName())) {
      Fills.rebuild(lake, withdrawal.parts());
      steps.accept(Step.REBUILT);
    }

    memories.release(withdrawal.request(), rows::contains);
    steps.accept(Step.FORGOTTEN);
    Withdrawal finished = WithdrawalsTable.finish(lake, withdrawal, now(), by, reason);
    steps.accept(Step.FINISHED);
    return finished;
  }

  private static void tag(Table table, String tag) {
    Snapshot current = table.currentSnapshot();
    if (current != null && !table.refs().containsKey(tag)) {
      // Without an age of its own, a tag takes the table's.
      table
          .manageSnapshots()
          .createTag(tag, current.snapshotId())
          .setMaxRefAgeMs(tag, Long.MAX_VALUE)
          .commit();
    }
  }

  private static @Nullable Withdrawal latest(List<Withdrawal> all, Request request) {
    return all.stream()
        .filter(each -> each.request().equals(request.arguments()))
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MICROS);
  }

  private static <T> T translating(Request request, Supplier<T> work) {
    try {
      return work.get();
    } catch (UncheckedIOException
        | RESTException
        | CommitFailedException
        | CommitStateUnknownException e) {
      throw new TapelakeException(
          "Cannot withdraw %s: %s. Run the same command again; until then its channels may refuse loads."
              .formatted(request.arguments(), e.getMessage()),
          e);
    }
  }
}
