package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.access.Exposure;
import io.tapelake.compaction.Hold;
import io.tapelake.compaction.Holds;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.NotAllowedException;
import io.tapelake.queries.NotFoundException;
import io.tapelake.queries.Rows;
import io.tapelake.queries.Sight;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.book.Books;
import io.tapelake.queries.book.MarketView;
import io.tapelake.queries.cases.Cases;
import io.tapelake.queries.cases.Step;
import io.tapelake.reconciliation.Report;
import io.tapelake.reconciliation.Scope;
import io.tapelake.tables.Lake;
import io.tapelake.withdrawal.Withdrawal;
import io.tapelake.withdrawal.Withdrawals;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Makes and verifies evidence packs for one person, whose Trino connection reads every row. */
public final class Evidence {
  /** The size of the largest archive. */
  public static final int MAX_BYTES = 64 << 20;

  private static final List<String> CITED = List.of("alerts", "receipts", "orders", "market_data");

  private final Lake lake;
  private final Trino trino;
  private final Sight sight;
  private final Restriction restriction;
  private final Clock clock;

  /**
   * A pack that has been made.
   *
   * @param caveats sentences on what it lacks, which its report has too
   */
  public record Created(
      int alerts, long bytes, String sha256, String packId, List<String> caveats) {
    /** The hold that keeps its commits until it is released. */
    public String hold() {
      return Manifest.hold(packId);
    }
  }

  /** For someone who sees everything. */
  public Evidence(Lake lake, Trino trino, Clock clock) {
    this(lake, trino, Sight.ALL, Map.of(), clock);
  }

  /** Takes what Trino shows on that connection, and the policy's tables. */
  public Evidence(Lake lake, Trino trino, Sight sight, Map<String, Exposure> tables, Clock clock) {
    this.sight = sight;
    this.restriction = Restriction.of(sight, tables);
    this.lake = lake;
    this.trino = trino;
    this.clock = clock;
  }

  /** Creates {@code evidence_packs} if it is missing. */
  public static void createTables(Lake lake) {
    PackTable.create(lake);
  }

  /**
   * Puts the commits on hold, reads them, records the archive's hash and writes it to a new file.
   *
   * @param reconcile checks the completeness of channels on a day
   */
  public Created create(PackRequest request, Function<Scope, Report> reconcile, Path file) {
    try (NewFile out = new NewFile(file)) {
      Step step = lastStep(request.subject());
      List<String> alertIds = step == null ? List.of(request.subject()) : step.state().alertIds();
      Hold.Days days = days(alertIds);
      LocalDate earliest = Objects.requireNonNull(days.first()).minusDays(Selections.ORDER_DAYS);
      Pins commits = request.asOf().resolve(lake).since(earliest);
      Manifest draft = draft(request, step, commits);

      // Held before they are read, since they could expire meanwhile.
      Map<String, Long> snapshots = new TreeMap<>();
      draft.pins().forEach((table, pin) -> snapshots.put(table, pin.snapshotId()));
      Holds holds = new Holds(lake);
      Hold.Days cited = new Hold.Days(earliest, days.last());
      holds.place(
          draft.hold(), request.by(), "Evidence for " + request.subject(), snapshots, cited);
      try {
        RowSource source = RowSource.of(trino);
        Assembly assembly =
            new Assembly(
                source, draft.pins(), new Scoping(source, draft.pins(), commits::sql, request));
        if (step != null) {
          assembly.addCase(step.caseId(), step.step());
        }

        MarketView market = new Books(lake).at(commits.table("market_data"));
        alertIds.forEach(id -> assembly.addAlert(id, contents -> BookCaveats.of(market, contents)));
        Archive archive = assembly.finish(draft, reconcile);
        byte[] zip = archive.zip(draft.createdAt());
        Pack pack =
            new Pack(
                draft.packId(),
                draft.createdAt(),
                request.by(),
                draft.caseId(),
                alertIds,
                assembly.desk(),
                zip.length,
                Archive.sha256(zip),
                archive.hashes());

        out.write(zip);
        new PackTable(lake).record(pack, draft.format());
        out.keep();
        return new Created(
            alertIds.size(), zip.length, pack.sha256(), pack.packId(), assembly.caveats());
      } catch (RuntimeException e) {
        try {
          holds.release(draft.hold(), request.by(), "The pack was not made");
        } catch (RuntimeException another) {
          e.addSuppressed(another);
        }

        throw e;
      }
    }
  }

  /**
   * Compares an archive with its record, and then its contents with the lake.
   *
   * @return the findings. The pack stands if none of them {@linkplain Check#fails fails}
   * @throws TapelakeException if the file cannot be read, or is larger than any pack, or holds more
   *     than the person sees
   */
  public List<Check> verify(Path file) {
    byte[] zip = Archive.bytesOf(file);
    Archive archive = new Archive();
    List<Check> checks = new ArrayList<>(ArchiveCheck.run(zip, archive, this::records));
    if (checks.stream().noneMatch(Check::fails)) {
      Withdrawals withdrawals = Withdrawals.read(lake);
      checks.addAll(
          new Rebuild(
                  archive,
                  RowSource.of(trino),
                  sight,
                  this::standing,
                  row ->
                      shown(
                          withdrawals.find(
                              Json.text(row, "channel"), Json.number(row, "publish_ns"))))
              .run());
    }

    return List.copyOf(checks);
  }

  /** The recorded packs, oldest first. */
  public void list(Rows rows) {
    createTables(lake);
    trino.run(
        "SELECT pack_id, created_at, created_by, case_id, alert_ids, bytes, sha256 FROM %s ORDER BY created_at"
            .formatted(PackTable.NAME),
        rows);
  }

  static TapelakeException notFound(String alertId) {
    return new NotFoundException("Cannot find alert " + alertId + " in the commit that is read.");
  }

  private List<Pack> records(String packId) {
    List<Pack> packs = new PackTable(lake).find(packId);
    if (!packs.stream().allMatch(pack -> sight.has(pack.desk()))) {
      throw outOfSight();
    }

    return packs;
  }

  static TapelakeException outOfSight() {
    return new NotAllowedException(
        "Cannot verify the pack: it was made by someone who sees more than you do.");
  }

  /** A withdrawal's reason is free text, and may be about any desk. */
  private @Nullable Withdrawal shown(@Nullable Withdrawal one) {
    return one == null || sight.isAll()
        ? one
        : new Withdrawal(
            one.id(),
            one.startedAt(),
            one.finishedAt(),
            one.by(),
            "not shown",
            "",
            List.of(),
            List.of());
  }

  private @Nullable Step lastStep(String subject) {
    if (!Cases.isCaseId(subject)) {
      return null;
    }

    List<Step> history = new Cases(lake, trino, sight, clock).history(subject);
    return history.get(history.size() - 1);
  }

  /** The alerts' trading dates. */
  private Hold.Days days(List<String> alertIds) {
    List<JsonNode> dates =
        RowSource.of(trino)
            .rows(
                "SELECT DISTINCT trading_date FROM alerts WHERE alert_id IN (%s) ORDER BY 1"
                    .formatted(Selection.literals(alertIds)));
    if (dates.isEmpty()) {
      throw new NotFoundException("Cannot find alert " + alertIds.get(0) + ".");
    }

    return new Hold.Days(
        LocalDate.parse(Json.text(dates.get(0), "trading_date")),
        LocalDate.parse(Json.text(dates.get(dates.size() - 1), "trading_date")));
  }

  private Manifest draft(PackRequest request, @Nullable Step step, Pins commits) {
    Restriction read = restriction.forMaskedReader();
    Map<String, Pin> pins = new TreeMap<>();
    for (String name : CITED) {
      PinnedTable table = commits.table(name);
      Long snapshotId = table.snapshotToScan();
      if (snapshotId != null && (sight.isAll() || !name.equals("receipts"))) {
        pins.put(name, Pin.of(name, snapshotId, table.progress()).within(read));
      }
    }

    if (step != null) {
      long snapshotId = table(Cases.HISTORY).currentSnapshot().snapshotId();
      pins.put(Cases.HISTORY, new Pin(Cases.HISTORY, snapshotId, null).within(read));
    }

    return new Manifest(
        UUID.randomUUID().toString(),
        clock.instant().truncatedTo(ChronoUnit.MILLIS),
        request.by(),
        step == null ? null : step.caseId(),
        step == null ? 0 : step.step(),
        request.asOf().equals(AsOf.NOW) ? null : request.asOf().toString(),
        pins,
        List.of(),
        Map.of(),
        List.of(),
        restriction);
  }

  private Rebuild.Standing standing(Pin pin) {
    if (!lake.catalog().tableExists(Lake.identifier(pin.table()))) {
      return Rebuild.Standing.GONE;
    }

    Table table = table(pin.table());
    Snapshot pinned = table.snapshot(pin.snapshotId());
    if (pinned == null) {
      return Rebuild.Standing.GONE;
    }

    return pinned.equals(table.currentSnapshot()) && pinned.schemaId() == table.schema().schemaId()
        ? Rebuild.Standing.CURRENT
        : Rebuild.Standing.KEPT;
  }

  private Table table(String name) {
    return lake.catalog().loadTable(Lake.identifier(name));
  }
}
