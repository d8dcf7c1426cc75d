package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Sight;
import io.tapelake.queries.evidence.Check.Result;
import io.tapelake.withdrawal.Withdrawal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Selects a pack's rows again, from the pinned commits and from today's tables, and compares. It
 * never runs the pack's own SQL, and never renders the report.
 */
final class Rebuild {
  /** What has become of a pinned commit. */
  enum Standing {
    /** The table has had no commit since. */
    CURRENT,
    KEPT,
    GONE
  }

  private final RowSource source;
  private final Function<Pin, Standing> standings;
  private final Function<JsonNode, @Nullable Withdrawal> withdrawals;
  private final Archive archive;
  private final Manifest manifest;
  private final Restriction restriction;
  private final List<Check> checks = new ArrayList<>();

  /**
   * Takes an archive that the lake has a record of.
   *
   * @param reader what the source shows, which must be all that the pack has
   * @param withdrawals gives the withdrawal that took a row, if any did
   */
  Rebuild(
      Archive archive,
      RowSource source,
      Sight reader,
      Function<Pin, Standing> standings,
      Function<JsonNode, @Nullable Withdrawal> withdrawals) {
    this.archive = archive;
    this.manifest = Manifest.of(Json.parse(archive.get(Manifest.FILE)));
    Restriction made = manifest.restriction();
    if (!reader.covers(made.sight())) {
      throw Evidence.outOfSight();
    }

    this.restriction = reader.isMasked() ? made.forMaskedReader() : made;
    this.source = source;
    this.standings = standings;
    this.withdrawals = withdrawals;
  }

  List<Check> run() {
    String caseId = manifest.caseId();
    if (caseId != null) {
      compare(Selections.caseHistory(caseId, manifest.caseSteps()));
    }

    for (Exhibit exhibit : manifest.exhibits()) {
      Contents contents = Contents.read(exhibit, this::compare);
      JsonNode book = Json.parse(archive.get(exhibit.file(Contents.BOOK)));
      List<Long> times =
          Contents.MOMENTS.stream().map(moment -> Json.number(book.path(moment), "at_ns")).toList();
      String parameters = exhibit.file(Contents.PARAMETERS);
      String messages = exhibit.file(Contents.MESSAGES);

      follows(exhibit.file(Contents.BOOK), book.equals(contents.book(times)));
      follows(parameters, Json.parse(archive.get(parameters)).equals(contents.parameters()));
      follows(
          messages,
          new String(archive.get(messages), StandardCharsets.UTF_8).equals(contents.messages()));
    }

    if (restriction.isNone()) {
      compare(Selections.receipts(manifest.channels()));
    } else {
      checks.add(new Check(Manifest.FILE, Result.NOTE, String.join(" ", restriction.caveats())));
    }

    return checks;
  }

  private void follows(String file, boolean agrees) {
    checks.add(
        agrees
            ? new Check(file, Result.OK, "It follows from the pack's rows.")
            : new Check(file, Result.DIFFERENT, "It does not follow from the pack's rows."));
  }

  /** Returns the pack's rows. */
  private List<JsonNode> compare(Selection selection) {
    String file = selection.rowsFile();
    List<JsonNode> cited = Json.parseLines(archive.get(file));
    Pin pin = manifest.pins().get(selection.table());
    if (pin == null) {
      checks.add(
          cited.isEmpty()
              ? new Check(file, Result.OK, "The table had no commit.")
              : new Check(
                  file, Result.DIFFERENT, "It has rows, but no commit is pinned for them."));
      return cited;
    }

    int before = checks.size();
    String commit = "commit " + pin.snapshotId();
    Standing standing = standings.apply(pin);
    if (standing == Standing.GONE) {
      checks.add(
          new Check(
              file,
              Result.NOTE,
              "The pinned %s is no longer kept, so only today's table was compared."
                  .formatted(commit)));
    } else {
      String place = "the pinned " + commit;
      RowDifference pinned =
          read(selection, selection.pinned(pin.within(restriction)), place, cited);
      if (!pinned.isEmpty()) {
        report(selection, Result.DIFFERENT, place, pinned);
      }
    }

    if (standing != Standing.CURRENT) {
      compareToday(selection, pin, cited);
    }

    if (checks.subList(before, checks.size()).stream().noneMatch(Check::fails)) {
      String places = standing == Standing.GONE ? "" : commit + " and ";
      checks.add(
          new Check(
              file,
              Result.OK,
              "%s, as in %stoday's table.".formatted(Words.count(cited.size(), "row"), places)));
    }

    return cited;
  }

  private void compareToday(Selection selection, Pin pin, List<JsonNode> cited) {
    String place = "today's " + selection.table();
    RowDifference today = read(selection, selection.today(pin.within(restriction)), place, cited);

    Map<Withdrawal, Integer> taken = new LinkedHashMap<>();
    List<JsonNode> unexplained = new ArrayList<>();
    for (JsonNode row : today.lost()) {
      Withdrawal withdrawal = withdrawals.apply(row);
      if (withdrawal == null) {
        unexplained.add(row);
      } else {
        taken.merge(withdrawal, 1, Integer::sum);
      }
    }

    taken.forEach(
        (withdrawal, rows) ->
            checks.add(
                new Check(
                    selection.rowsFile(),
                    Result.WITHDRAWN,
                    "Withdrawal %d took %s from %s. %s recorded it at %s, with the reason: %s"
                        .formatted(
                            withdrawal.id(),
                            Words.count(rows, "cited row"),
                            selection.table(),
                            withdrawal.by(),
                            withdrawal.startedAt(),
                            withdrawal.reason()))));

    if (!unexplained.isEmpty()) {
      report(selection, Result.DIFFERENT, place, new RowDifference(unexplained, today.gained()));
    } else if (taken.isEmpty() && !today.gained().isEmpty()) {
      // Later arrivals are not selected, so only SQL can have done this.
      report(selection, Result.NOTE, place, today);
    }
  }

  private RowDifference read(Selection selection, String sql, String place, List<JsonNode> cited) {
    try {
      return RowDifference.of(cited, source.rows(sql));
    } catch (TapelakeException e) {
      checks.add(
          new Check(
              selection.rowsFile(), Result.UNREADABLE, "In " + place + ": " + e.getMessage()));
      return new RowDifference(List.of(), List.of());
    }
  }

  private void report(Selection selection, Result result, String place, RowDifference difference) {
    checks.add(
        new Check(
            selection.rowsFile(),
            result,
            "In " + place + ", " + difference.describe(selection.key()) + "."));
  }
}
