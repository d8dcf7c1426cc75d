package io.tapelake.compaction;

import io.tapelake.compaction.Disposal.Part;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.executions.Executions;
import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.Disposals;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Pin;
import io.tapelake.tables.Recovery;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;

/**
 * Removes the records of the days before some day, and the snapshots that have them. Writers may go
 * on meanwhile. If it is stopped, the same call does what is left.
 */
public final class Disposer {
  /** The tag of a withdrawal has the only copy of its rows, whose own retention may not be over. */
  public enum WithdrawalTags {
    KEEP,
    REMOVE
  }

  private static final String DISPOSAL = "tapelake.disposal";
  private static final String WITHDRAWAL_TAG = "before-withdrawal-";
  private static final Set<String> COUNTED =
      Stream.of(
              EventTable.MARKET_DATA,
              EventTable.ORDERS,
              EventTable.DEAD_LETTERS,
              EventTable.RECEIPTS)
          .map(EventTable::tableName)
          .collect(Collectors.toUnmodifiableSet());

  private final Lake lake;
  private final RetentionPolicy policy;
  private final WithdrawalTags withdrawalTags;

  public Disposer(Lake lake, RetentionPolicy policy, WithdrawalTags withdrawalTags) {
    this.lake = lake;
    this.policy = policy;
    this.withdrawalTags = withdrawalTags;
  }

  /**
   * What {@link #dispose} would do now. It changes nothing.
   *
   * @throws TapelakeException if a hold has no first day
   */
  public Disposal plan(LocalDate firstKept) {
    List<Hold> holds = holdsBefore(firstKept);
    LocalDate day = stop(firstKept, holds);
    return new Disposal(day, holds, parts(tables(day, Long.MAX_VALUE), day));
  }

  /** Stops at the first day that is held, and returns what it did. */
  public Disposal dispose(LocalDate firstKept, String by, String reason) {
    if (by.isBlank() || reason.isBlank()) {
      throw new TapelakeException("Cannot dispose of records: say who and why.");
    }

    List<Hold> holds = holdsBefore(firstKept);
    LocalDate day = stop(firstKept, holds);
    long nowNs = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    Map<String, OldRecords> tables = tables(day, nowNs);
    Disposal plan = new Disposal(day, holds, parts(tables, day));
    if (plan.isEmpty()) {
      return plan;
    }

    Disposals.Entry entry =
        new Disposals.Entry(
            by,
            reason,
            day,
            nowNs,
            plan.parts().stream().collect(Collectors.toMap(Part::table, Part::rows)),
            plan.parts().stream().collect(Collectors.toMap(Part::table, Part::tags)),
            SplitTransactions.find(
                COUNTED.stream().filter(tables::containsKey).map(tables::get).toList()));
    requireUnheld(day);
    long id = Disposals.start(lake, entry);
    Map<String, String> summary =
        Map.of(Disposals.DISPOSED_BEFORE, day.toString(), DISPOSAL, Long.toString(id));
    tables.forEach(
        (name, old) -> {
          requireUnheld(day);
          removeRows(name, old, summary);
        });

    List<Part> done = new ArrayList<>();
    for (Part part : plan.parts()) {
      requireUnheld(day);
      done.add(removeSnapshots(part, Objects.requireNonNull(tables.get(part.table())), day));
    }

    Disposals.finish(lake, id, entry);
    return new Disposal(day, holds, done);
  }

  private List<Hold> holdsBefore(LocalDate day) {
    return new Holds(lake)
        .standing().stream()
            .filter(hold -> hold.days().first() == null || hold.days().first().isBefore(day))
            .toList();
  }

  private static LocalDate stop(LocalDate asked, List<Hold> holds) {
    LocalDate day = asked;
    for (Hold hold : holds) {
      LocalDate first = hold.days().first();
      if (first == null) {
        throw new TapelakeException(
            "Cannot dispose of records: hold %s stands, and has no first day. Release it, or place it again with --from."
                .formatted(hold.name()));
      }

      day = first.isBefore(day) ? first : day;
    }

    return day;
  }

  private void requireUnheld(LocalDate day) {
    List<Hold> holds = holdsBefore(day);
    if (!holds.isEmpty()) {
      throw new TapelakeException(
          "Cannot go on disposing of records: hold %s has just been placed."
              .formatted(holds.get(0).name()));
    }
  }

  /** Each comes after those that it is worked out from, which could otherwise fill it again. */
  private Map<String, OldRecords> tables(LocalDate day, long publishedBeforeNs) {
    List<String> names = new ArrayList<>(OwnTables.names(lake));
    names.sort(
        Comparator.comparing((String name) -> !COUNTED.contains(name))
            .thenComparing(name -> !name.equals(Executions.TABLE)));
    Map<String, OldRecords> tables = new LinkedHashMap<>();
    for (String name : names) {
      Table table = OwnTables.load(lake, name);
      if (OwnTables.hasRecords(name, table) && table.currentSnapshot() != null) {
        tables.put(name, new OldRecords(name, table, day, publishedBeforeNs));
      }
    }

    return tables;
  }

  private List<Part> parts(Map<String, OldRecords> tables, LocalDate day) {
    List<Part> parts = new ArrayList<>();
    tables.forEach(
        (name, old) -> {
          long rows = old.removal().count();
          Set<Long> going = old.snapshots();
          Set<String> tags = tagsToRemove(old.table(), going, day);
          Map<String, Long> staying = refsOf(old.table(), going);
          staying.keySet().removeIf(ref -> tags.contains(ref) || Tags.isFence(ref));
          if (rows > 0) {
            staying.remove(SnapshotRef.MAIN_BRANCH);
          }

          going.removeAll(staying.values());
          List<String> named = tags.stream().filter(tag -> !Tags.isTier(tag)).toList();
          parts.add(new Part(name, rows, going.size(), named, List.copyOf(staying.keySet())));
        });
    return parts;
  }

  private static void removeRows(String name, OldRecords old, Map<String, String> summary) {
    Table table = old.table();
    if (name.equals(Executions.TABLE)) {
      // An update that read orders before they were disposed of can then no longer commit.
      repeatLastStep(table);
    }

    old.removal().commit(summary);
  }

  /** If another step comes first, that does as well. */
  private static void repeatLastStep(Table table) {
    DerivedCommit step = DerivedCommit.begin(table);
    Map<String, String> notes = Recovery.notes(step.lastSummary());
    if (!notes.isEmpty()) {
      step.commit(List.of(), List.of(), List.of(), notes);
    }
  }

  private Part removeSnapshots(Part plan, OldRecords old, LocalDate day) {
    Table table = old.table();
    table.refresh();
    Set<Long> going = old.snapshots();
    if (going.isEmpty()) {
      return plan;
    }

    Set<String> tags = tagsToRemove(table, going, day);
    // The writer's last commit may be among them, and could not expire.
    repeatLastStep(table);
    String runs = DisposedRuns.with(Tags.metadata(table), going);
    Tags.change(
        table,
        metadata -> {
          tags.forEach(metadata::removeRef);
          metadata.setProperties(Map.of(DisposedRuns.PROPERTY, runs));
        });
    new Expiry(lake, plan.table(), table, policy).run(Instant.now());

    Map<String, Long> refs = refsOf(table, going);
    List<String> stillIn = new ArrayList<>(refs.keySet());
    List<Long> left = going.stream().filter(id -> table.snapshot(id) != null).sorted().toList();
    left.stream().filter(id -> !refs.containsValue(id)).forEach(id -> stillIn.add(id.toString()));
    return new Part(plan.table(), plan.rows(), going.size() - left.size(), plan.tags(), stillIn);
  }

  private Set<String> tagsToRemove(Table table, Set<Long> snapshots, LocalDate day) {
    Set<String> tags = new TreeSet<>(refsOf(table, snapshots).keySet());
    new Holds(lake).standing().forEach(hold -> tags.remove(hold.tag()));
    tags.removeIf(
        tag ->
            Objects.requireNonNull(table.refs().get(tag)).isBranch()
                || Tags.isFence(tag)
                || Pin.end(tag) != null
                || isKeptWithdrawal(tag, table.snapshot(tag), day));
    return tags;
  }

  private boolean isKeptWithdrawal(String tag, Snapshot snapshot, LocalDate day) {
    // An evening session's rows are dated ahead of their commit, by days before a holiday.
    LocalDate latest = LocalDate.ofInstant(Tiers.time(snapshot), ZoneOffset.UTC).plusWeeks(1);
    return tag.startsWith(WITHDRAWAL_TAG)
        && withdrawalTags == WithdrawalTags.KEEP
        && !latest.isBefore(day);
  }

  private static Map<String, Long> refsOf(Table table, Set<Long> snapshots) {
    Map<String, Long> refs = new TreeMap<>();
    table.refs().forEach((name, ref) -> refs.put(name, ref.snapshotId()));
    refs.values().retainAll(snapshots);
    return refs;
  }
}
