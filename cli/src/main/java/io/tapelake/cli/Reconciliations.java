package io.tapelake.cli;

import io.tapelake.reconciliation.ChannelDay;
import io.tapelake.reconciliation.Difference;
import io.tapelake.reconciliation.FileReport;
import io.tapelake.reconciliation.Report;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints what {@code reconcile} found. Programs get each row's sentences in its last column, and
 * people get them under the table.
 */
final class Reconciliations {
  private static final List<String> DAY_COLUMNS =
      List.of(
          "channel",
          "day",
          "received",
          "stored",
          "duplicates",
          "dead_letters",
          "session",
          "other",
          "events",
          "rows",
          "in_kafka",
          "receipt_digest",
          "row_digest",
          "missing",
          "withdrawn",
          "verdict");
  private static final List<String> FILE_COLUMNS =
      List.of("file", "read", "expected", "found", "absent", "verdict");

  private final Tapelake tapelake;
  private final List<List<@Nullable Object>> rows = new ArrayList<>();
  private final List<String> sentences = new ArrayList<>();
  private final boolean isForPeople;

  Reconciliations(Tapelake tapelake) {
    this.tapelake = tapelake;
    this.isForPeople = tapelake.format() == Format.TABLE;
  }

  /** Returns whether there is no difference. */
  boolean print(Report report) {
    if (!report.general().isEmpty()) {
      List<@Nullable Object> blank = new ArrayList<>();
      DAY_COLUMNS.forEach(column -> blank.add(null));
      blank.set(blank.size() - 1, ChannelDay.Verdict.DIFFERENT.name());
      add(blank, report.general());
    }

    for (ChannelDay day : report.days()) {
      add(
          List.of(
              day.channel(),
              day.day(),
              day.received(),
              day.stored(),
              day.duplicates(),
              day.deadLetters(),
              day.session(),
              day.other(),
              day.events(),
              day.rows(),
              day.inKafka(),
              HexFormat.of().toHexDigits(day.receiptDigest()),
              HexFormat.of().toHexDigits(day.rowDigest()),
              day.missing(),
              day.withdrawn(),
              day.verdict().name()),
          day.differences());
    }

    report.notes().forEach(tapelake.terminal()::say);
    if (rows.isEmpty()) {
      tapelake.terminal().say("Nothing was received, so there is nothing to compare.");
    }

    return finish(DAY_COLUMNS);
  }

  /** Returns whether there is no difference. */
  boolean print(List<FileReport> reports) {
    for (FileReport report : reports) {
      ChannelDay.Verdict verdict =
          report.differences().isEmpty() ? ChannelDay.Verdict.OK : ChannelDay.Verdict.DIFFERENT;
      add(
          List.of(
              report.file().toString(),
              report.counts().read(),
              report.expected(),
              report.expected() - report.absent(),
              report.absent(),
              verdict.name()),
          report.differences());
    }

    return finish(FILE_COLUMNS);
  }

  private void add(List<@Nullable Object> values, List<Difference> differences) {
    List<String> own = differences.stream().map(Difference::sentence).toList();
    sentences.addAll(own);
    List<@Nullable Object> row = new ArrayList<>(values);
    if (!isForPeople) {
      row.add(own);
    }

    rows.add(row);
  }

  private boolean finish(List<String> columns) {
    try {
      write(columns);
    } catch (ResultPrinter.OutputException e) {
      // A reader that stops early must not turn a difference into success.
      if (!e.isBrokenPipe()) {
        throw e;
      }
    }

    int count = sentences.size();
    tapelake
        .terminal()
        .say((count == 0 ? "No" : count) + (count == 1 ? " difference." : " differences."));
    return count == 0;
  }

  private void write(List<String> columns) {
    List<String> header = new ArrayList<>(columns);
    if (!isForPeople) {
      header.add("differences");
    }

    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(header);
      rows.forEach(printer::add);
    }

    if (isForPeople && !sentences.isEmpty()) {
      try (ResultPrinter printer = tapelake.printer()) {
        printer.line("");
        sentences.forEach(sentence -> printer.line(Texts.visible(sentence)));
      }
    }
  }
}
